//! What the commands that draw have in common: their flags, and the search for an adapter.

use std::{path::Path, str::FromStr, thread::JoinHandle};

use bevy::{prelude::*, render::settings::WgpuSettings, tasks::block_on};
use image::{ImageFormat, RgbImage};

use super::{failure::Failure, output::check_file, scene_args::SceneArgs};
use crate::{
    content::TimeOfDay,
    sim::Simulation,
    view::{
        Adapter, Looks, LooksError, Opening, Quality, Selection, Setting, Viewpoint,
        animals::Bestiary, figure::Figure,
    },
};

pub const MORNING: TimeOfDay = TimeOfDay::new(7, 30);
const NIGHT: TimeOfDay = TimeOfDay::new(22, 30);
/// The shortest side of any picture, in pixels.
const SMALLEST_SIDE: u32 = 16;

#[derive(clap::Args, Debug)]
pub struct DrawingArgs {
    /// Where to look from: aerial, lane, interior, night, a district's name, villager:ID, or
    /// x,y,z,yaw,pitch in metres and degrees
    #[arg(long, default_value = "lane", allow_hyphen_values = true)]
    pub view: Viewpoint,
    /// Width and height in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720")]
    pub size: Size,
    /// How finely to draw [default: chosen by the graphics adapter]
    #[arg(long)]
    pub quality: Option<Quality>,
}

#[derive(Clone, Copy, Debug)]
pub struct Size(UVec2);

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.split_once(['x', 'X'])
            .and_then(|(width, height)| Some(UVec2::new(width.parse().ok()?, height.parse().ok()?)))
            .filter(|size| size.min_element() >= SMALLEST_SIDE)
            .map(Self)
            .ok_or_else(|| format!("a size is WIDTHxHEIGHT, such as 1280x720, with at least {SMALLEST_SIDE} pixels a side"))
    }
}

impl Size {
    /// `what` names the kind of picture that the limit is for.
    pub fn within(self, limit: UVec2, what: &str) -> Result<UVec2, Failure> {
        let Self(size) = self;
        if size.cmpgt(limit).any() {
            let message = format!(
                "--size {}x{} is past the limit for {what}, {}x{}",
                size.x, size.y, limit.x, limit.y
            );
            return Err(Failure::input(message));
        }
        Ok(size)
    }
}

impl DrawingArgs {
    /// Runs the scene on to its moment and finds the view. Bad input is reported before a missing
    /// adapter. With a panel, a villager who is looked at is also selected.
    pub fn open(&self, scene: &SceneArgs, with_panel: bool) -> Result<Opening, Failure> {
        let loaded = scene.load()?;
        let workshop = Workshop::start();
        let mut simulation = scene.settle(loaded)?;
        simulation.advance_to(scene.moment(if self.view.is_nocturnal() { NIGHT } else { MORNING }));
        if scene.at.is_none() {
            self.view.await_callers(&mut simulation);
        }
        let visitor = self.view.find(&simulation).map_err(Failure::input)?;
        Ok(Opening {
            setting: workshop.finish(simulation, self.quality)?,
            visitor,
            selection: Selection(match self.view {
                Viewpoint::Villager(id) if with_panel => Some(id),
                _ => None,
            }),
        })
    }
}

/// Reads the looks and sculpts the figure while the model is set up, which leaves cores idle.
pub struct Workshop(JoinHandle<Result<(Looks, Bestiary, Figure), LooksError>>);

impl Workshop {
    pub fn start() -> Self {
        Self(std::thread::spawn(|| {
            Ok((Looks::built_in()?, Bestiary::built_in()?, Figure::built_in()?))
        }))
    }

    /// With no `quality`, the one that suits the adapter.
    pub fn finish(
        self,
        simulation: Simulation,
        quality: Option<Quality>,
    ) -> Result<Setting, Failure> {
        let adapter = find_adapter()?;
        let made = self.0.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        let (looks, bestiary, figure) = made.map_err(Failure::running)?;
        let quality = quality.unwrap_or(adapter.suited_quality());
        Ok(Setting { simulation, looks, figure, bestiary, adapter, quality })
    }
}

/// A still's file must be a picture's, and free to be written.
pub fn check_picture(path: &Path, force: bool) -> Result<(), Failure> {
    if !matches!(ImageFormat::from_path(path), Ok(ImageFormat::Png | ImageFormat::Jpeg)) {
        return Err(Failure::input(format!("--out {} must end in .png or .jpg", path.display())));
    }
    check_file(path, force)
}

pub fn save_picture(picture: &RgbImage, path: &Path) -> Result<(), Failure> {
    let out = path.display();
    picture.save(path).map_err(|error| Failure::running(format!("cannot write {out}: {error}")))?;
    tell!("Wrote {out}");
    Ok(())
}

/// Asks for the adapter that Bevy will ask for, because Bevy panics when there is none.
fn find_adapter() -> Result<Adapter, Failure> {
    let settings = WgpuSettings::default();
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: settings.backends.unwrap_or_default(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let options =
        wgpu::RequestAdapterOptions { power_preference: settings.power_preference, ..default() };
    let adapter = block_on(instance.request_adapter(&options)).map_err(|_| {
        Failure::running(
            "no graphics adapter was found. Install your graphics card's driver, or a software one \
             (on Debian and Ubuntu: `sudo apt install mesa-vulkan-drivers`). `ubaid simulate` needs neither.",
        )
    })?;
    Ok(match adapter.get_info().device_type {
        wgpu::DeviceType::Cpu => Adapter::Software,
        wgpu::DeviceType::DiscreteGpu => Adapter::Discrete,
        _ => Adapter::Integrated,
    })
}

/// For [`crate::capture::Studio::open`].
pub fn panel_if(wanted: bool) -> impl FnOnce(&mut App) {
    move |app| {
        if wanted {
            app.add_plugins(crate::panel::plugin);
        }
    }
}
