//! Editing the founders and the rules of breeding, and breeding the village again.

use std::sync::Arc;

use bevy_egui::egui::{StrokeKind, Ui};

use crate::{
    content::{Crossover, FounderId, Scene},
    panel::{
        Desk, theme,
        widgets::{button_if, choice, face, heading, live_slider, scrolled},
    },
    report::spoken,
    sim::{Breeding, Edit},
    view::{people::Likeness, portraits::Portraits},
};

/// Points.
const FACE: f32 = 132.0;

pub struct Draft {
    /// What it is a draft for.
    scene: Arc<Scene>,
    breeding: Breeding,
    founder: FounderId,
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let scene = desk.village.simulation.scene().clone();
    let (rules, faces) = (&scene.genetics, desk.state.faces);
    let present = Breeding::of(rules);
    let kept = desk.state.drafts.founders.take();
    let mut draft = match kept {
        Some(draft) if Breeding::of(&draft.scene.genetics) == present => draft,
        other => {
            let founder =
                other.map(|draft| draft.founder).filter(|id| id.index() < rules.founders.len());
            Draft {
                scene: scene.clone(),
                breeding: present.clone(),
                founder: founder.unwrap_or(FounderId(0)),
            }
        }
    };

    // Of many founders, those round the chosen one.
    let first = draft.founder.index().saturating_sub(1);
    let first = first.min(rules.founders.len().saturating_sub(Portraits::MOST));
    let shown = || rules.founders.iter().skip(first).take(Portraits::MOST);
    let likeness = |(id, founder)| Likeness {
        genome: draft.breeding.genome(rules, id),
        ..Likeness::of_founder(founder, &scene)
    };
    desk.portraits.show(shown().map(likeness).collect());
    ui.horizontal(|ui| {
        let side =
            FACE.min(ui.available_width() / shown().count() as f32 - ui.spacing().item_spacing.x);
        for (place, (id, founder)) in shown().enumerate() {
            let response = face(ui, faces, place, side, &founder.name)
                .on_hover_text("Click to edit their genes");
            if id == draft.founder {
                ui.painter().rect_stroke(
                    response.rect,
                    5.0,
                    (2.0, theme::OCHRE),
                    StrokeKind::Inside,
                );
            }
            draft.founder = if response.clicked() { id } else { draft.founder };
        }
    });

    let breeding = &mut draft.breeding;
    ui.horizontal(|ui| {
        ui.label("Crossover");
        let kinds = [Crossover::Blend, Crossover::Exchange, Crossover::Split];
        choice(ui, &mut breeding.crossover, kinds.map(|kind| (kind, format!("{kind:?}"))));
    });
    let percent = |share: f32| format!("{:.0}%", 100.0 * share);
    live_slider(ui, "mutation rate", &mut breeding.mutation_rate, 0.0..=1.0, percent);
    live_slider(ui, "mutation size", &mut breeding.mutation_strength, 0.0..=1.0, percent);
    ui.horizontal(|ui| {
        let tip =
            "Everyone keeps their name, kin and life, and gets the genes that these founders give";
        if button_if(ui, *breeding != present, "Breed the village again", tip)
            && desk.edit(Edit::Breed(breeding.clone()))
        {
            desk.notice.say("Everyone has been bred again.".into());
        }
        if button_if(ui, *breeding != present, "Revert", "Back to the village's present founders") {
            *breeding = present.clone();
        }
    });
    heading(ui, &format!("The genes of {}", rules.founders[draft.founder].name));
    scrolled(ui, "genes", |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for (id, gene) in rules.genes.iter() {
            let (name, mut value) =
                (spoken(rules.genes.name(id)), breeding.gene(draft.founder, id));
            if live_slider(ui, &name, &mut value, gene.low..=gene.high, |value| {
                format!("{value:.2}")
            })
            .changed()
            {
                breeding.set_gene(rules, draft.founder, id, value);
            }
        }
    });
    desk.state.drafts.founders = Some(draft);
}
