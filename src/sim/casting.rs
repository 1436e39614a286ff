//! Which roles live in which house.

use crate::content::{RoleId, Scene};
use crate::genetics::Stage;

/// Deals out choices in turn, each time the one furthest below its share, so that every part of
/// the population has the scene's mix.
struct Dealer<T>(Vec<(T, f32, u32)>);

impl<T: Copy> Dealer<T> {
    fn new(shares: impl Iterator<Item = (T, f32)>) -> Self {
        Self(
            shares
                .filter(|&(_, share)| share > 0.0)
                .map(|(choice, share)| (choice, share, 0))
                .collect(),
        )
    }

    fn deal(&mut self) -> Option<T> {
        let fullness =
            |&(_, share, dealt): &(T, f32, u32)| (f64::from(dealt) + 0.5) / f64::from(share);
        let (choice, _, dealt) =
            self.0.iter_mut().min_by(|a, b| fullness(a).total_cmp(&fullness(b)))?;
        *dealt += 1;
        Some(*choice)
    }
}

pub(super) struct Casting {
    /// The roles that head households.
    trades: Dealer<RoleId>,
    /// The other roles, and `None` for the house's own trade.
    people: Dealer<Option<RoleId>>,
}

impl Casting {
    pub fn new(scene: &Scene) -> Self {
        let shares = |heads| {
            scene
                .peopled_roles()
                .filter(move |(_, role)| role.heads_household == heads)
                .filter_map(|(id, role)| Some((id, role.share?)))
        };
        let of_trade = (None, shares(true).map(|(_, share)| share).sum());
        Self {
            trades: Dealer::new(shares(true)),
            people: Dealer::new(
                [of_trade].into_iter().chain(shares(false).map(|(id, share)| (Some(id), share))),
            ),
        }
    }

    /// The roles in each house of a quarter.
    pub fn quarter(&mut self, scene: &Scene, people: usize, houses: usize) -> Vec<Vec<RoleId>> {
        let size = |rank| (rank + 1) * people / houses - rank * people / houses;
        let mut households: Vec<_> = (0..houses).map(|rank| self.household(size(rank))).collect();
        pair_the_old(scene, &mut households);
        households
    }

    /// The house's trade comes first.
    fn household(&mut self, size: usize) -> Vec<RoleId> {
        let trade = self.trades.deal();
        let mut roles: Vec<_> = (0..size).filter_map(|_| self.people.deal()).collect();
        roles.sort_by_key(Option::is_some);
        roles.into_iter().filter_map(|role| role.or(trade)).collect()
    }
}

/// Grandparents come in couples, so of two houses with an odd old person, one takes the other's
/// in exchange for a child. Neither the mix of roles nor the number of workers in a house changes.
fn pair_the_old(scene: &Scene, households: &mut [Vec<RoleId>]) {
    let places = |roles: &[RoleId], stage| -> Vec<usize> {
        let is_wanted =
            |role| !scene.roles[role].heads_household && Stage::of(scene.ages(role)) == stage;
        (0..roles.len()).filter(|&place| is_wanted(roles[place])).collect()
    };
    let mut vacancy: Option<&mut RoleId> = None;
    for roles in households {
        let old = places(roles, Stage::Old);
        if old.len() % 2 == 1 {
            match vacancy.take() {
                Some(child) => std::mem::swap(child, &mut roles[old[0]]),
                None => {
                    vacancy = places(roles, Stage::Young).last().map(|&child| &mut roles[child])
                }
            }
        }
    }
}
