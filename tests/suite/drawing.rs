//! The commands that draw, run as a user would: the binary alone in an empty folder.

use std::{
    fs,
    process::{Command, Output},
};

use image::RgbImage;
use ubaid::{content, view::Looks};

use crate::support::{Installed, village};

impl Installed {
    /// Returns what it said on stderr.
    fn draws(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "`{arguments}` failed: {}", stderr(&output));
        stderr(&output)
    }

    fn picture(&self, name: &str) -> RgbImage {
        image::open(self.path(name)).unwrap().into_rgb8()
    }

    fn shoot(&self, arguments: &str) -> RgbImage {
        self.draws(&format!("shot --size 320x180 --out shot.png --force {arguments}"));
        self.picture("shot.png")
    }

    fn portray(&self, arguments: &str) -> RgbImage {
        self.draws(&format!("portraits --quality low --out sheet.png --force {arguments}"));
        self.picture("sheet.png")
    }

    /// Runs ffprobe or ffmpeg, and returns its stdout.
    fn tool(&self, line: &str) -> String {
        let (program, arguments) = line.split_once(' ').unwrap();
        let output = Command::new(program)
            .args(arguments.split(' '))
            .current_dir(self.path("."))
            .output()
            .unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{line}: {}", stderr(&output));
        String::from_utf8(output.stdout).unwrap().trim().into()
    }

    fn holds_only_the_binary(&self) -> bool {
        fs::read_dir(self.path(".")).unwrap().count() == 1
    }
}

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}

fn assert_refused(output: &Output, status: i32, cause: &str) {
    let said = stderr(output);
    assert_eq!(output.status.code(), Some(status), "{said}");
    assert!(said.contains(cause) && !said.contains("panicked"), "wanted `{cause}` in: {said}");
}

fn mean(values: impl ExactSizeIterator<Item = u8>) -> f64 {
    let count = values.len() as f64;
    values.map(f64::from).sum::<f64>() / count
}

fn brightness(picture: &RgbImage) -> f64 {
    mean(picture.iter().copied())
}

/// The mean difference of a channel, out of 255.
fn difference(a: &RgbImage, b: &RgbImage) -> f64 {
    assert_eq!(a.dimensions(), b.dimensions());
    mean(a.iter().zip(b.iter()).map(|(a, b)| a.abs_diff(*b)))
}

/// The share of the pixels whose red, green and blue pass a test.
fn share(picture: &RgbImage, test: impl Fn([i32; 3]) -> bool) -> f64 {
    mean(picture.pixels().map(|pixel| test(pixel.0.map(i32::from)).into()))
}

#[test]
fn every_prop_and_shape_of_the_built_in_scenes_has_a_look() {
    let looks = Looks::built_in().unwrap();
    for name in content::built_in_scenes() {
        let scene = content::load(name, &[]).unwrap();
        let held = scene.actions.iter().map(|(_, action)| &action.prop);
        for prop in held.chain(scene.items.iter().map(|(_, item)| &item.prop)).flatten() {
            assert!(looks.has_prop(prop), "{name} needs the prop {prop}");
        }
        for (_, kind) in scene.objects.iter() {
            assert!(looks.has_shape(&kind.shape), "{name} needs the shape {}", kind.shape);
        }
    }
}

#[test]
fn bad_arguments_are_refused_with_their_cause_and_write_nothing() {
    let place = Installed::new();
    for (arguments, cause) in [
        ("shot --size 640", "WIDTHxHEIGHT"),
        ("shot --size 0x0", "at least 16"),
        ("shot --size 8193x100", "8192x8192"),
        ("record --size 3842x2160", "3840x2160"),
        ("shot --quality ultra", "medium"),
        ("shot --view ziggurat", "landing"),
        ("shot --view villager:120", "no villager 120"),
        ("shot --view villager:first", "by number"),
        ("shot --view 1,2,3", "five numbers"),
        ("shot --view 0,NaN,0,0,0", "five numbers"),
        ("shot --view -5,9,0,0,120", "-90 to 90"),
        ("shot --out picture.bmp", ".png"),
        ("shot --out missing/picture.png", "missing"),
        ("record --out film.avi", ".mp4"),
        ("record --out missing/film.mp4", "missing"),
        ("record --seconds 0", "more than 0"),
        ("record --seconds -1", "more than 0"),
        ("record --seconds NaN", "more than 0"),
        ("record --speed 0", "more than 0 and at most 10000"),
        ("record --speed -2", "more than 0 and at most 10000"),
        ("record --speed NaN", "more than 0 and at most 10000"),
        ("record --speed inf", "more than 0 and at most 10000"),
        ("record --speed 10001", "more than 0 and at most 10000"),
        ("record --speed fast", "more than 0 and at most 10000"),
        ("record --fps 0", "--fps"),
        ("portraits --count 0", "--count"),
        ("portraits --count 121", "120 people"),
        ("portraits --population 0", "nobody"),
        ("portraits --population 0 --poses", "nobody"),
        ("portraits --family 120", "no villager 120"),
        ("portraits --family 3 --poses", "cannot be used with"),
        ("portraits --pose grnid", "`grind`"),
        ("portraits --count 120 --size 64x64", "do not fit"),
        ("portraits --size 8193x100", "8192x8192"),
        ("portraits --out sheet.gif", ".png"),
    ] {
        assert_refused(&place.command(arguments).output().unwrap(), 2, cause);
    }
    assert!(place.holds_only_the_binary());
}

#[test]
fn a_file_is_not_replaced_without_force() {
    let place = Installed::new();
    for (command, name) in [("shot", "mine.png"), ("portraits", "mine.png"), ("record", "mine.mp4")]
    {
        fs::write(place.path(name), "mine").unwrap();
        assert_refused(
            &place.command(&format!("{command} --out {name}")).output().unwrap(),
            2,
            "--force",
        );
        assert_eq!(fs::read_to_string(place.path(name)).unwrap(), "mine");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_adapter_the_remedy_is_named() {
    let place = Installed::new();
    for arguments in ["shot", "record", "portraits"] {
        let mut command = place.command(arguments);
        command
            .env("VK_DRIVER_FILES", place.path("none.json"))
            .env("VK_ICD_FILENAMES", place.path("none.json"));
        assert_refused(&command.output().unwrap(), 1, "mesa-vulkan-drivers");
    }
    assert!(place.holds_only_the_binary());
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_explore_names_what_works_without_one() {
    assert_refused(&Installed::new().command("explore").output().unwrap(), 1, "ubaid shot");
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_shot_shows_land_and_water_by_day_and_is_dark_but_readable_at_night() {
    let place = Installed::new();
    let day = place.shoot("--view aerial --at 10:00");
    assert_eq!(day.dimensions(), (320, 180));
    assert!(share(&day, |[r, g, b]| g > r + 5 && g > b + 20) > 0.05, "no green land");
    assert!(share(&day, |[r, g, b]| r > g + 10 && g > b + 10) > 0.05, "no ochre village");
    assert!(share(&day, |[r, _, b]| b > r + 10) > 0.03, "no river");

    let night = place.shoot("--view aerial --at 23:00");
    assert!((15.0..brightness(&day) / 2.0).contains(&brightness(&night)), "{}", brightness(&night));
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn every_quality_draws_the_same_scene() {
    let place = Installed::new();
    let [low, medium, high] =
        ["low", "medium", "high"].map(|quality| place.shoot(&format!("--quality {quality}")));
    assert!(difference(&low, &medium) < 12.0 && difference(&medium, &high) < 12.0);
    assert!(difference(&low, &place.shoot("--view landing")) > 20.0);
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_recording_has_its_exact_frames_and_starts_on_the_village() {
    let place = Installed::new();
    let said = place.draws("record --seconds 3 --fps 8 --size 321x181 --out film.mp4");
    assert!(said.contains("320x180"), "{said}");
    let stream = place.tool(
        "ffprobe -v error -count_frames -of csv=p=0 -show_entries stream=codec_name,width,height,duration,nb_read_frames film.mp4",
    );
    assert_eq!(stream, "h264,320,180,3.000000,24");

    place.tool("ffmpeg -v error -i film.mp4 decoded_%02d.png");
    let (still, first) = (place.shoot("--view lane"), place.picture("decoded_01.png"));
    assert!(difference(&still, &first) < 5.0, "{}", difference(&still, &first));
    assert!((brightness(&still) - brightness(&first)).abs() < 3.0, "the colours have shifted");
    assert!(difference(&first, &place.picture("decoded_24.png")) > 5.0, "nothing moved");
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_recording_at_speed_runs_the_clock_that_much_faster() {
    let place = Installed::new();
    let second_frame = |when: &str| {
        let take = "--seconds 2 --fps 1 --size 320x180 --view 0,40,60,0,-30 --out take/ --force";
        place.draws(&format!("record {when} {take}"));
        place.picture("take/frame_00001.png")
    };
    // At 8 clock seconds to the second, both reach 23:00:08 after the same glide.
    let [fast, usual] = ["--at 11:00 --speed 5401", "--at 23:00"].map(second_frame);
    assert!(difference(&fast, &usual) < 1.0, "{}", difference(&fast, &usual));
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_folder_gets_numbered_frames_of_which_the_first_is_the_shot() {
    let place = Installed::new();
    place.draws("record --seconds 1 --fps 4 --size 320x180 --out frames/");
    place.draws("record --seconds 1 --fps 3 --size 320x180 --out frames/ --force");
    assert_eq!(fs::read_dir(place.path("frames")).unwrap().count(), 3);
    assert!(
        difference(&place.picture("frames/frame_00000.png"), &place.shoot("--view lane")) < 0.1
    );
}

/// The pictures of a sheet in reading order, without their edges.
fn cells(sheet: &RgbImage, columns: u32, rows: u32) -> Vec<RgbImage> {
    let (width, height) = (sheet.width() / columns, sheet.height() / rows);
    let cell = |index| (index % columns * width + 4, index / columns * height + 4);
    let crop = |(x, y)| image::imageops::crop_imm(sheet, x, y, width - 8, height - 8).to_image();
    (0..columns * rows).map(cell).map(crop).collect()
}

fn assert_all_differ(pictures: &[RgbImage], least: f64) {
    for (index, picture) in pictures.iter().enumerate() {
        for (other, earlier) in pictures[..index].iter().enumerate() {
            let apart = difference(picture, earlier);
            assert!(apart > least, "pictures {other} and {index} differ by only {apart}");
        }
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_sheet_of_faces_has_a_different_person_in_each_picture() {
    let sheet = Installed::new().portray("--faces --size 576x504");
    assert_eq!(sheet.dimensions(), (576, 504));
    let faces = cells(&sheet, 8, 6);
    for face in &faces {
        assert!(share(face, |[r, g, b]| r > g + 25 && g > b + 15) > 0.1, "a picture has no skin");
    }
    assert_all_differ(&faces, 3.0);
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_gene_changes_the_face_that_is_drawn() {
    let place = Installed::new();
    let face = |width: f32| {
        let founders = ["nanshara", "ulumdu"]
            .map(|founder| format!("--set genetics.founders.{founder}.genes.nose_width={width}"));
        place.portray(&format!("--faces --count 1 {}", founders.join(" ")))
    };
    let narrow = face(0.0);
    assert_eq!(difference(&narrow, &face(0.0)), 0.0);
    assert!(difference(&narrow, &face(1.0)) > 0.03);
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn poses_moments_and_family_trees_are_drawn() {
    let place = Installed::new();
    assert_all_differ(&cells(&place.portray("--poses --count 20 --size 500x400"), 5, 4), 0.5);
    assert_all_differ(&cells(&place.portray("--pose walk --size 400x200"), 4, 2), 0.5);
    let ways = ["sit", "sit_on_heels"].map(|pose| format!("--pose {pose} --size 400x200"));
    assert_all_differ(&ways.map(|way| place.portray(&way)), 0.5);
    let village = village(&[]);
    let brood = |parents| village.villagers().filter(|one| one.parents() == parents).count();
    let one_of_three =
        village.villagers().find(|one| one.parents().is_some() && brood(one.parents()) >= 3);
    let family = format!("--family {}", one_of_three.unwrap().id().0);
    let [tree, twig] = [&family, "--family 0 --population 1"].map(|it| place.portray(it));
    assert!(tree.height() > twig.height() && tree.width() > twig.width());
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn bench_splits_each_frame_and_counts_more_triangles_at_a_higher_quality() {
    let ubaid = Installed::new();
    let [low, high] = ["low", "high"].map(|quality| {
        let figures = ubaid.succeeds(&format!(
            "bench --population 30 --frames 3 --size 160x90 --quality {quality} --json"
        ));
        serde_json::from_str::<serde_json::Value>(&figures).unwrap()
    });
    let figure = |of: &serde_json::Value, name: &str| of["median"][name].as_f64().unwrap();
    assert_eq!(low["frames"], 3);
    assert!(
        figure(&low, "draw_calls") > 10.0 && figure(&high, "triangles") > figure(&low, "triangles")
    );
    assert!(
        ["model_ms", "scene_ms", "drawing_ms"]
            .iter()
            .all(|part| (0.0..figure(&low, "frame_ms")).contains(&figure(&low, part)))
    );
}
