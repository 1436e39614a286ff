//! `ubaid portraits`: a contact sheet.

use std::path::PathBuf;

use clap::{ArgGroup, value_parser};
use indicatif::ProgressBar;

use super::{
    drawing::{MORNING, Size, check_picture, save_picture},
    failure::Failure,
    scene_args::SceneArgs,
    workshop::Workshop,
};
use crate::{
    capture::{STILL_LIMIT, Sheet},
    sim::VillagerId,
    view::{Looks, Quality},
};

/// People on a sheet of figures and on one of faces, unless the scene has fewer.
const FIGURES: usize = 24;
const FACES: usize = 48;

#[derive(clap::Args, Debug)]
#[command(group(ArgGroup::new("sheet").args(["family", "poses", "pose"])))]
pub struct Args {
    #[command(flatten)]
    pub scene: SceneArgs,
    /// How many people, from villager 0; with --poses, the most poses [default: 24 figures, or 48
    /// faces]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub count: Option<u32>,
    /// Draw faces, and not whole figures
    #[arg(long, conflicts_with_all = ["poses", "pose"])]
    pub faces: bool,
    /// Draw this villager's family tree
    #[arg(long, value_name = "ID")]
    pub family: Option<u32>,
    /// Draw the gaits, the ways of carrying, and every pose that the scene's actions have
    #[arg(long)]
    pub poses: bool,
    /// Draw eight moments of one of those, such as walk or grind
    #[arg(long, value_name = "NAME")]
    pub pose: Option<String>,
    /// Turn everyone to their left
    #[arg(long, value_name = "DEGREES", default_value_t = 0, allow_negative_numbers = true)]
    pub turn: i16,
    /// The sheet's width and height in pixels [default: as its pictures need]
    #[arg(long, value_name = "WxH")]
    pub size: Option<Size>,
    /// How finely to draw
    #[arg(long, default_value = "medium")]
    pub quality: Quality,
    /// The picture to write, a .png or a .jpg
    #[arg(long, value_name = "FILE", default_value = "portraits.png")]
    pub out: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    pub force: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let size = args.size.map(|size| size.within(STILL_LIMIT, "a still")).transpose()?;
    check_picture(&args.out, args.force)?;
    let mut simulation = args.scene.found()?.simulation;
    let workshop = Workshop::start();
    let count = args.count.map(|count| count as usize);
    let looks = || Looks::built_in().map_err(Failure::running);
    let sheet = if let Some(id) = args.family {
        Sheet::family(&simulation, VillagerId(id))
    } else if let Some(name) = &args.pose {
        Sheet::strip(&simulation, name, &looks()?)
    } else if args.poses {
        Sheet::poses(&simulation, count.unwrap_or(usize::MAX), &looks()?)
    } else {
        let usual = if args.faces { FACES } else { FIGURES }.min(simulation.population());
        Sheet::people(&simulation, count.unwrap_or(usual), args.faces)
    };
    let mut sheet = sheet.map_err(Failure::input)?;
    sheet.turn(args.turn.into());
    let size = sheet.fit(size, STILL_LIMIT).map_err(Failure::input)?;

    simulation.advance_to(args.scene.moment(simulation.now(), MORNING)?);
    let setting = workshop.finish(simulation.into(), Some(args.quality))?;
    let progress = ProgressBar::new(sheet.pictures() as u64);
    let picture = sheet.draw(setting, size, || progress.inc(1)).map_err(Failure::running)?;
    progress.finish_and_clear();
    save_picture(&picture, &args.out)
}
