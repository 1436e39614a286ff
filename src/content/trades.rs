//! Trades: each is written once, and becomes two actions that are done with each other.

use super::actions::{Action, Company, Whom, read_goods};
use super::objects::{Layout, ObjectKind};
use super::reader::Value;
use super::roles::Role;
use super::scene::Vocabulary;
use super::table::{ActionId, Id, KindId, RoleId, Table};

/// Turns each trade into two actions, one for each side's role, at the objects where they meet.
pub(super) fn add_trades(
    trades: Value,
    names: &Vocabulary,
    actions: &mut Table<ActionId, Action>,
    objects: &mut Table<KindId, ObjectKind>,
    roles: &mut Table<RoleId, Role>,
) {
    trades.names::<ActionId>("trade").read(|f| {
        let manner = Action {
            protocol: f.required("protocol").id(&names.protocols),
            ..Action::read_manner(f, names)
        };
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
            let (Some(role), (_, gets, _)) = (*role, &halves[ActionId::new(other)]) else { return };
            let half = Action {
                label: label.clone(),
                takes: gives.clone(),
                gives: gets.clone(),
                with: Some(Company {
                    action: ActionId::new(first + other),
                    whom: Whom::Neighbour,
                    guests: 1,
                }),
                is_trade: true,
                ..manner.clone()
            };
            let id = actions.push(halves.name(side).to_owned(), half);
            kind.actions.push(id);
            roles.get_mut(role).may.push(id);
        }
    });
}
