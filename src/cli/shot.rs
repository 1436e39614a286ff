//! `ubaid shot`: one still.

use std::path::PathBuf;

use image::ImageFormat;

use super::{
    drawing::{DrawingArgs, panel_if},
    failure::Failure,
    output::check_file,
    scene_args::SceneArgs,
};
use crate::capture::{STILL_LIMIT, Studio};

#[derive(clap::Args, Debug)]
pub struct Args {
    #[command(flatten)]
    pub scene: SceneArgs,
    #[command(flatten)]
    pub drawing: DrawingArgs,
    /// The picture to write, a .png or a .jpg
    #[arg(long, value_name = "FILE", default_value = "ubaid.png")]
    pub out: PathBuf,
    /// Draw the panel too
    #[arg(long)]
    pub panel: bool,
    /// Replace the file if it exists
    #[arg(long)]
    pub force: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let out = args.out.display();
    let size = args.drawing.size.within(STILL_LIMIT, "a still")?;
    if !matches!(ImageFormat::from_path(&args.out), Ok(ImageFormat::Png | ImageFormat::Jpeg)) {
        return Err(Failure::input(format!("--out {out} must end in .png or .jpg")));
    }
    check_file(&args.out, args.force)?;

    let opening = args.drawing.open(&args.scene, args.panel)?;
    let mut studio = Studio::open(opening, size, panel_if(args.panel)).map_err(Failure::running)?;
    let picture = studio.frame(0.0).map_err(Failure::running)?;
    picture
        .save(&args.out)
        .map_err(|error| Failure::running(format!("cannot write {out}: {error}")))?;
    eprintln!("Wrote {out}");
    Ok(())
}
