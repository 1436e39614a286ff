//! The colours of all that is written over a picture: buff and ochre on the brown-black of Ubaid paint.

use bevy_egui::egui::Color32;

pub const BUFF: Color32 = Color32::from_rgb(238, 226, 198);
pub const FADED: Color32 = Color32::from_rgb(178, 163, 136);
pub const OCHRE: Color32 = Color32::from_rgb(226, 168, 84);
pub const REED: Color32 = Color32::from_rgb(140, 172, 104);
pub const EMBER: Color32 = Color32::from_rgb(226, 104, 72);
pub const TROUGH: Color32 = Color32::from_rgb(72, 59, 46);
pub const PAINT: Color32 = Color32::from_rgb(38, 30, 23);
