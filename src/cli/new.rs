//! `ubaid new`: an editable copy of a scene, with its rule files, or of a tour.

use std::path::{Path, PathBuf};

use super::scene_args::SceneArgs;
use super::{Failure, output};
use crate::content::Override;
use crate::report::files::{self, folder_of};

#[derive(clap::Args, Debug)]
pub struct Args {
    /// The folder to write scene.ron and rules/ in
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The scene to copy: a built-in one, a .ron file, or a saved .ubaid
    #[arg(long, value_name = "SCENE", default_value = "village")]
    from: String,
    /// The copy's seed [default: the scene's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The copy's population [default: the scene's]
    #[arg(long, value_name = "N", value_parser = super::scene_args::population())]
    population: Option<u32>,
    /// Replace a value in the copy, such as needs.hunger.drain=2; may be repeated
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<Override>,
    /// Copy a built-in tour, such as day or overview, in place of a scene
    #[cfg(feature = "view")]
    #[arg(long, value_name = "NAME", conflicts_with_all = ["from", "seed", "population", "set"])]
    tour: Option<String>,
    /// Replace files that exist
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    #[cfg(feature = "view")]
    if let Some(name) = &args.tour {
        let text = crate::capture::tour::tour_text(name).map_err(Failure::input)?;
        let tour = write(&args.folder, &[(format!("{name}.ron"), text.into())], args.force)?;
        return output::print(&format!(
            "Wrote {tour}. Edit it in any text editor, then:\n  ubaid --tour {tour}\n  ubaid record --tour {tour} --out film.mp4"
        ));
    }
    let Args { folder, from, seed, population, set, force, .. } = args;
    let source = SceneArgs { scene: from, seed, population, set, ..SceneArgs::default() };
    let copies = if source.is_save() {
        vec![("scene.ron".into(), source.open()?.simulation.scene().to_ron() + "\n")]
    } else {
        source.inspect()?.and_then(|inspection| inspection.copy()).map_err(Failure::input)?
    };
    let scene = write(&folder, &copies, force)?;
    output::print(&format!(
        "Wrote {scene} and {} rule files. Edit them in any text editor, then:\n  ubaid check {scene}\n  ubaid {scene}",
        copies.len() - 1
    ))
}

/// Takes names and texts. Returns the path of the first, as a shell would want it.
fn write(folder: &Path, copies: &[(String, String)], force: bool) -> Result<String, Failure> {
    let copies: Vec<_> = copies.iter().map(|(name, text)| (folder.join(name), text)).collect();
    for (path, _) in &copies {
        output::make_folder(folder_of(path))?;
        output::check_file(path, force)?;
    }
    for (path, text) in &copies {
        files::replace(path, &|file| file.write_all(text.as_bytes()))
            .map_err(|error| output::unwritten(path, error))?;
    }
    Ok(shlex::try_quote(&copies[0].0.to_string_lossy()).unwrap_or_default().into())
}
