//! The latest thing that the visitor was told, such as where a file went.

use bevy::prelude::*;

#[derive(Resource, Default)]
pub struct Notice {
    pub text: String,
    pub is_fault: bool,
    /// It tells of an undoing, which can be taken back.
    pub offers_redo: bool,
    /// Seconds since then.
    pub age: f32,
}

impl Notice {
    pub fn say(&mut self, text: String) {
        tell!("{text}");
        *self = Self { text, ..default() };
    }

    pub fn complain(&mut self, text: String) {
        self.say(text);
        self.is_fault = true;
    }
}
