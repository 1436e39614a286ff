//! What a visitor sets once, and the window remembers.

use std::{io, ops::RangeInclusive, path::PathBuf};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Quality, camera::FIELD_OF_VIEW};
use crate::report::files;

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// Degrees from the top of the picture to the bottom.
    pub field_of_view: f32,
    /// Factors on the usual turn of the mouse, and on the size that suits the window.
    pub sensitivity: f32,
    pub panel_scale: f32,
    pub inverts_mouse: bool,
    /// With none, what suits the adapter.
    pub quality: Option<Quality>,
    pub is_fullscreen: bool,
    pub films_panel: bool,
    /// How many of the opening prompts have been followed or dismissed.
    pub prompts_done: usize,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            field_of_view: FIELD_OF_VIEW,
            sensitivity: 1.0,
            panel_scale: 1.0,
            inverts_mouse: false,
            quality: None,
            is_fullscreen: false,
            films_panel: true,
            prompts_done: 0,
        }
    }
}

impl Preferences {
    pub const FIELDS_OF_VIEW: RangeInclusive<f32> = 30.0..=90.0;
    pub const SENSITIVITIES: RangeInclusive<f32> = 0.2..=3.0;
    pub const PANEL_SCALES: RangeInclusive<f32> = 0.7..=1.6;

    pub fn path() -> PathBuf {
        dirs::config_dir().unwrap_or_default().join("ubaid").join("settings.ron")
    }

    /// The defaults, if nothing has been remembered yet.
    pub fn recall() -> io::Result<Self> {
        let bytes = match std::fs::read(Self::path()) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            read => read?,
        };
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let recalled: Self = ron::from_str(&text).map_err(io::Error::other)?;
        let is_sound = Self::FIELDS_OF_VIEW.contains(&recalled.field_of_view)
            && Self::SENSITIVITIES.contains(&recalled.sensitivity)
            && Self::PANEL_SCALES.contains(&recalled.panel_scale);
        is_sound.then_some(recalled).ok_or_else(|| io::Error::other("a number is out of range"))
    }

    pub fn remember(&self) -> io::Result<()> {
        let (path, text) = (Self::path(), ron::ser::to_string_pretty(self, default()));
        let text = text.expect("preferences are plain data");
        std::fs::create_dir_all(files::folder_of(&path))?;
        files::replace(&path, &|file| file.write_all(text.as_bytes()))
    }
}
