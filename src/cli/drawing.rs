//! What the commands that draw have in common: their flags, and the moment that they draw.

use std::{path::Path, str::FromStr};

use bevy::prelude::*;
use image::{ImageFormat, RgbImage};

use super::{
    failure::Failure,
    output::{check_file, unwritten},
    scene_args::SceneArgs,
    workshop::Workshop,
};
use crate::{
    capture::encode,
    content::TimeOfDay,
    panel::Page,
    report::files,
    run::Run,
    sim::VillagerId,
    view::{Opening, Quality, Selection, Viewpoint},
};

pub const MORNING: TimeOfDay = TimeOfDay::new(7, 30);
const NIGHT: TimeOfDay = TimeOfDay::new(22, 30);
/// The shortest side of any picture, in pixels.
const SMALLEST_SIDE: u32 = 16;

#[derive(clap::Args, Debug)]
pub struct DrawingArgs {
    /// Where to look from: aerial, lane, interior, night, a district's name, villager:ID, or
    /// x,y,z,yaw,pitch in metres and degrees [default: lane, or a story's lead]
    #[arg(long, allow_hyphen_values = true)]
    pub view: Option<Viewpoint>,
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

/// The village as it is founded or loaded, while the workshop is still busy.
pub struct Rehearsal<'a> {
    pub run: Run,
    scene: &'a SceneArgs,
    drawing: &'a DrawingArgs,
    workshop: Workshop,
}

impl DrawingArgs {
    pub fn rehearse<'a>(&'a self, scene: &'a SceneArgs) -> Result<Rehearsal<'a>, Failure> {
        scene.claim_threads()?;
        let (workshop, run) = (Workshop::start(), scene.open()?);
        self.view
            .iter()
            .try_for_each(|view| view.check(&run.simulation))
            .map_err(Failure::input)?;
        Ok(Rehearsal { run, scene, drawing: self, workshop })
    }
}

impl Rehearsal<'_> {
    fn view(&self) -> Viewpoint {
        self.drawing.view.clone().or(self.lead().map(Viewpoint::Villager)).unwrap_or_default()
    }

    /// The first of the scene's cast, whom the camera follows unless a view is given.
    pub fn lead(&self) -> Option<VillagerId> {
        let simulation = &self.run.simulation;
        let first =
            simulation.scene().cast.players.ids().next().filter(|_| self.drawing.view.is_none());
        first.map(|id| simulation.player(id))
    }

    /// When there is first something to see: as a cast's script starts, or else in the morning.
    pub fn curtain(&self) -> TimeOfDay {
        let scene = self.run.simulation.scene();
        let first = scene
            .script
            .first()
            .filter(|beat| !scene.cast.players.is_empty() && beat.at.day() == 1);
        first.map_or(MORNING, |beat| beat.at.time_of_day())
    }

    /// Runs on to `--day` and `--at`, or to `usual` on that day.
    pub fn run_to(&mut self, usual: TimeOfDay) -> Result<(), Failure> {
        let moment = self.scene.moment(self.run.simulation.now(), usual)?;
        self.run.advance_to(moment);
        Ok(())
    }

    /// Whether the hour was left to us.
    pub fn is_untimed(&self) -> bool {
        self.scene.at.is_none() && (self.scene.day.is_some() || !self.scene.is_save())
    }

    /// Runs on to the view's hour, and then until there is life in it, unless a time was given.
    pub fn await_view(&mut self) -> Result<(), Failure> {
        self.run_to(if self.view().is_nocturnal() { NIGHT } else { self.curtain() })?;
        if self.is_untimed() && self.lead().is_none() {
            self.run.advance_to(self.view().moment(&self.run.simulation));
        }
        Ok(())
    }

    /// Finds the view. With a panel, a villager who is looked at is also selected. `usual` is the
    /// quality if none was given.
    pub fn open(self, with_panel: bool, usual: Option<Quality>) -> Result<Opening, Failure> {
        let view = self.view();
        Ok(Opening {
            visitor: view.find(&self.run.simulation).map_err(Failure::input)?,
            setting: self.workshop.finish(self.run, self.drawing.quality.or(usual))?,
            selection: Selection(match view {
                Viewpoint::Villager(id) if with_panel => Some(id),
                _ => None,
            }),
        })
    }
}

#[derive(clap::Args, Clone, Copy, Debug)]
pub struct PanelArgs {
    /// Draw the panel too
    #[arg(long)]
    pub panel: bool,
    /// The part of the panel that is open
    #[arg(long, value_name = "NAME", requires = "panel")]
    pub tab: Option<Page>,
}

impl PanelArgs {
    pub fn install(self, app: &mut App) {
        if self.panel {
            crate::panel::install(app, self.tab);
        }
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
    let format = ImageFormat::from_path(path).map_err(Failure::input)?;
    let written = encode(picture, format)
        .and_then(|bytes| files::replace(path, &|file| file.write_all(&bytes)));
    written.map_err(|error| unwritten(path, error))?;
    tell!("Wrote {out}");
    Ok(())
}
