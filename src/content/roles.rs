//! Roles, and what each may do once inheritance and the norms are taken into account.

use serde::{Deserialize, Serialize};

use super::coherence::reachable;
use super::evidence::Evidence;
use super::norms::{Force, Norm};
use super::reader::Fields;
use super::scene::Vocabulary;
use super::table::{ActionId, ItemId, NeedId, NormId, RoleId, Table};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Role {
    /// Its part of the population, against the other shares. With none it is only inherited from.
    pub share: Option<f32>,
    /// Itself, then what it inherits from, nearest first.
    pub lineage: Vec<RoleId>,
    /// Every action that it can take, in id order.
    pub may: Vec<ActionId>,
    /// Actions that a norm forbids it. Those that can be done at a price are also in `may`.
    pub forbidden: Vec<(ActionId, NormId)>,
    /// What fills its store at the start, or when an edit tops the store up.
    pub staple: Option<ItemId>,
    /// The youngest and oldest age in years, where it differs from everyone's.
    pub ages: Option<(f32, f32)>,
    /// Factors on drains, nearest in the lineage first. At 0 the role does not have the need.
    pub drains: Vec<(NeedId, f32)>,
    /// A house has only one such role.
    pub heads_household: bool,
    pub evidence: Option<Evidence>,
}

impl Role {
    /// Whether it is one of `roles`, or inherits from one.
    pub fn is_among(&self, roles: &[RoleId]) -> bool {
        self.lineage.iter().any(|role| roles.contains(role))
    }

    pub fn is_bound_by(&self, norm: &Norm) -> bool {
        !norm.is_suspended && self.is_among(&norm.roles)
    }

    pub fn can(&self, action: ActionId) -> bool {
        self.may.binary_search(&action).is_ok()
    }

    pub fn prohibition(&self, action: ActionId) -> Option<NormId> {
        self.forbidden.iter().find(|&&(forbidden, _)| forbidden == action).map(|&(_, norm)| norm)
    }

    pub fn drain_factor(&self, need: NeedId) -> f32 {
        self.drains.iter().find(|&&(other, _)| other == need).map_or(1.0, |&(_, factor)| factor)
    }

    /// As written: its lineage is only its parent, until [`complete`] has run.
    pub(super) fn read(f: &mut Fields, names: &Vocabulary) -> Self {
        Self {
            share: f.optional("share").given().map(|share| share.number(0.0..=1e6)),
            lineage: f.optional("inherits").id(&names.roles).into_iter().collect(),
            may: f.optional("may").ids(&names.actions),
            forbidden: Vec::new(),
            staple: f.optional("staple").id(&names.items),
            ages: f.optional("ages").given().map(|ages| ages.span(0.0..=120.0)),
            drains: f.optional("needs").keyed(&names.needs, |factor| factor.number(0.0..=100.0)),
            heads_household: f.optional("heads_household").flag(),
            evidence: Evidence::read(f.optional("evidence")),
        }
    }
}

/// Gives each role what it inherits, and applies the norms that bind it.
pub(super) fn complete(
    written: &Table<RoleId, Role>,
    norms: &Table<NormId, Norm>,
    names: &Vocabulary,
) -> Table<RoleId, Role> {
    written.map(|id, own| {
        let ancestors = reachable(id, |role| written[role].lineage.clone());
        if ancestors.contains(&id) {
            let cycle: Vec<_> =
                [id].iter().chain(&ancestors).map(|&role| written.name(role)).collect();
            names.roles.entries[id]
                .reject(format!("roles cannot inherit in a cycle: {}", cycle.join(" -> ")));
        }
        let mut role = Role { lineage: [vec![id], ancestors.clone()].concat(), ..own.clone() };
        for parent in ancestors.iter().map(|&parent| &written[parent]) {
            role.may.extend(&parent.may);
            role.drains.extend(&parent.drains);
            (role.staple, role.ages) = (role.staple.or(parent.staple), role.ages.or(parent.ages));
        }
        role.apply(norms);
        role
    })
}

impl Role {
    fn apply(&mut self, norms: &Table<NormId, Norm>) {
        let binding: Vec<_> = norms.iter().filter(|(_, norm)| self.is_bound_by(norm)).collect();
        let permissions =
            binding.iter().filter(|(_, norm)| matches!(norm.force, Force::Permission));
        let permitted: Vec<_> = permissions.flat_map(|(_, norm)| norm.actions.clone()).collect();
        self.may.extend(&permitted);
        for &(id, norm) in &binding {
            let Force::Prohibition(price) = norm.force else { continue };
            for &action in norm.actions.iter().filter(|action| !permitted.contains(action)) {
                if price.is_none() {
                    self.may.retain(|&other| other != action);
                    self.forbidden.insert(0, (action, id));
                } else {
                    self.forbidden.push((action, id));
                }
            }
        }
        self.may.sort();
        self.may.dedup();
    }
}
