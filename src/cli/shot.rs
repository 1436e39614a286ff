//! `ubaid shot`: one still.

use std::path::PathBuf;

use super::{
    drawing::{DrawingArgs, PanelArgs, check_picture, save_picture},
    failure::Failure,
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
    #[command(flatten)]
    pub panel: PanelArgs,
    /// Replace the file if it exists
    #[arg(long)]
    pub force: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let size = args.drawing.size.within(STILL_LIMIT, "a still")?;
    check_picture(&args.out, args.force)?;

    let mut rehearsal = args.drawing.rehearse(&args.scene)?;
    rehearsal.await_view()?;
    let opening = rehearsal.open(args.panel.panel, None)?;
    let mut studio =
        Studio::open(opening, size, |app| args.panel.install(app)).map_err(Failure::running)?;
    save_picture(&studio.frame(0.0).map_err(Failure::running)?, &args.out)
}
