//! What someone is saying at this moment, worked out from what they do and have just felt.

use super::{Entry, Run};
use crate::content::{ActionId, Lines, Scene};
use crate::sim::{Doing, Goal, Happening, Villager, VillagerId};

/// Clock seconds for which a line is heard: five seconds at the usual pace.
const BEAT: u64 = 40;
/// In a long action each speaks on one beat in this many, so that people take turns.
const TURNS: u64 = 4;

/// With whom it is for, and a number that picks one of the lines and holds while it is heard.
type Prompt<'a> = (&'a Lines, Option<VillagerId>, u64);

fn lines_for<I: PartialEq>(table: &[(I, Lines)], wanted: I) -> Option<&Lines> {
    table.iter().find(|entry| entry.0 == wanted).map(|entry| &entry.1)
}

impl Run {
    pub fn speech(&self, one: Villager) -> Option<String> {
        let scene = self.simulation.scene();
        let (lines, other, pick) = self.outburst(scene, one).or_else(|| self.patter(scene, one))?;
        let other = other.and_then(|id| {
            if id == VillagerId::VISITOR {
                Some(&scene.visitor.called[..])
            } else {
                Some(self.simulation.villager(id)?.name())
            }
        });
        let (pick, deed) =
            (pick + u64::from(one.id().0), one.plan().1.first().map(|step| step.action));
        let is_innocent = |&&id: &&ActionId| {
            let action = &scene.actions[id];
            Some(id) != deed && action.with.is_none() && !action.states.is_empty()
        };
        let innocent: Vec<_> = scene.roles[one.role()].may.iter().filter(is_innocent).collect();
        let pretence =
            pick.checked_rem(innocent.len() as u64).map(|place| *innocent[place as usize]);
        let [deed, pretence] =
            [deed, pretence].map(|action| action.map(|id| &scene.actions[id].label[..]));
        let blanks = [("{other}", other), ("{deed}", deed), ("{pretence}", pretence)];
        let fill = |line: &String| {
            let mut used = blanks.iter().filter(|(blank, _)| line.contains(blank));
            used.try_fold(line.clone(), |line, &(blank, words)| Some(line.replace(blank, words?)))
        };
        let mut fitting: Vec<_> = lines.iter().filter_map(fill).collect();
        Some(fitting.swap_remove(pick.checked_rem(fitting.len() as u64)? as usize))
    }

    pub fn is_answering_visitor(&self, id: VillagerId) -> bool {
        self.just_now(id).any(|entry| matches!(entry.what, Happening::Visit { .. }))
    }

    /// The latest first.
    fn just_now(&self, id: VillagerId) -> impl Iterator<Item = &Entry> {
        self.chronicle.diary(id).rev().take_while(|entry| self.simulation.now() - entry.time < BEAT)
    }

    /// What is only just in their diary: the last answer, or else the first feeling.
    fn outburst<'a>(&self, scene: &'a Scene, one: Villager) -> Option<Prompt<'a>> {
        let (speech, recent) =
            (&scene.speech, || self.just_now(one.id()).filter(|_| one.is_alive()));
        let answer = recent().find_map(|entry| {
            let (answer, asker) = match entry.what {
                Happening::Answer { answer, asker, .. } => (answer, asker),
                Happening::Visit { answer, .. } => (answer, VillagerId::VISITOR),
                _ => return None,
            };
            Some((lines_for(&speech.answering, answer)?, Some(asker), entry.time.0))
        });
        let feelings = recent().filter_map(|entry| {
            let (table, emotion, target) = match entry.what {
                Happening::Emotion { emotion, target, .. } => (&speech.feeling, emotion, target),
                Happening::Relief { emotion, target, .. } => (&speech.relief, emotion, target),
                _ => return None,
            };
            Some((lines_for(table, emotion)?, target, entry.time.0))
        });
        answer.or_else(|| feelings.last())
    }

    fn patter<'a>(&self, scene: &'a Scene, one: Villager) -> Option<Prompt<'a>> {
        let (now, speech) = (self.simulation.now(), &scene.speech);
        let Doing::Performing { action, since } = one.body(now.0 as f64).doing else { return None };
        // The host speaks first.
        let is_guest = matches!(one.goal(), Some(Goal::Meeting(_)));
        let beat = (now - since) / BEAT + if is_guest { 2 + u64::from(one.id().0 % 2) } else { 0 };
        let is_brief = u64::from(scene.actions[action].seconds) <= BEAT;
        if !is_brief && !beat.is_multiple_of(TURNS) {
            return None;
        }
        let own =
            speech.by_trait.iter().filter(|entry| one.personality().traits.contains(&entry.0));
        let of_role = speech.by_role.iter().filter(|entry| entry.0 == one.role());
        let tables =
            of_role.map(|entry| &entry.1).chain(own.map(|entry| &entry.1)).chain([&speech.doing]);
        let mut lines = tables.filter_map(|table| lines_for(table, action));
        let lines = lines.next().or(scene.actions[action].is_trade.then_some(&speech.trading))?;
        Some((lines, one.partner(), since.0 + beat / TURNS))
    }
}
