//! Checks across tables: rules that are each sound, but cannot work together.

use super::actions::{Action, Whom};
use super::buildings::Form;
use super::conditionals::built_in_conditions;
use super::needs::Provisions;
use super::norms::Arises;
use super::objects::Placement;
use super::scene::{Scene, Vocabulary};
use super::speech::one_named;
use super::table::{ActionId, Id};

/// Motives that are not needs go by these names in logs.
const RESERVED_NAMES: [&str; 4] = ["direction", "pleasure", "request", "pastime"];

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
    /// Whether any kind of object offers an action.
    pub fn is_offered(&self, action: ActionId) -> bool {
        self.objects.iter().any(|(_, kind)| kind.actions.contains(&action))
    }

    pub(super) fn check_across_tables(&self, names: &Vocabulary) {
        self.check_needs(names);
        self.check_actions(names);
        self.check_company(names);
        self.check_roles(names);
        self.check_placements(names);
        self.check_norms(names);
        self.check_emotions(names);
        self.check_motive_names(names);
        self.check_cast(names);
        self.check_character_names(names);
    }

    /// Rules tell conditions apart, and logs tell traits apart, by name alone.
    fn check_character_names(&self, names: &Vocabulary) {
        for fact in built_in_conditions().filter_map(|word| self.facts.id(word)) {
            names.facts.entries[fact].reject(format!(
                "`{}` already means something in a rule; give this fact another name",
                self.facts.name(fact)
            ));
        }
        for id in self.traits.ids().filter(|&id| self.traits.name(id).contains(';')) {
            names.traits.entries[id]
                .reject("a trait's name cannot have `;`, which parts traits in villagers.csv");
        }
    }

    fn check_cast(&self, names: &Vocabulary) {
        for (id, player) in self.cast.players.iter() {
            let (youngest, oldest) = self.ages(player.role);
            if player.age.is_some_and(|age| !(youngest..=oldest).contains(&age.into())) {
                let one = one_named(self.roles.name(player.role));
                names.players.entries[id].reject(format!("{one} is from {youngest} to {oldest} years old; change this `age`, or the role's `ages`"));
            }
            if player.name.as_ref().is_some_and(|name| name.trim().is_empty()) {
                names.players.entries[id]
                    .reject("a `name` cannot be empty; leave it out to have one invented");
            }
        }
        for (id, player) in
            self.cast.players.iter().filter(|(_, one)| self.roles[one.role].share.is_none())
        {
            let role = self.roles.name(player.role);
            names.players.entries[id]
                .reject(format!("`{role}` has no `share`, so it is a role only to inherit from"));
        }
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
            if self.actions[id].only_when.is_some_and(|cue| self.actions[id].not_when == Some(cue))
            {
                written.reject(
                    "`only_when` and `not_when` name the same cue, so this could never be done",
                );
            }
            let offering = || self.objects.iter().filter(|(_, kind)| kind.actions.contains(&id));
            if offering().next().is_none()
                && !self.is_guest_part(id)
                && self.roles.iter().any(|(_, role)| role.may.contains(&id))
            {
                written.reject(format!(
                    "no object offers `{name}`; add it to an object's `actions`, or if you have replaced such a list, keep its entries with \"...\""
                ));
            }
            for (kind, _) in offering().filter(|(_, kind)| *draws > kind.capacity) {
                let object = self.objects.name(kind);
                let message =
                    format!("`{name}` draws {draws}, more than the `capacity` of `{object}`");
                names.objects.entries[kind].or_newer(*written).reject(message);
            }
        }
    }

    fn check_company(&self, names: &Vocabulary) {
        for (id, action) in self.actions.iter() {
            let name = self.actions.name(id);
            let protocol = action.protocol.map(|protocol| names.protocols.entries[protocol]);
            // The halves of trades are not written among the actions.
            let own = (id.index() < names.actions.entries.len()).then(|| names.actions.entries[id]);
            let Some(written) = own.or(protocol) else { continue };
            let kinds = || {
                self.objects
                    .iter()
                    .filter(|(_, kind)| action.with.is_some() && kind.actions.contains(&id))
            };
            for (kind, _) in kinds().filter(|(_, kind)| kind.slots < 2) {
                names.objects.entries[kind].or_newer(written).reject(format!(
                    "`{name}` needs a guest, so `{}` needs at least 2 slots",
                    self.objects.name(kind)
                ));
            }
            for (venue, _) in self.venues.iter().filter(|(_, venue)| {
                venue.capacity == 1 && kinds().any(|(kind, _)| venue.objects.contains(&kind))
            }) {
                names.venues.entries[venue].or_newer(written).reject(format!(
                    "`{name}` needs a guest, so `{}` must hold at least 2",
                    self.venues.name(venue)
                ));
            }
            if action.with.is_some()
                != action.protocol.is_some_and(|protocol| self.protocols[protocol].invites())
            {
                written.reject(format!("`{name}` must have both guests (`with`) and a `protocol` that does `Invite`, or neither"));
            } else if action.judges && action.with.is_none_or(|with| with.whom != Whom::Offender) {
                written
                    .reject(format!("`{name}` `judges`, so it must be done `with` an `Offender`"));
            } else if (action.game.is_some() || action.lodging.is_some())
                && action.with.is_none_or(|with| with.guests > 1)
            {
                written.reject(format!(
                    "`{name}` has a `game` or `lodging`, so it must be done `with` one guest"
                ));
            } else if action.draws > 0.0 && self.is_guest_part(id) {
                written.reject(format!(
                    "`{name}` is done by guests, and only a host `draws` on an object"
                ));
            }
        }
    }

    fn check_norms(&self, names: &Vocabulary) {
        for (id, norm) in self.norms.iter() {
            let bound = self
                .peopled_roles()
                .filter(|(_, role)| norm.obligation().is_some() && role.is_bound_by(norm));
            for (role, _) in
                bound.filter(|(_, role)| !norm.actions.iter().any(|&action| role.can(action)))
            {
                let message = format!(
                    "`{}` obliges `{}`, who may do none of its actions",
                    self.norms.name(id),
                    self.roles.name(role)
                );
                names.norms.entries[id].or_newer(names.roles.entries[role]).reject(message);
            }
            let Some(sanction) = norm.price().and_then(|price| price.sanction) else { continue };
            if self.norms[sanction]
                .obligation()
                .is_none_or(|duty| duty.arises != Arises::AsSanction)
            {
                let message = format!(
                    "the sanction `{}` must be an `Obligation` that `arises` `AsSanction`",
                    self.norms.name(sanction)
                );
                names.norms.entries[id].or_newer(names.norms.entries[sanction]).reject(message);
            }
        }
    }

    /// Nothing is planned for a reaction, so nothing can be got ready for it.
    fn check_emotions(&self, names: &Vocabulary) {
        for (id, urge) in self.emotions.iter().filter_map(|(id, emotion)| Some((id, emotion.urge?)))
        {
            let (action, name) = (&self.actions[urge.reaction], self.actions.name(urge.reaction));
            let has_needs = action.spends().next().is_some()
                || !action.tools.is_empty()
                || !action.fetches.is_empty();
            if has_needs || action.protocol.is_some() {
                names.emotions.entries[id].reject(format!(
                    "a reaction needs no goods and has no protocol, which is not so of `{name}`"
                ));
            } else if !self.is_offered(urge.reaction) {
                names.emotions.entries[id]
                    .reject(format!("no object offers `{name}`; add it to an object's `actions`"));
            }
        }
    }

    /// Logs tell motives apart by name alone.
    fn check_motive_names(&self, names: &Vocabulary) {
        let needs = self.needs.ids().map(|id| (self.needs.name(id), names.needs.entries[id]));
        let emotions =
            self.emotions.ids().map(|id| (self.emotions.name(id), names.emotions.entries[id]));
        let duties = self
            .norms
            .iter()
            .filter(|(_, norm)| norm.obligation().is_some())
            .map(|(id, _)| (self.norms.name(id), names.norms.entries[id]));
        let mut taken = RESERVED_NAMES.to_vec();
        for (name, written) in needs.chain(emotions).chain(duties) {
            if taken.contains(&name) {
                written.reject(format!(
                    "another motive is called `{name}`; give this one a name of its own"
                ));
            }
            taken.push(name);
        }
    }

    fn check_placements(&self, names: &Vocabulary) {
        let buildings = &self.site.buildings;
        for (id, kind) in self.objects.iter() {
            for &place in &kind.placed {
                let (building, fault) = match place {
                    Placement::Inside { building, .. }
                        if buildings[building].form == Form::Tripartite =>
                    {
                        (building, "is a house, so use `Hall` or `SideRoom`")
                    }
                    Placement::Forecourt { building, .. }
                        if !matches!(buildings[building].form, Form::Buttressed { .. }) =>
                    {
                        (building, "has no forecourt; only the form `Buttressed` has")
                    }
                    _ => continue,
                };
                let written = names.objects.entries[id].or_newer(names.buildings.entries[building]);
                written.reject(format!("`{}` {fault}", buildings.name(building)));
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
