//! The commands that draw, run as a user would: the binary alone in an empty folder.

use std::{
    fs,
    path::PathBuf,
    process::{Command, Output},
};

use image::RgbImage;
use tempfile::TempDir;
use ubaid::{content, view::Looks};

struct EmptyFolder {
    folder: TempDir,
    binary: PathBuf,
}

impl EmptyFolder {
    fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), binary: env!("CARGO_BIN_EXE_ubaid").into() }
    }

    /// With a copy of the binary, which is run from there.
    fn with_own_binary() -> Self {
        let place = Self::new();
        let binary = place.folder.path().join(place.binary.file_name().unwrap());
        // Another process does the copying: one forked while this one held the file open for
        // writing would keep it from being run.
        assert!(Command::new("cp").arg(&place.binary).arg(&binary).status().unwrap().success());
        Self { binary, ..place }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.binary);
        command.args(arguments.split(' ')).current_dir(&self.folder);
        command.env_remove("CARGO_MANIFEST_DIR").env_remove("DISPLAY");
        command
    }

    /// Returns what it said on stderr.
    fn succeed(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "`{arguments}` failed: {}", stderr(&output));
        stderr(&output)
    }

    fn picture(&self, name: &str) -> RgbImage {
        image::open(self.path(name)).unwrap().into_rgb8()
    }

    fn shoot(&self, arguments: &str) -> RgbImage {
        self.succeed(&format!("shot --size 320x180 --out shot.png --force {arguments}"));
        self.picture("shot.png")
    }

    /// Runs ffprobe or ffmpeg, and returns its stdout.
    fn tool(&self, line: &str) -> String {
        let (program, arguments) = line.split_once(' ').unwrap();
        let output = Command::new(program)
            .args(arguments.split(' '))
            .current_dir(&self.folder)
            .output()
            .unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{line}: {}", stderr(&output));
        String::from_utf8(output.stdout).unwrap().trim().into()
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
fn every_pose_prop_and_shape_of_the_built_in_scenes_has_a_look() {
    let looks = Looks::built_in().unwrap();
    for name in content::built_in_scenes() {
        let scene = content::load(name, &[]).unwrap();
        for (_, action) in scene.actions.iter() {
            assert!(looks.has_pose(&action.pose), "{name} needs the pose {}", action.pose);
        }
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
    let place = EmptyFolder::new();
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
        ("record --fps 0", "--fps"),
    ] {
        assert_refused(&place.command(arguments).output().unwrap(), 2, cause);
    }
    assert_eq!(fs::read_dir(&place.folder).unwrap().count(), 0);
}

#[test]
fn a_file_is_not_replaced_without_force() {
    let place = EmptyFolder::new();
    for (command, name) in [("shot", "mine.png"), ("record", "mine.mp4")] {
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
    let place = EmptyFolder::new();
    for arguments in ["shot", "record"] {
        let mut command = place.command(arguments);
        command
            .env("VK_DRIVER_FILES", place.path("none.json"))
            .env("VK_ICD_FILENAMES", place.path("none.json"));
        assert_refused(&command.output().unwrap(), 1, "mesa-vulkan-drivers");
    }
    assert_eq!(fs::read_dir(&place.folder).unwrap().count(), 0);
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_explore_names_what_works_without_one() {
    assert_refused(&EmptyFolder::new().command("explore").output().unwrap(), 1, "ubaid shot");
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_shot_shows_land_and_water_by_day_and_is_dark_but_readable_at_night() {
    let place = EmptyFolder::with_own_binary();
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
    let place = EmptyFolder::with_own_binary();
    let [low, medium, high] =
        ["low", "medium", "high"].map(|quality| place.shoot(&format!("--quality {quality}")));
    assert!(difference(&low, &medium) < 12.0 && difference(&medium, &high) < 12.0);
    assert!(difference(&low, &place.shoot("--view landing")) > 20.0);
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_recording_has_its_exact_frames_and_starts_on_the_village() {
    let place = EmptyFolder::with_own_binary();
    let said = place.succeed("record --seconds 3 --fps 8 --size 321x181 --out film.mp4");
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
fn a_folder_gets_numbered_frames_of_which_the_first_is_the_shot() {
    let place = EmptyFolder::with_own_binary();
    place.succeed("record --seconds 1 --fps 4 --size 320x180 --out frames/");
    place.succeed("record --seconds 1 --fps 3 --size 320x180 --out frames/ --force");
    assert_eq!(fs::read_dir(place.path("frames")).unwrap().count(), 3);
    assert!(
        difference(&place.picture("frames/frame_00000.png"), &place.shoot("--view lane")) < 0.1
    );
}
