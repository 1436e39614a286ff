//! Generated, tiling textures: one layer of an array for each kind of surface.

use std::f32::consts::TAU;

use bevy::{
    asset::RenderAssetUsages,
    image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor},
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use rayon::prelude::*;
use serde::Deserialize;

use super::{
    friezes,
    noise::{lattice, ramp, tiling},
    quality::Anisotropy,
};

/// Texels along a side.
const SIZE: usize = 256;

/// The order is that of the layers, which `scene.wesl` repeats. The friezes follow them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Finish {
    /// Raw noise, for the shaders' own use.
    #[serde(skip)]
    Noise,
    #[default]
    Plain,
    Plaster,
    Brick,
    Earth,
    Matting,
    Wood,
    Cloth,
    Leaf,
    Glow,
    /// Stems side by side, with lashings across them.
    Reeds,
    /// Coiled basketry.
    Coils,
    /// The stubs of old fronds on a palm's trunk.
    Scales,
    /// Mud and straw, smeared on by hand.
    Daub,
    /// Pebbles and chaff, which the shader lays over mud at a finer scale.
    #[serde(skip)]
    Grit,
    /// The sky, seen through an opening.
    #[serde(skip)]
    Sky,
}

impl Finish {
    pub(super) const ALL: [Self; 16] = {
        use Finish::*;
        [
            Noise, Plain, Plaster, Brick, Earth, Matting, Wood, Cloth, Leaf, Glow, Reeds, Coils,
            Scales, Daub, Grit, Sky,
        ]
    };

    /// The metres that one tile covers.
    pub fn tile(self) -> f32 {
        match self {
            Self::Plaster | Self::Brick => 1.8,
            Self::Earth => 3.0,
            Self::Coils => 0.4,
            _ => 0.8,
        }
    }

    /// Brightness about 1, and relief in texels, at a point of the unit square.
    fn sample(self, at: Vec2) -> (f32, f32) {
        let speck = octaves(at, 64, 2, 1) - 0.5;
        match self {
            Self::Noise | Self::Leaf | Self::Sky => (1.0, 0.0),
            Self::Plain => {
                let blotch = octaves(at, 6, 3, 2) - 0.5;
                (1.0 + 0.2 * blotch + 0.12 * speck, 3.0 * blotch + 0.3 * speck)
            }
            Self::Glow => (0.15 + 1.5 * ramp(0.35, 0.7, octaves(at, 24, 2, 3)), 0.0),
            Self::Plaster => {
                let smear = octaves(at, 6, 4, 4) - 0.5;
                let streak = tiling(at * Vec2::new(28.0, 2.0), IVec2::new(28, 2), 5) - 0.5;
                let crack = cracks(at, 4) * ramp(0.55, 0.7, octaves(at, 3, 2, 6));
                let brightness = 1.0 + 0.22 * smear + 0.09 * streak + 0.16 * speck - 0.16 * crack;
                (brightness, 3.0 * smear + 0.22 * speck - 0.3 * crack)
            }
            Self::Brick => {
                let course = at.y * 16.0 + 0.3 * octaves(at, 8, 2, 7);
                let along = at.x * 4.0 + course.floor() * 0.5;
                let cell = IVec2::new(along as i32 % 4, course as i32 % 16);
                let inside =
                    |value: f32, joint: f32| ramp(0.5, 0.5 - joint, (value.fract() - 0.5).abs());
                // Bricks and mortar are the same mud, and rain has smeared some of the joints.
                let smeared = ramp(0.45, 0.7, octaves(at, 5, 2, 9));
                let face = (inside(course, 0.2) * inside(along, 0.05)).lerp(0.8, smeared);
                (0.76 + face * (0.1 + 0.1 * lattice(cell, 8)) + 0.15 * speck, face + 0.6 * speck)
            }
            Self::Earth => {
                let lumps = octaves(at, 8, 4, 9) - 0.5;
                let crack = cracks(at, 14) * ramp(0.5, 0.68, octaves(at, 3, 2, 10));
                let grit = ramp(0.8, 0.9, octaves(at, 100, 1, 11));
                let brightness = 1.0 + 0.22 * lumps + 0.16 * speck - 0.16 * crack - 0.08 * grit;
                (brightness, 3.5 * lumps + 0.25 * (speck + grit - crack))
            }
            Self::Matting => {
                let cell = (at * 16.0).floor().as_ivec2();
                let warp = (cell.x + cell.y) % 4 < 2;
                let across = if warp { at.x } else { at.y } * 16.0;
                let round = (across.fract() * TAU / 2.0).sin();
                let strand = lattice(IVec2::new(across as i32, warp.into()), 12);
                (0.62 + 0.3 * round + 0.16 * strand + 0.12 * f32::from(warp), 1.5 * round)
            }
            Self::Wood => {
                let fibre = tiling(at * Vec2::new(48.0, 3.0), IVec2::new(48, 3), 13) - 0.5;
                (1.0 + 0.5 * fibre + 0.15 * speck, 1.6 * fibre)
            }
            Self::Scales => {
                let lattice =
                    Vec2::new(at.x + at.y, at.y - at.x) * 5.0 + 0.5 * octaves(at, 6, 2, 19);
                let up = lattice.fract_gl().element_sum() / 2.0;
                (0.55 + 0.9 * up + 0.3 * speck, 2.5 * up)
            }
            Self::Cloth => {
                let warp = tiling(at * Vec2::new(90.0, 6.0), IVec2::new(90, 6), 14);
                let weft = tiling(at * Vec2::new(6.0, 90.0), IVec2::new(6, 90), 15);
                (0.8 + 0.22 * warp + 0.18 * weft, 0.3 * (warp + weft))
            }
            Self::Reeds => {
                let across = at.x * 36.0 + tiling(at * Vec2::new(9.0, 2.0), IVec2::new(9, 2), 16);
                let round = (across.fract() * TAU / 2.0).sin();
                let stem = lattice(IVec2::new(across as i32 % 36, 0), 21);
                let lashing = ramp(0.045, 0.025, ((at.y * 2.0).fract() - 0.5).abs());
                let brightness = 0.55 + 0.32 * round + 0.42 * stem + 0.15 * speck;
                (brightness.lerp(0.42, lashing), (1.2 * round).lerp(2.0, lashing))
            }
            Self::Coils => {
                let coil = at.y * 16.0;
                let round = (coil.fract() * TAU / 2.0).sin();
                let along = at.x * 24.0 + 0.5 * coil.floor();
                let stitch = (along.fract() * TAU / 2.0).sin();
                let strand = lattice(IVec2::new(along as i32 % 24, coil as i32), 22);
                (0.45 + round * (0.35 + 0.2 * stitch + 0.25 * strand), 2.5 * round + 0.4 * stitch)
            }
            Self::Grit => {
                let (pebble, tint) = pebbles(at, 22);
                let dust = octaves(at, 12, 4, 26) - 0.5;
                let chaff =
                    ramp(0.9, 0.96, tiling(at * Vec2::new(30.0, 120.0), IVec2::new(30, 120), 27));
                let brightness = 1.0 + 0.2 * dust + 0.16 * speck + 0.2 * chaff;
                (brightness + pebble.sqrt() * (0.5 * tint - 0.3), 3.0 * dust + 1.3 * pebble)
            }
            Self::Daub => {
                let smear = tiling(at * Vec2::new(5.0, 12.0), IVec2::new(5, 12), 23) - 0.5;
                let blotch = octaves(at, 4, 3, 24) - 0.5;
                let straw = tiling(at * Vec2::new(26.0, 110.0), IVec2::new(26, 110), 25);
                let (straw, crack) =
                    (ramp(0.82, 0.92, straw), cracks(at, 4) * ramp(0.0, 0.2, blotch));
                let brightness = 1.0 + 0.3 * blotch + 0.14 * speck + 0.2 * straw - 0.3 * crack;
                (brightness, 3.5 * smear + 3.0 * blotch + 0.4 * speck - 0.6 * crack)
            }
        }
    }

    /// Red is half the brightness, green and blue the slope, and alpha the brightness under grass.
    fn texels(self) -> Vec<Vec4> {
        let point =
            |index: usize| Vec2::new((index % SIZE) as f32, (index / SIZE) as f32) / SIZE as f32;
        let indices = 0..SIZE * SIZE;
        if self == Self::Noise {
            let channel = |at, salt| 0.5 + 1.35 * (octaves(at, 5, 5, salt) - 0.5);
            return indices
                .map(|index| Vec4::from([20, 30, 40, 50].map(|salt| channel(point(index), salt))))
                .collect();
        }
        let samples: Vec<_> = indices.clone().map(|index| self.sample(point(index))).collect();
        let relief = |x: usize, y: usize| samples[y % SIZE * SIZE + x % SIZE].1;
        indices
            .map(|index| {
                let (x, y) = (index % SIZE, index / SIZE);
                let slope = Vec2::new(relief(x + 1, y), relief(x, y + 1)) - relief(x, y);
                let grass = 0.45 + 1.1 * octaves(point(index), 24, 3, 17);
                0.5 * Vec4::new(samples[index].0, 1.0 + slope.x, 1.0 + slope.y, grass)
            })
            .collect()
    }
}

fn octaves(at: Vec2, cells: i32, count: u32, salt: u32) -> f32 {
    let (mut total, mut weights) = (0.0, 0.0);
    for octave in 0..count {
        let (period, weight) = (cells << octave, 0.55_f32.powi(octave as i32));
        total += weight * tiling(at * period as f32, IVec2::splat(period), salt + octave);
        weights += weight;
    }
    total / weights
}

/// The height of a scattering of small domes, from 0 to 1, and a random share for each.
fn pebbles(at: Vec2, cells: i32) -> (f32, f32) {
    let point = at * cells as f32;
    let draw = |salt| lattice(point.floor().as_ivec2(), salt);
    let centre = 0.35 + 0.3 * Vec2::new(draw(62), draw(63));
    let radius = 0.01 + 0.33 * draw(64).powi(5);
    ((1.0 - point.fract_gl().distance_squared(centre) / (radius * radius)).max(0.0), draw(65))
}

/// 1 on the borders between the cells of dried mud, and 0 within them.
fn cracks(at: Vec2, cells: i32) -> f32 {
    let point = at * cells as f32 + 0.35 * octaves(at, cells * 3, 1, 18);
    let (mut nearest, mut second) = (f32::MAX, f32::MAX);
    for neighbour in 0..9 {
        let cell = point.floor().as_ivec2() + IVec2::new(neighbour % 3 - 1, neighbour / 3 - 1);
        let wrapped = cell.rem_euclid(IVec2::splat(cells));
        let centre = cell.as_vec2() + Vec2::new(lattice(wrapped, 60), lattice(wrapped, 61));
        let distance = centre.distance(point);
        second = second.min(distance.max(nearest));
        nearest = nearest.min(distance);
    }
    ramp(0.008 * cells as f32, 0.0, second - nearest)
}

fn with_mipmaps(mut texels: Vec<Vec4>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut size = SIZE;
    while size > 0 {
        bytes.extend(
            texels.iter().flat_map(|texel| (texel * 255.0).round().to_array().map(|c| c as u8)),
        );
        let half = size / 2;
        texels = (0..half * half)
            .map(|index| {
                let corner = index / half * 2 * size + index % half * 2;
                [0, 1, size, size + 1].iter().map(|step| texels[corner + step]).sum::<Vec4>() / 4.0
            })
            .collect();
        size = half;
    }
    bytes
}

pub fn texture(Anisotropy(anisotropy): Anisotropy) -> Image {
    let extent = Extent3d {
        width: SIZE as u32,
        height: SIZE as u32,
        depth_or_array_layers: (Finish::ALL.len() + friezes::LAYERS) as u32,
    };
    let mut image = Image::new_uninit(
        extent,
        TextureDimension::D2,
        TextureFormat::Rgba8Unorm,
        RenderAssetUsages::RENDER_WORLD,
    );
    let painted = (0..friezes::LAYERS).into_par_iter().map(|layer| {
        let flat = |brightness| 0.5 * Vec4::new(brightness, 1.0, 1.0, 1.0);
        friezes::paint(layer, SIZE).into_iter().map(flat).collect::<Vec<_>>()
    });
    let layers: Vec<_> = Finish::ALL
        .par_iter()
        .map(|finish| finish.texels())
        .chain(painted)
        .map(with_mipmaps)
        .collect();
    image.data = Some(layers.concat());
    image.texture_descriptor.mip_level_count = SIZE.ilog2() + 1;
    image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        address_mode_u: ImageAddressMode::Repeat,
        address_mode_v: ImageAddressMode::Repeat,
        anisotropy_clamp: anisotropy,
        ..ImageSamplerDescriptor::linear()
    });
    image
}
