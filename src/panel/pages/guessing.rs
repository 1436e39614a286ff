//! A game: watch someone, name their character, and see the answer.

use bevy_egui::egui::Ui;
use rand::seq::IndexedRandom;

use crate::{
    content::{HelperId, Tick},
    genetics::ADULTHOOD,
    panel::{
        Desk, Page,
        widgets::{aside, button, heading},
    },
    report::{capitalised, recount, spoken},
    sim::{Happening, Villager, VillagerId},
    view::Outlook,
};

/// The latest, of them.
const CLUES_SHOWN: usize = 12;

#[derive(Default)]
pub struct Game {
    subject: Option<VillagerId>,
    guess: Option<HelperId>,
    /// Kept here, as a diary forgets.
    clues: Vec<(Tick, String)>,
    right: u32,
    played: u32,
}

/// What they have lately done for a lasting goal, or answered.
fn clues(desk: &Desk, id: VillagerId) -> Vec<(Tick, String)> {
    let simulation = &desk.village.simulation;
    let is_telling = |what: &Happening| match what {
        Happening::Action(step) => {
            let (scene, action) = (simulation.scene(), &simulation.scene().actions[step.action]);
            scene.character.opportunities.contains(&step.action)
                && action.states.iter().any(|&fact| !scene.facts[fact].serves.is_empty())
        }
        _ => matches!(what, Happening::Answer { .. } | Happening::Visit { .. }),
    };
    let telling = desk.village.chronicle.diary(id).filter(|entry| is_telling(&entry.what));
    telling.filter_map(|entry| Some((entry.time, recount(simulation, &entry.what)?))).collect()
}

/// A button that starts a round, with a grown-up who has given something away if there is one.
pub fn offer(ui: &mut Ui, desk: &mut Desk, label: &str) {
    let simulation = &desk.village.simulation;
    if simulation.scene().genetics.temperaments.helpers.clusters.is_empty()
        || !button(ui, label, "Watch someone, and say what kind of person they are")
    {
        return;
    }
    let last = desk.state.drafts.game.subject;
    let is_fit =
        |one: &Villager| one.is_alive() && one.age() >= ADULTHOOD && Some(one.id()) != last;
    let fit: Vec<_> =
        simulation.residents(desk.quarter()).filter(is_fit).map(|one| one.id()).collect();
    let mut random = simulation
        .scene()
        .seed
        .numbered(simulation.now().0 + u64::from(desk.state.drafts.game.played))
        .stream();
    let weight = |&id: &VillagerId| if clues(desk, id).is_empty() { 1 } else { 100 };
    let Ok(&subject) = fit.choose_weighted(&mut random, weight) else {
        return desk.notice.complain("There is nobody else here to watch.".into());
    };
    let game = &mut desk.state.drafts.game;
    (game.subject, game.guess, game.clues) = (Some(subject), None, Vec::new());
    desk.visit(subject);
    desk.look_by(Outlook::Follow);
    desk.stay_on(Page::Character);
}

/// Returns whether this villager's character is still a secret.
pub fn show(ui: &mut Ui, desk: &mut Desk, id: VillagerId) -> bool {
    let (scene, game) = (desk.village.simulation.scene().clone(), &desk.state.drafts.game);
    let helpers = &scene.genetics.temperaments.helpers;
    let one = desk.village.simulation.villager(id).filter(|_| game.subject == Some(id));
    let Some(truth) = one.and_then(|one| helpers.nearest(&one.personality().priorities)) else {
        return false;
    };
    let name = |id| spoken(helpers.clusters.name(id));
    if let Some(guess) = game.guess {
        heading(ui, &format!("{}: {}.", if guess == truth { "Right" } else { "No" }, name(truth)));
        aside(ui, format!("{} of {} so far.", game.right, game.played));
        offer(ui, desk, "Guess another");
        return false;
    }
    heading(ui, "What kind of person is this?");
    aside(
        ui,
        "Watch for as long as you like; a higher speed helps, and so does asking them for help. What they give away is listed here.",
    );
    let (lately, game) = (clues(desk, id), &mut desk.state.drafts.game);
    let known = game.clues.last().map(|clue| clue.0);
    game.clues.extend(lately.into_iter().filter(|clue| Some(clue.0) > known));
    for (_, clue) in game.clues.iter().rev().take(CLUES_SHOWN) {
        ui.label(capitalised(clue));
    }
    ui.horizontal_wrapped(|ui| {
        for guess in helpers.clusters.ids() {
            if button(ui, &format!("{}?", capitalised(&name(guess))), "") {
                game.guess = Some(guess);
                game.played += 1;
                game.right += u32::from(guess == truth);
            }
        }
    });
    true
}
