//! Checks across tables: rules that are each sound, but cannot work together.

use super::actions::Action;
use super::needs::Provisions;
use super::scene::{Scene, Vocabulary};
use super::table::Id;

/// Motives that are not needs go by these names in logs.
const RESERVED_NAMES: [&str; 2] = ["request", "pastime"];

/// Everything that can be reached from `start` in one step or more.
pub(super) fn reachable<I: Id + PartialEq>(start: I, next: impl Fn(I) -> Vec<I>) -> Vec<I> {
    let mut found = Vec::new();
    let mut frontier = next(start);
    while let Some(id) = frontier.pop() {
        if !found.contains(&id) {
            found.push(id);
            frontier.extend(next(id));
        }
    }
    found
}

impl Scene {
    pub(super) fn check_across_tables(&self, names: &Vocabulary) {
        self.check_needs(names);
        self.check_actions(names);
        self.check_roles(names);
    }

    fn check_needs(&self, names: &Vocabulary) {
        let store_need = self.store_need().map(|(id, _)| id);
        for (id, need) in self.needs.iter() {
            let (written, name) = (names.needs.entries[id], self.needs.name(id));
            match need.provisions {
                Some(_) if Some(id) != store_need => {
                    written.reject("only one need can have `provisions`")
                }
                Some(Provisions { against, .. }) if against == id => {
                    written.reject("`provisions` are kept `against` another need, not this one");
                }
                _ => {}
            }
            if RESERVED_NAMES.contains(&name) {
                written.reject(format!(
                    "logs use `{name}` for another motive; give this need another name"
                ));
            }
            if reachable(id, |need| self.needs[need].waits_for.clone()).contains(&id) {
                written.reject(format!(
                    "`waits_for` leads from `{name}` back to itself, so it would wait for ever"
                ));
            }
        }
    }

    fn check_actions(&self, names: &Vocabulary) {
        let store_need = self.store_need().map(|(id, _)| id);
        for (id, written) in names.actions.entries.iter() {
            let Action { restores, exertion, draws, .. } = &self.actions[id];
            let name = self.actions.name(id);
            let mut changed = restores.iter().chain(&exertion.refills).chain(&exertion.tires);
            if let Some(&(need, _)) = changed.find(|&&(need, _)| Some(need) == store_need) {
                let need = self.needs.name(need);
                written.reject(format!(
                    "`{need}` measures the store, so only `stores` and `fetches` change it"
                ));
            }
            let offering = || self.objects.iter().filter(|(_, kind)| kind.actions.contains(&id));
            if offering().next().is_none()
                && self.roles.iter().any(|(_, role)| role.may.contains(&id))
            {
                written
                    .reject(format!("no object offers `{name}`; add it to an object's `actions`"));
            }
            for (kind, _) in offering().filter(|(_, kind)| *draws > kind.capacity) {
                let object = self.objects.name(kind);
                let message =
                    format!("`{name}` draws {draws}, more than the `capacity` of `{object}`");
                names.objects.entries[kind].or_newer(*written).reject(message);
            }
        }
    }

    fn check_roles(&self, names: &Vocabulary) {
        let Some((_, Provisions { against, .. })) = self.store_need() else { return };
        for (id, role) in self.roles.iter() {
            if let Some(staple) =
                role.staple.filter(|&staple| self.items[staple].worth(against) == 0.0)
            {
                let (item, need) = (self.items.name(staple), self.needs.name(against));
                let written = names.roles.entries[id].or_newer(names.items.entries[staple]);
                written.reject(format!(
                    "`{item}` is the staple of `{}`, so it must meet `{need}`",
                    self.roles.name(id)
                ));
            }
        }
    }
}
