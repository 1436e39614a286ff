//! A second font, for letters that egui's own lack, such as the ḫ, ṣ and ṭ of Mesopotamian names.

use bevy::{asset::AssetEventSystems, prelude::*};
use bevy_egui::{
    EguiContexts, EguiPostUpdateSet, EguiPrimaryContextPass,
    egui::{
        FontData, FontFamily,
        epaint::text::{FontInsert, FontPriority, InsertFontFamily},
    },
};

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, add_font.run_if(run_once))
        // Otherwise a letter is missing from the first frame that has it.
        .configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems));
}

fn add_font(mut contexts: EguiContexts) -> Result {
    let family =
        InsertFontFamily { family: FontFamily::Proportional, priority: FontPriority::Lowest };
    let font = FontData::from_static(dejavu::sans::regular());
    contexts.ctx_mut()?.add_font(FontInsert::new("DejaVu Sans", font, vec![family]));
    Ok(())
}
