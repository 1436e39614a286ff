//! The planner against exhaustive search forwards.

use pathfinding::directed::dijkstra::dijkstra;
use rand::RngExt;
use ubaid::content::{Seed, Stream};
use ubaid::planner::{
    Cost, Counter, Domain, MAX_COUNTERS, NoPlan, Offer, Operator, Place, Plan, Problem, Shortage,
    TooManyCounters,
};

const COUNTERS: usize = 5;
/// The exhaustive search gives up on plans that cost more.
const DEAREST: Cost = 70;

struct World {
    operators: Vec<Operator>,
    offers: Vec<Offer>,
    start: [u16; COUNTERS],
    amount: u16,
    /// Each place's position on a grid.
    places: [(u32, u32); 4],
}

impl World {
    fn random(random: &mut Stream) -> Self {
        let counter = |random: &mut Stream| Counter(random.random_range(0..COUNTERS as u16));
        let operators: Vec<_> = (0..random.random_range(4..9))
            .map(|index| {
                let mut changes =
                    vec![(Counter(index % COUNTERS as u16), random.random_range(1..4))];
                changes.extend(
                    (0..random.random_range(0..3))
                        .map(|_| (counter(random), [-2, -1, -1, 1][random.random_range(0..4)]))
                        .collect::<Vec<_>>(),
                );
                let needs =
                    random.random_bool(0.3).then(|| (counter(random), random.random_range(1..3)));
                Operator { needs: needs.into_iter().collect(), changes }
            })
            .collect();
        let offer = |_| Offer {
            operator: random.random_range(0..operators.len() as u16),
            place: Place(random.random_range(1..4)),
            cost: random.random_range(6..15),
        };
        Self {
            offers: (0..11).map(offer).collect(),
            start: std::array::from_fn(|index| {
                if index == 0 { 0 } else { [0, 0, 1, 3][random.random_range(0..4)] }
            }),
            amount: random.random_range(1..6),
            places: std::array::from_fn(|_| (random.random_range(0..6), random.random_range(0..6))),
            operators,
        }
    }

    fn travel(&self, from: Place, to: Place) -> Cost {
        let [from, to] = [from, to].map(|place| self.places[usize::from(place.0)]);
        from.0.abs_diff(to.0) + from.1.abs_diff(to.1)
    }

    fn plan(&self, budget: u32) -> Result<Plan, NoPlan> {
        let start = |counter: Counter| self.start[usize::from(counter.0)];
        let travel = |from, to| self.travel(from, to);
        let problem =
            Problem { amount: self.amount, start: &start, offers: &self.offers, travel, budget };
        Domain::new(&self.operators, Counter(0)).unwrap().plan(&problem)
    }

    fn apply(&self, counts: [u16; COUNTERS], offer: Offer) -> Option<[u16; COUNTERS]> {
        let operator = &self.operators[usize::from(offer.operator)];
        let mut after = counts.map(i32::from);
        for &(counter, change) in &operator.changes {
            after[usize::from(counter.0)] += i32::from(change);
        }
        let allowed =
            operator.needs.iter().all(|&(counter, least)| counts[usize::from(counter.0)] >= least);
        (allowed && after.iter().all(|&count| count >= 0)).then(|| after.map(|count| count as u16))
    }

    fn cheapest_by_brute_force(&self) -> Option<Cost> {
        let onward = |&(counts, at, spent): &([u16; COUNTERS], Place, Cost)| {
            self.offers.iter().filter_map(move |&offer| {
                let cost = self.travel(at, offer.place) + offer.cost;
                (spent + cost <= DEAREST)
                    .then_some(((self.apply(counts, offer)?, offer.place, spent + cost), cost))
            })
        };
        dijkstra(&(self.start, Place::START, 0), onward, |(counts, ..)| counts[0] >= self.amount)
            .map(|(_, cost)| cost)
    }
}

#[test]
fn plans_replay_to_their_goal_and_none_is_cheaper() {
    let (mut long, mut impossible) = (0, 0);
    for case in 0..3000 {
        let world = World::random(&mut Seed(case).stream());
        let outcome = world.plan(5000);
        let cost = outcome.as_ref().ok().map(|plan| plan.cost).filter(|&cost| cost <= DEAREST);
        assert_eq!(cost, world.cheapest_by_brute_force(), "case {case}");
        impossible += usize::from(outcome == Err(NoPlan::Impossible));
        let Ok(plan) = outcome else { continue };
        let (mut counts, mut at, mut spent) = (world.start, Place::START, 0);
        for &step in &plan.steps {
            counts = world
                .apply(counts, step)
                .unwrap_or_else(|| panic!("case {case}: a step cannot be taken"));
            spent += world.travel(at, step.place) + step.cost;
            at = step.place;
        }
        assert!(counts[0] >= world.amount && spent == plan.cost, "case {case}");
        long += usize::from(plan.steps.len() >= 4);
    }
    assert!(long > 300 && impossible > 100, "{long} long plans and {impossible} impossible goals");
}

#[test]
fn running_out_of_budget_is_not_called_impossible() {
    let world = World {
        operators: vec![Operator { needs: vec![], changes: vec![(Counter(0), 1)] }],
        offers: vec![Offer { operator: 0, place: Place(1), cost: 1 }],
        start: [0; COUNTERS],
        amount: 50,
        places: [(0, 0); 4],
    };
    assert_eq!(world.plan(49), Err(NoPlan::OutOfBudget));
    assert_eq!(world.plan(50).unwrap().cost, 50);
}

#[test]
fn a_cycle_of_free_trades_ends_within_the_budget() {
    let swap = |from, to, gain| Operator {
        needs: vec![],
        changes: vec![(Counter(from), -1), (Counter(to), gain)],
    };
    let world = |gain, start| World {
        operators: vec![
            swap(1, 2, 1),
            swap(2, 1, gain),
            Operator { needs: vec![], changes: vec![(Counter(1), -3), (Counter(0), 1)] },
        ],
        offers: (0..3).map(|operator| Offer { operator, place: Place(1), cost: 0 }).collect(),
        start,
        amount: 1,
        places: [(0, 0); 4],
    };
    // Going round gains nothing, so three can never be had; with nothing to start it, neither can one.
    assert!(world(1, [0, 1, 0, 0, 0]).plan(500).is_err());
    assert_eq!(world(2, [0; COUNTERS]).plan(500), Err(NoPlan::Impossible));
    assert_eq!(world(2, [0, 1, 0, 0, 0]).plan(500).unwrap().cost, 0);
}

#[test]
fn a_chain_past_the_limit_is_refused() {
    let link = |index| Operator {
        needs: vec![],
        changes: vec![(Counter(index), 1), (Counter(index + 1), -1)],
    };
    let chain: Vec<_> = (0..MAX_COUNTERS as u16).map(link).collect();
    assert_eq!(Domain::new(&chain, Counter(0)).unwrap_err(), TooManyCounters(MAX_COUNTERS + 1));
    assert!(Domain::new(&chain, Counter(1)).is_ok());
}

/// Each operator is on offer at one place, and counter 0 is the goal.
fn shop(changes: &[&[(u16, i16)]], gold: u16, amount: u16) -> World {
    let operator = |changes: &&[(u16, i16)]| Operator {
        needs: vec![],
        changes: changes.iter().map(|&(counter, change)| (Counter(counter), change)).collect(),
    };
    World {
        operators: changes.iter().map(operator).collect(),
        offers: (0..changes.len() as u16)
            .map(|operator| Offer { operator, place: Place(1), cost: 1 })
            .collect(),
        start: [0, gold, 0, 0, 0],
        amount,
        places: [(0, 0); 4],
    }
}

#[test]
fn the_largest_counts_are_exact() {
    let steps = |world: World| world.plan(500).map(|plan| plan.steps.len());
    assert_eq!(steps(shop(&[&[(0, 1000)]], 0, u16::MAX)), Ok(66));
    assert_eq!(steps(shop(&[&[(1, -30_000), (0, 1)]], 20_000, 1)), Err(NoPlan::Impossible));
    assert_eq!(steps(shop(&[&[(1, -30_000), (0, 1)]], 60_000, 2)), Ok(2));
    assert_eq!(steps(shop(&[&[(1, i16::MIN), (0, 1)], &[(1, i16::MAX)]], 2, 3)), Ok(7));
}

#[test]
fn a_place_with_no_way_to_it_is_not_used_and_an_unknown_operator_is_named() {
    let World { operators, mut offers, .. } = shop(&[&[(0, 1)]], 0, 0);
    let domain = Domain::new(&operators, Counter(0)).unwrap();
    let plan = |amount, offers: &[Offer]| {
        domain.plan(&Problem { amount, start: &|_| 0, offers, travel: |_, _| Cost::MAX, budget: 9 })
    };
    assert_eq!([1, 2].map(|amount| plan(amount, &offers)), [const { Err(NoPlan::Impossible) }; 2]);
    offers[0].operator = 99;
    let panic = std::panic::catch_unwind(|| plan(1, &offers)).unwrap_err();
    assert!(panic.downcast_ref::<String>().unwrap().contains("operator 99"));
}

#[test]
fn an_impossible_goal_names_what_is_short() {
    let shortages = |world: World, withheld: usize| {
        let start = |counter: Counter| world.start[usize::from(counter.0)];
        let (offers, travel) = (&world.offers[..world.offers.len() - withheld], |_, _| 0);
        let problem = Problem { amount: world.amount, start: &start, offers, travel, budget: 99 };
        let domain = Domain::new(&world.operators, Counter(0)).unwrap();
        assert_eq!(domain.plan(&problem), Err(NoPlan::Impossible));
        domain.shortages(&problem)
    };
    let short = |counter, needed_by, not_on_offer: &[u16]| {
        [Shortage { counter: Counter(counter), needed_by, not_on_offer: not_on_offer.into() }]
    };
    let (buy, make) = (&[(1, -5), (2, -1), (0, 1)][..], &[(2, 1)][..]);
    assert_eq!(shortages(shop(&[buy], 9, 1), 1), short(0, None, &[0]));
    assert_eq!(shortages(shop(&[buy, make], 9, 1), 1), short(2, Some(0), &[1]));
    assert_eq!(shortages(shop(&[buy, make], 9, 2), 0), short(1, Some(0), &[]));
    assert_eq!(
        shortages(shop(&[buy, &[(3, -1), (2, 1)], &[(2, -1), (3, 1)]], 9, 1), 0),
        short(3, Some(1), &[])
    );
}
