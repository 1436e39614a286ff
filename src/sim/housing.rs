//! Which household lives in which house: each trade as near to its work as the others allow.

use std::ops::Range;

use pathfinding::kuhn_munkres::kuhn_munkres_min;
use pathfinding::matrix::Matrix;

use super::rules::Rules;
use crate::content::{ActionId, Id, RoleId};
use crate::settlement::{BuildingId, QuarterId};

/// Puts a quarter's households in the order of its homes.
pub(super) fn house(
    rules: &Rules,
    quarter: QuarterId,
    homes: Range<usize>,
    households: Vec<Vec<RoleId>>,
) -> Vec<Vec<RoleId>> {
    if homes.is_empty() {
        return households;
    }
    let (scene, settlement) = (&rules.scene, &rules.settlement);
    // For each role, the objects where it does what no other role can.
    let workplaces = |role| -> Vec<_> {
        let is_its_own = |&action: &ActionId| {
            scene.peopled_roles().all(|(id, other)| other.can(action) == (id == role))
        };
        let kinds = scene.objects.iter().filter(|(_, kind)| kind.actions.iter().any(is_its_own));
        kinds.flat_map(|(kind, _)| settlement.shared(quarter, kind)).map(|&(_, at)| at).collect()
    };
    let workplaces: Vec<_> = scene.roles.ids().map(workplaces).collect();
    let burdens = homes.map(|home| {
        let from = settlement.hearth(quarter, BuildingId::new(home)).via;
        let burden = |role: &RoleId| {
            let places = &workplaces[role.index()];
            let walks = places.iter().map(|&to| settlement.ways(quarter).decimetres(from, to));
            // Squared, so that nobody is left with a very long walk.
            (walks.map(i64::from).sum::<i64>() / places.len().max(1) as i64).pow(2)
        };
        let workers = |roles: &Vec<RoleId>| {
            roles.iter().filter(|&&role| scene.roles[role].heads_household).map(burden).sum()
        };
        households.iter().map(workers).collect::<Vec<i64>>()
    });
    let burdens = Matrix::from_rows(burdens).expect("each home weighs every household");
    let (_, tenants) = kuhn_munkres_min(&burdens);
    tenants.into_iter().map(|tenant| households[tenant].clone()).collect()
}
