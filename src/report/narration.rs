//! Plain sentences for a visitor. Each is what follows a villager's name.

use super::wording::spoken;
use crate::content::{ActionId, Brief, Lodging, Scale, Words};
use crate::planner::NoPlan;
use crate::sim::{
    Doing, Edit, GameResult, Goal, Happening, NeedChange, OffenceStage, Setback, Simulation,
    StockChange, Villager, VillagerId, Who,
};

pub fn name_of(simulation: &Simulation, id: VillagerId) -> &str {
    simulation.villager(id).map_or("the visitor", |one| one.name())
}

/// "Alu, potter, 34".
pub fn introduce(simulation: &Simulation, one: Villager) -> String {
    format!("{}, {}, {}", one.name(), spoken(simulation.scene().roles.name(one.role())), one.age())
}

/// What in someone's character, besides their traits, most draws them to an action.
fn leaning(simulation: &Simulation, one: Villager, action: ActionId) -> Option<String> {
    let (scene, partner) = (simulation.scene(), one.partner());
    let (relation, other) = (
        partner.and_then(|id| one.relation(id)).unwrap_or_default(),
        partner.map(|id| name_of(simulation, id)),
    );
    let facts = || scene.actions[action].states.iter().map(|&fact| &scene.facts[fact]);
    let suited = facts().flat_map(|fact| &fact.suits).filter_map(|&(scale, weight)| {
        let (value, words) = match scale {
            Scale::Dimension(dimension) => (one.personality().dimensions[dimension], None),
            Scale::Mood => (one.mood(), None),
            Scale::Status => (relation.status, Some(["looks up to", "looks down on"])),
            Scale::Attraction => (relation.attraction, Some(["dislikes", "likes"])),
        };
        let Words { low, high, .. } = scale.words();
        let end = usize::from(value > 0.0);
        Some((
            weight * value,
            match words {
                Some(verbs) => format!("{} {}", verbs[end], other?),
                None => format!("is {}", spoken([low, high][end])),
            },
        ))
    });
    let served = facts().flat_map(|fact| &fact.serves).map(|&(goal, effect)| {
        (
            effect * one.personality().priorities[goal.index()],
            format!("cares for {}", spoken(scene.goals.name(goal))),
        )
    });
    suited
        .chain(served)
        .filter(|reason| reason.0 > 0.0)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|best| best.1)
}

/// What someone is doing and why: "is hungry, so is on the way to catch fish".
pub fn narrate(simulation: &Simulation, one: Villager) -> String {
    let scene = simulation.scene();
    let doing = one.body(simulation.now().0 as f64).doing;
    let partner = one.partner().map(|id| name_of(simulation, id));
    let why = match (doing, one.goal()) {
        (Doing::Dead, _) => return "has died".into(),
        (Doing::Buried, _) => return "lies buried here".into(),
        (_, Some(Goal::Need(need))) => match scene.needs[need].lack.as_str() {
            "" => format!("needs {}", spoken(scene.needs.name(need))),
            lack => lack.into(),
        },
        (_, Some(Goal::Emotion(emotion))) => {
            format!("feels {}", spoken(scene.emotions.name(emotion)))
        }
        (_, Some(Goal::Duty(norm))) => format!("has a duty of {}", spoken(scene.norms.name(norm))),
        (_, Some(Goal::Meeting(_))) => format!("was asked by {}", partner.unwrap_or("a neighbour")),
        (_, Some(Goal::Pleasure(action))) => {
            let mut traits = one.personality().traits.iter();
            let tempted = traits.find(|&&id| scene.traits[id].temptations.contains(&action));
            let nature =
                tempted.map(|&id| format!("is {} by nature", spoken(scene.traits.name(id))));
            nature.or_else(|| leaning(simulation, one, action)).unwrap_or("has a whim".into())
        }
        (_, Some(Goal::Directed(brief))) => {
            let chosen = one.plan().1.last().filter(|_| matches!(brief, Brief::Fact(_)));
            chosen
                .and_then(|step| leaning(simulation, one, step.action))
                .unwrap_or("has been told to".into())
        }
        _ if one.is_held() && one.direction().is_some() => "will try again soon".into(),
        _ if one.is_held() => "waits to be told what to do".into(),
        (_, Some(Goal::Pastime) | None) => "has nothing pressing".into(),
    };
    let Some(step) = one.plan().1.first() else { return why };
    let is_host = !matches!(one.goal(), Some(Goal::Meeting(_)));
    let action = &scene.actions[step.action];
    // A guest's host has just been named.
    let them = partner.and(Some("them")).filter(|_| !action.label_with.is_empty());
    let deed = action.told(if is_host { partner } else { them });
    // Work is often only a means to a trade or a meal with others, and makes no sense without it.
    let mut later = one.plan().1[1..].iter().map(|step| &scene.actions[step.action]);
    let deed = match later.find(|later| later.with.is_some()).filter(|_| action.with.is_none()) {
        Some(later) => format!("{deed}, and later to {}", later.label),
        None => deed,
    };
    match doing {
        Doing::Walking { .. } => format!("{why}, so is on the way to {deed}"),
        Doing::Standing if partner.is_some() => format!("{why}, so is waiting to {deed}"),
        _ => format!("{why}, so is here to {deed}"),
    }
}

/// As [`recount`], with the partner in an action, whom its event does not name.
pub(super) fn recount_with(
    simulation: &Simulation,
    what: &Happening,
    partner: Option<VillagerId>,
) -> Option<String> {
    let Happening::Action(step) = what else { return recount(simulation, what) };
    Some(format!(
        "went to {}",
        simulation.scene().actions[step.action].told(partner.map(|id| name_of(simulation, id)))
    ))
}

/// What happened to someone: "gave Alu 2 fish". `None` for the model's own book-keeping.
pub fn recount(simulation: &Simulation, what: &Happening) -> Option<String> {
    let scene = simulation.scene();
    let name = |id| name_of(simulation, id);
    let toward =
        |target: Option<_>| target.map_or(String::new(), |id| format!(" toward {}", name(id)));
    let norm = |id| spoken(scene.norms.name(id));
    let place = |id| spoken(scene.objects.name(simulation.settlement().object(id).kind));
    let offence = |culprit, id, stage| match stage {
        OffenceStage::Open => format!("{} broke the norm of {}", name(culprit), norm(id)),
        OffenceStage::Judged => format!("{} was judged for {}", name(culprit), norm(id)),
        OffenceStage::Repaid => format!("{} made amends for {}", name(culprit), norm(id)),
    };
    Some(match *what {
        Happening::Action(_) => return recount_with(simulation, what, None),
        Happening::PlanFailed {
            goal: Goal::Directed(_),
            cause: Setback::NoPartner | Setback::NoPlan(_),
        } => "could not do as directed just then".into(),
        Happening::PlanFailed { goal, cause } => match cause {
            Setback::NoPlan(NoPlan::Impossible | NoPlan::OutOfBudget) => {
                format!("could find no way to see to {}", spoken(goal.name(scene)))
            }
            Setback::Exhausted(object) => format!("found nothing left at the {}", place(object)),
            Setback::Crowded(object) => format!("found no room at the {}", place(object)),
            Setback::Missing(item) => format!("found the {} gone", spoken(scene.items.name(item))),
            Setback::RulesChanged => "found that the world had changed".into(),
            Setback::StoreFull => "found the store full".into(),
            Setback::NoPartner => "asked around, but nobody would come".into(),
            Setback::TimedOut(_) => "waited in vain for a meeting".into(),
            Setback::PartnerLeft(other) => format!("was left alone by {}", name(other)),
        },
        Happening::Trade { item, count, partner } => {
            format!("gave {} {count} {}", name(partner), spoken(scene.items.name(item)))
        }
        Happening::Emotion { emotion, target, cause } => {
            let (emotion, cause) =
                (spoken(scene.emotions.name(emotion)), spoken(scene.facts.name(cause)));
            format!("felt {emotion}{} ({cause})", toward(target))
        }
        Happening::Violation { norm: id, action: Some(_) } => {
            format!("broke the norm of {}", norm(id))
        }
        Happening::Violation { norm: id, action: None } => {
            format!("failed in the duty of {}", norm(id))
        }
        Happening::Answer { answer, asker, request } => {
            let request = request.map(|action| scene.actions[action].label.as_str());
            scene.answers[answer].told(name(asker), request)
        }
        Happening::Kept(id) => format!("did the duty of {}", norm(id)),
        Happening::Witness { norm, culprit, stage } => {
            format!("saw that {}", offence(culprit, norm, stage))
        }
        Happening::Gossip { norm, culprit, stage, from } => {
            format!("heard from {} that {}", name(from), offence(culprit, norm, stage))
        }
        Happening::Sanction { norm: id, judge } => {
            format!("was judged by {} for {}", name(judge), norm(id))
        }
        Happening::Reflection { .. } => "thought over what went wrong today".into(),
        Happening::Death(need) => format!("died of {}", spoken(scene.needs.name(need))),
        Happening::Burial => "was buried".into(),
        Happening::Arrival => "came to live here".into(),
        Happening::Method { failed, step } if failed.action == step.action => {
            format!("tried another {}", place(step.object))
        }
        Happening::Method { step, .. } => {
            format!("chose to {} instead", scene.actions[step.action].label)
        }
        Happening::Relief { emotion, target, .. } => {
            format!("let go of the {}{}", spoken(scene.emotions.name(emotion)), toward(target))
        }
        Happening::Imagined(fact) => {
            format!("saw {} where there was none", spoken(scene.facts.name(fact)))
        }
        Happening::Lie { to, object } => {
            format!("lied to {} that nothing was left at the {}", name(to), place(object))
        }
        Happening::Hearsay { from, about, is_good } => {
            format!(
                "heard {} speak {} of {}",
                name(from),
                if is_good { "well" } else { "ill" },
                name(about)
            )
        }
        Happening::Visit { deed, answer } => {
            format!(
                "{}, and {}",
                scene.visitor.deeds[deed].told,
                scene.answers[answer].told("them", None)
            )
        }
        Happening::Game { game, other, result, held_back } => {
            let result = match result {
                GameResult::Won => "beat",
                GameResult::Drew => "played to a draw with",
                GameResult::Lost => "lost to",
            };
            let though = if held_back { "passed by a sure win, and " } else { "" };
            format!("{though}{result} {} at {}", name(other), spoken(scene.games.name(game)))
        }
        Happening::Moved { how: Lodging::MoveIn, by } => format!("was taken in by {}", name(by)),
        Happening::Moved { how: Lodging::TurnOut, by } => format!("was turned out by {}", name(by)),
        _ => return None,
    })
}

/// A whole phrase: "hunger of everyone: level 0.00".
pub fn describe_edit(simulation: &Simulation, edit: &Edit) -> String {
    let scene = simulation.scene();
    match *edit {
        Edit::Need { who, need, change } => {
            let whose = match who {
                Who::Villager(id) => name_of(simulation, id).into(),
                Who::Role(role) => format!("each {}", spoken(scene.roles.name(role))),
                Who::Everyone => "everyone".into(),
            };
            let (what, value) = match change {
                NeedChange::Level(value) => ("level", value),
                NeedChange::Drain(value) => ("drain", value),
                NeedChange::Critical(value) => ("critical mark", value),
                NeedChange::Satisfied(value) => ("satisfied mark", value),
            };
            format!("{} of {whose}: {what} {value:.2}", spoken(scene.needs.name(need)))
        }
        Edit::Stock { kind, change } => {
            let kind = spoken(scene.objects.name(kind));
            match change {
                StockChange::Level(share) => format!("{kind}: {:.0}% stocked", 100.0 * share),
                StockChange::Regrowth(units) => format!("{kind}: regrows {units:.1} a day"),
            }
        }
        Edit::Norm { norm, is_in_force } => {
            let state = if is_in_force { "restoring" } else { "lifting" };
            format!("{state} the norm of {}", spoken(scene.norms.name(norm)))
        }
        Edit::Incident(id) => spoken(scene.incidents.name(id)),
        Edit::Arrival { role, count, .. } => {
            format!("{count} more: {}", spoken(scene.roles.name(role)))
        }
        Edit::Birth { parents: [mother, father], .. } => {
            format!(
                "a child of {} and {}",
                name_of(simulation, mother),
                name_of(simulation, father)
            )
        }
        Edit::Personality { villager, .. } => {
            format!("the character of {}", name_of(simulation, villager))
        }
        Edit::Relation { villager, other, .. } => {
            format!("what {} is to {}", name_of(simulation, other), name_of(simulation, villager))
        }
        Edit::Deed { deed, villager, .. } => {
            format!("\"{}\" to {}", scene.visitor.deeds[deed].label, name_of(simulation, villager))
        }
        Edit::Direct { villager, brief, .. } => {
            let what = match brief {
                Brief::Action(action) => scene.actions[action].label.clone(),
                Brief::Fact(fact) => format!("see to {}", spoken(scene.facts.name(fact))),
            };
            format!("telling {} to {what}", name_of(simulation, villager))
        }
        Edit::Rules(_) => "the reloading of the scene".into(),
        Edit::Hold { villager, is_held } => format!(
            "{} {}",
            if is_held { "taking over" } else { "letting go of" },
            name_of(simulation, villager)
        ),
        Edit::Breed(_) => "the village bred again".into(),
    }
}
