//! What moves the chosen villager, what they plan, and why not otherwise.

use bevy_egui::egui::{CollapsingHeader, Label, RichText, Ui};

use crate::{
    panel::{
        Desk, charts, overlay, theme,
        widgets::{aside, bar, heading, mark},
    },
    report::{Reasons, name_of, spoken},
    sim::{Goal, Simulation, Villager, VillagerId},
};

const MOTIVES_SHOWN: usize = 4;
/// A weaker feeling is not listed.
const FAINT: f32 = 0.03;
/// Points for each depth of a reason.
const INDENT: f32 = 9.0;

pub fn show(ui: &mut Ui, desk: &Desk, id: VillagerId) {
    let simulation = &desk.village.simulation;
    let Some(one) = simulation.villager(id).filter(Villager::is_alive) else { return };
    heading(ui, "Plan");
    show_plan(ui, simulation, one);
    let kinds: [(_, fn(&Reasons) -> _); 2] =
        [("Why?", Reasons::why_lines), ("Why not?", Reasons::why_not_lines)];
    for (question, lines) in kinds {
        // Planning again is only worth it while the answer is open.
        let answer = CollapsingHeader::new(question).show(ui, |ui| {
            show_lines(
                ui,
                Reasons::new(simulation, id, None).as_ref().map(lines).unwrap_or_default(),
            );
        });
        mark(question, answer.header_response);
    }

    heading(ui, "Motives, and how strong they have been");
    charts::lines(ui, "motives", motives(desk, one), 1.0);

    heading(ui, &format!("Feelings: {}", overlay::mood(desk, one).2));
    let scene = simulation.scene();
    for (emotion, rules) in scene.emotions.iter().filter(|&(id, _)| one.feeling(id) > FAINT) {
        let toward = one.feeling_toward(emotion).map(|id| name_of(simulation, id));
        let colour = if rules.valence > 0.0 { theme::REED } else { theme::EMBER };
        let name = spoken(scene.emotions.name(emotion));
        bar(ui, &name, one.feeling(emotion), colour, toward.unwrap_or_default());
    }
}

fn show_plan(ui: &mut Ui, simulation: &Simulation, one: Villager) {
    let (scene, (done, left)) = (simulation.scene(), one.plan());
    if simulation.edit_log().last().is_some_and(|&(time, _)| time == simulation.now()) {
        aside(ui, "They will respond to the change once time moves on.");
    } else if left.is_empty() {
        aside(ui, "They have none just now.");
    }
    for (index, step) in done.iter().chain(left).enumerate() {
        let place = spoken(scene.objects.name(simulation.settlement().object(step.object).kind));
        let label = &scene.actions[step.action].label;
        let place = if label.contains(&place) { String::new() } else { format!(" · {place}") };
        let line = RichText::new(format!("{}. {label}{place}", index + 1));
        ui.label(match index.cmp(&done.len()) {
            std::cmp::Ordering::Less => line.weak().strikethrough(),
            std::cmp::Ordering::Equal => line.color(theme::OCHRE).underline(),
            std::cmp::Ordering::Greater => line,
        });
    }
}

/// The motive that is being served, then the others that are or have been strongest.
fn motives(desk: &Desk, one: Villager) -> Vec<charts::Series> {
    let (simulation, present) = (&desk.village.simulation, one.motives());
    let scene = simulation.scene();
    let goals = (scene.needs.ids().map(Goal::Need))
        .chain(scene.emotions.ids().map(Goal::Emotion))
        .chain(scene.norms.ids().map(Goal::Duty));
    let mut lines: Vec<_> = goals
        .map(|goal| {
            let now = present.iter().find(|motive| motive.0 == goal).map_or(0.0, |motive| motive.1);
            let past = desk.village.chronicle.motive(one.id(), goal);
            let points: Vec<_> = past.chain([(simulation.now(), now)]).collect();
            let peak = points.iter().map(|point| point.1).fold(0.0, f32::max);
            let weight = peak + 2.0 * now + 100.0 * f32::from(one.goal() == Some(goal));
            (weight, goal, points)
        })
        .filter(|line| line.0 > 0.0)
        .collect();
    lines.sort_by(|a, b| b.0.total_cmp(&a.0));
    let named = |(_, goal, points): (_, Goal, _)| (spoken(goal.name(scene)), points);
    lines.into_iter().take(MOTIVES_SHOWN).map(named).collect()
}

fn show_lines(ui: &mut Ui, lines: Vec<(usize, String)>) {
    if lines.is_empty() {
        aside(ui, "There is no other way.");
    }
    for (depth, line) in lines {
        ui.horizontal_top(|ui| {
            ui.add_space(INDENT * depth as f32);
            ui.add(Label::new(RichText::new(line).small()).wrap());
        });
    }
}
