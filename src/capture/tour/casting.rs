//! Whom a shot follows, and when they are worth following.

use std::collections::VecDeque;

use super::{Subject, Tour};
use crate::{
    content::{ActionId, HOUR, MINUTE, RoleId, Scene, Tick},
    run::{Highlight, highlights},
    settlement::{QuarterId, Surface},
    sim::{Doing, Happening, Simulation, Villager, VillagerId},
    view::first_moment,
};

/// The longest that a shot waits for its subject.
const PATIENCE: u64 = 2 * HOUR;
/// The crafts that a morning must show, and the seconds on screen before its trade begins.
const CRAFTS: usize = 3;
const LEAD: f32 = 30.0;

/// Whether an action makes something, and no other role can do it.
fn is_craft(scene: &Scene, role: RoleId, id: ActionId) -> bool {
    let action = &scene.actions[id];
    !action.gives.is_empty()
        && !action.is_trade
        && scene.peopled_roles().all(|(other, rules)| rules.can(id) == (other == role))
}

fn crafts(scene: &Scene) -> impl Iterator<Item = RoleId> {
    let has_craft =
        |&role: &RoleId| scene.roles[role].may.iter().any(|&id| is_craft(scene, role, id));
    scene.peopled_roles().map(|(role, _)| role).filter(has_craft)
}

/// Why the village has nobody of this sort.
pub fn lack(subject: Subject, village: &Simulation) -> Option<String> {
    let scene = village.scene();
    match subject {
        Subject::Villager(id) if village.villager(id).is_none() => {
            Some(format!("there is no villager {}; the {} count from 0", id.0, village.headcount()))
        }
        Subject::Crafter(rank) if crafts(scene).nth(rank).is_none() => {
            Some(format!("the scene has {} crafts, which count from 0", crafts(scene).count()))
        }
        Subject::Trader if scene.actions.iter().all(|(_, action)| !action.is_trade) => {
            Some("the scene has no trades".into())
        }
        _ => None,
    }
}

/// The step of their plan that someone is doing, and since when.
fn deed(one: &Villager, now: Tick) -> Option<(ActionId, Tick)> {
    let Doing::Performing { action, since } = one.body(now.0 as f64).doing else { return None };
    (one.plan().1.first()?.action == action).then_some((action, since))
}

/// Remembers whom and what a tour has shown.
#[derive(Default)]
pub struct Casting {
    pub subject: Option<VillagerId>,
    /// What the subject is shown for, in a highlight.
    pub moment: Option<Happening>,
    shown: Vec<ActionId>,
    /// Those that are still to come, once they have been looked for.
    highlights: Option<VecDeque<Highlight>>,
}

impl Casting {
    /// When the next highlight starts. The first asking finds them all, by running ahead.
    pub fn next_highlight(&mut self, tour: &Tour, village: &Simulation) -> Option<Tick> {
        let coming = self.highlights.get_or_insert_with(|| {
            let lengths = || {
                tour.shots
                    .iter()
                    .filter(|shot| shot.is_of_highlight())
                    .map(|shot| shot.seconds * shot.speed)
            };
            let longest = lengths().fold(0.0, f32::max) * village.scene().compression;
            highlights(village, lengths().count(), longest as u64 + 1).into()
        });
        coming.front().map(|next| next.time)
    }

    /// The best of those who fit, and whether they are doing what is wanted, and something new.
    fn choose(&self, subject: Subject, village: &Simulation) -> Option<(VillagerId, bool)> {
        let (scene, now) = (village.scene(), village.now());
        let (one, role) = match subject {
            Subject::Same | Subject::Highlight => (self.subject, None),
            Subject::Villager(id) => (Some(id), None),
            Subject::Role(role) => (None, Some(role)),
            Subject::Crafter(rank) => (None, crafts(scene).nth(rank)),
            Subject::Trader => (None, None),
        };
        let rank = |one: Villager| {
            let is_wanted = |&(action, _): &(ActionId, Tick)| match subject {
                Subject::Crafter(_) => is_craft(scene, one.role(), action),
                Subject::Trader => scene.actions[action].is_trade,
                _ => true,
            };
            let deed = deed(&one, now).filter(is_wanted);
            let is_new = deed.is_some_and(|(action, _)| !self.shown.contains(&action));
            let is_outdoors = one.body(now.0 as f64).position.surface == Surface::Ground;
            let is_bound = one.plan().1.first().is_some_and(|step| is_wanted(&(step.action, now)));
            // Whoever has most of their deed still before them.
            let ends = deed.map(|(action, since)| since + scene.actions[action].seconds.into());
            let left = ends.map(|ends| (ends - now).min(15 * MINUTE));
            ((is_new, left, is_bound, is_outdoors), one.id())
        };
        let best = match one {
            Some(id) => village.villager(id).map(rank),
            None => (village.residents(QuarterId(0)))
                .filter(|one| one.is_alive() && role.is_none_or(|role| role == one.role()))
                .map(rank)
                .max(),
        };
        best.map(|((is_new, left, ..), id)| (id, is_new && left >= Some(MINUTE)))
    }

    /// When the subject will be doing something that the tour has not shown.
    pub fn moment(&self, subject: Subject, village: &Simulation) -> Option<Tick> {
        first_moment(village, PATIENCE, |ahead| {
            self.choose(subject, ahead).is_some_and(|best| best.1)
        })
    }

    pub fn cast(&mut self, subject: Subject, village: &Simulation) {
        let next = self
            .highlights
            .as_mut()
            .filter(|_| subject == Subject::Highlight)
            .and_then(VecDeque::pop_front);
        (self.subject, self.moment) =
            next.map_or((self.subject, None), |next| (Some(next.villager), Some(next.what)));
        self.subject = self.choose(subject, village).map(|best| best.0);
        let one = self.subject.and_then(|id| village.villager(id));
        self.shown.extend(one.and_then(|one| deed(&one, village.now())).map(|deed| deed.0));
    }
}

/// The first moment of the next hours from which crafts are being worked, until a trade begins
/// half a minute later on screen. Failing that it is now.
pub fn busy_morning(village: &Simulation) -> Tick {
    let scene = village.scene();
    let lead = (LEAD * scene.compression) as u64;
    let wanted = CRAFTS.min(crafts(scene).count());
    let (mut ahead, mut busy_since) = (village.fork(), None);
    while ahead.now() < village.now() + 4 * HOUR {
        let (mut working, mut trade) = (Vec::new(), None);
        for one in ahead.residents(QuarterId(0)) {
            let Some((action, since)) = deed(&one, ahead.now()) else { continue };
            if scene.actions[action].is_trade {
                trade = trade.max(Some(since));
            } else if !working.contains(&one.role()) && is_craft(scene, one.role(), action) {
                working.push(one.role());
            }
        }
        busy_since = busy_since.or(Some(ahead.now())).filter(|_| working.len() >= wanted);
        if let Some((_, trade)) =
            busy_since.zip(trade).filter(|&(busy, trade)| trade - busy >= lead)
        {
            return Tick(trade.0 - lead);
        }
        ahead.advance_to(ahead.now() + MINUTE);
    }
    village.now()
}
