//! One villager under new rules: a fresh life, overwritten with all of the old that still applies.

use super::{Renaming, goods};
use crate::content::{Id, Tick};
use crate::settlement::{ObjectId, Settlement};
use crate::sim::actor::{Activity, Presence};
use crate::sim::behaviour::Intention;
use crate::sim::cognition::Steps;
use crate::sim::environment::{Objects, Seat};
use crate::sim::founding::start_life;
use crate::sim::population::VillagerParts;
use crate::sim::status::Identity;
use crate::sim::{Goal, Step, VillagerId};

/// `was` must be standing still. The goal of a plan that cannot go on is added to `cancelled`.
pub(super) fn carry_over(
    was: &VillagerParts,
    who: Identity,
    renaming: &Renaming,
    objects: &mut Objects,
    cancelled: &mut Vec<(VillagerId, Goal)>,
    now: Tick,
) -> VillagerParts {
    let presence = presence(&was.presence, &who, renaming, objects);
    let mut one = start_life(renaming.new, who, presence, now);
    // For the dead, it is when they died.
    one.physis.since = was.physis.since;
    for (old, new) in renaming.kept(|s| &s.needs) {
        one.physis.reservoirs[new].take_level_of(&was.physis.reservoirs[old]);
    }
    if !one.presence.is_alive() {
        one.physis.reservoirs.iter_mut().for_each(|reservoir| reservoir.rate = 0.0);
    }
    for (old, new) in renaming.kept(|s| &s.emotions) {
        let (old, feelings) = (Id::new(old), &was.feelings);
        one.feelings.set(Id::new(new), feelings.value(old, now), feelings.target(old), now);
    }
    one.temper = was.temper.clone();
    one.temper.haunts.retain_mut(|haunt| {
        let kept =
            renaming.id(|s| &s.emotions, haunt.emotion).zip(renaming.id(|s| &s.facts, haunt.cause));
        kept.map(|kept| (haunt.emotion, haunt.cause) = kept).is_some()
    });
    one.beliefs = was.beliefs.offences_only(|norm| renaming.id(|s| &s.norms, norm));
    renaming.copy(|s| &s.skills, &was.knowledge.skills, &mut one.knowledge.skills);
    let familiar = renaming.old.settlement.quarters[was.identity.quarter.index()]
        .objects
        .clone()
        .map(ObjectId::new);
    for object in
        familiar.filter(|&old| was.knowledge.knows(old)).filter_map(|old| renaming.object(old))
    {
        one.knowledge.learn(object);
    }
    one.belongings.0 = goods::pile(&was.belongings.0, renaming);
    carry_duties(was, &mut one, renaming);
    if let Err(goal) = carry_plan(&was.intention, &mut one, renaming) {
        cancelled.push((one.identity.id, goal));
    }
    one
}

/// They stay where they stand, unless the buildings have changed: then they start from their door.
fn presence(
    was: &Presence,
    who: &Identity,
    renaming: &Renaming,
    objects: &mut Objects,
) -> Presence {
    let (old, new) = (&renaming.old.settlement, &renaming.new.settlement);
    let house = who.home.house().expect("everyone was housed");
    let mut presence = Presence::at(new.doorstep(who.quarter, house), None, Some(house));
    presence.activity = was.activity.clone();
    if let Activity::Buried { plot } = was.activity {
        (_, presence.position, presence.facing) = new.grave(who.quarter, plot);
    } else if new.has_buildings_of(old) {
        (presence.position, presence.facing) = (was.position, was.facing);
        presence.seat = was.seat.and_then(|Seat { object, slot }| {
            let object = renaming.object(object)?;
            let place = new.object(object).slots.get(usize::from(slot))?;
            (place.position == was.position && may_use(who, object, new))
                .then_some(Seat { object, slot })
        });
        presence.via = match presence.seat {
            Some(seat) => new.object(seat.object).slots[usize::from(seat.slot)].via,
            None => new.waypoint_near(who.quarter, was.position),
        };
    }
    presence.seat.into_iter().for_each(|seat| objects.set_holder(seat, Some(who.id)));
    presence.unfinished =
        was.unfinished.and_then(|(step, left)| Some((renaming.step(step)?, left)));
    presence
}

/// Whether it is everyone's, or in their own house.
fn may_use(who: &Identity, object: ObjectId, site: &Settlement) -> bool {
    site.usable(who.quarter, who.home.house(), site.object(object).kind)
        .any(|&(one, _)| one == object)
}

fn carry_duties(was: &VillagerParts, one: &mut VillagerParts, renaming: &Renaming) {
    for mut duty in was.duties.0.iter().copied() {
        let norm = renaming.id(|s| &s.norms, duty.norm);
        if let Some(norm) =
            norm.filter(|&norm| renaming.new.is_open_to(one.identity.role, Goal::Duty(norm)))
        {
            (duty.norm, duty.atones_for) =
                (norm, duty.atones_for.and_then(|norm| renaming.id(|s| &s.norms, norm)));
            one.duties.0.retain(|fresh| fresh.norm != norm);
            one.duties.0.push(duty);
        }
    }
}

fn carry_plan(was: &Intention, one: &mut VillagerParts, renaming: &Renaming) -> Result<(), Goal> {
    let (new, who) = (renaming.new, &one.identity);
    let intention = &mut one.intention;
    intention.is_held = was.is_held;
    // A need or a duty may no longer be theirs.
    let is_pressing = |&goal: &Goal| match goal {
        Goal::Need(need) => one.physis.reservoir(need).raised,
        Goal::Duty(norm) => one.duties.outstanding().any(|duty| duty.norm == norm),
        _ => new.is_open_to(who.role, goal),
    };
    let Some(goal) = was.goal.and_then(|goal| renaming.goal(goal)).filter(is_pressing) else {
        return Ok(());
    };
    let is_open = |step: &Step| {
        let kind = new.settlement.object(step.object).kind;
        new.scene.roles[who.role].can(step.action)
            && new.scene.closed_venue(kind, who.role).is_none()
            && may_use(who, step.object, &new.settlement)
    };
    let left = was.steps[was.next.into()..].iter();
    let steps: Option<Steps> = left.map(|&step| renaming.step(step).filter(is_open)).collect();
    (intention.steps, intention.goal, intention.strength) =
        (steps.ok_or(goal)?, Some(goal), was.strength);
    Ok(())
}
