//! The institution: roles, what each may do, and the trades between them.

use serde::{Deserialize, Serialize};

use super::actions::{Action, TradeSide, read_goods};
use super::objects::{Layout, ObjectKind};
use super::reader::{Fields, Value};
use super::scene::Vocabulary;
use super::table::{ActionId, Id, ItemId, KindId, RoleId, Table};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Role {
    /// Its part of the population, against the other roles' shares.
    pub share: f32,
    /// Every action that the role may take, in id order.
    pub may: Vec<ActionId>,
    /// What fills its store at the start, or when an edit tops the store up.
    pub staple: Option<ItemId>,
}

impl Role {
    pub(super) fn read(f: &mut Fields, everyone: &[ActionId], names: &Vocabulary) -> Self {
        let mut may = f.optional("may").ids(&names.actions);
        may.extend(everyone);
        may.sort();
        may.dedup();
        Self {
            share: f.required("share").number(0.0..=1e6),
            may,
            staple: f.optional("staple").id(&names.items),
        }
    }
}

/// How two people come to trade: one asks, naming a place and a deadline; the other weighs the
/// request; both go there; goods swap at once.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TradeProtocol {
    /// The intensity of a welcome request, before what the goods would do for a raised need.
    pub appeal: f32,
    /// Seconds from a request to its deadline.
    pub patience: u32,
    /// How many people are asked before the step fails.
    pub asks: u8,
    /// Seconds for which a refusal is remembered.
    pub refusal_memory: u32,
}

impl TradeProtocol {
    pub(super) fn read(f: &mut Fields) -> Self {
        Self {
            appeal: f.required("appeal").number(0.0..=100.0),
            patience: f.required("patience_minutes").minutes(),
            asks: f.required("asks").whole(1..=16),
            refusal_memory: f.required("refusal_memory_minutes").minutes(),
        }
    }
}

/// Turns each trade into two actions, one for each side's role, at the objects where they meet.
pub(super) fn add_trades(
    trades: Value,
    names: &Vocabulary,
    actions: &mut Table<ActionId, Action>,
    objects: &mut Table<KindId, ObjectKind>,
    roles: &mut Table<RoleId, Role>,
) {
    trades.names::<ActionId>("trade").read(|f| {
        let manner = Action::read_manner(f);
        let place = f.required("at");
        let sides = f.required("sides");
        let halves = sides.names::<ActionId>("side").read(|f| {
            let role = f.required("role").id(&names.roles);
            (role, read_goods(f.required("gives"), names), f.optional("label").text())
        });
        let Some(kind) = place.id(&names.objects).map(|kind| objects.get_mut(kind)) else { return };
        if !place.all_sound() {
            return;
        }
        if !matches!(kind.layout, Layout::Pairs { .. }) || kind.slots % 2 == 1 {
            return place.reject(
                "people trade at an object with a `Pairs` layout and an even number of slots",
            );
        }
        if halves.len() != 2 {
            return sides.reject("a trade has exactly two sides");
        }
        if let Some(name) = halves.names().find(|name| actions.id(name).is_some()) {
            return sides.reject(format!("there is already an action named `{name}`"));
        }
        let first = actions.len();
        for (side, (role, gives, label)) in halves.iter() {
            let other = 1 - side.index();
            let (Some(role), (Some(partner), gets, _)) = (*role, &halves[ActionId::new(other)])
            else {
                return;
            };
            let half = Action {
                label: label.clone(),
                takes: gives.clone(),
                gives: gets.clone(),
                trade: Some(TradeSide {
                    partner: *partner,
                    counterpart: ActionId::new(first + other),
                }),
                ..manner.clone()
            };
            let id = actions.push(halves.name(side).to_owned(), half);
            kind.actions.push(id);
            roles.get_mut(role).may.push(id);
        }
    });
}
