//! One problem, put to each planner in its own terms. What can be built beforehand is, for all three.
//!
//! The peers have no places, so where one stands is a variable, and each offer is an action from
//! each place. That gives them no states between steps to search.

use ubaid::planner::{Counter, Domain, Offer, Operator, Place, Problem, Task};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Planner {
    Ubaid,
    Dogoap,
    Goap,
}

/// Searches afresh at each call, and gives the cost of its plan.
pub type Search<'a> = Box<dyn Fn() -> Option<u64> + 'a>;

const AT: &str = "at";

fn name(counter: Counter) -> String {
    format!("c{}", counter.0)
}

/// Each offer from each place that one could be at, with its whole cost.
fn moves(task: &Task) -> Vec<(usize, Offer, &Operator, u32)> {
    let is_visited = |&place: &usize| {
        place == 0 || task.offers.iter().any(|offer| usize::from(offer.place.0) == place)
    };
    let from = (0..task.travel.len()).filter(is_visited);
    from.flat_map(|from| {
        task.offers.iter().map(move |&offer| {
            let cost = offer.cost + task.travel[from][usize::from(offer.place.0)];
            (from, offer, &task.operators[usize::from(offer.operator)], cost)
        })
    })
    .collect()
}

impl Planner {
    pub fn prepare(self, task: &Task) -> Search<'_> {
        match self {
            Self::Ubaid => ours(task),
            Self::Dogoap => by_dogoap(task),
            Self::Goap => by_goap(task),
        }
    }
}

fn ours(task: &Task) -> Search<'_> {
    let domain = Domain::new(&task.operators, Counter(0)).expect("it came from a domain");
    Box::new(move || {
        let problem = Problem {
            amount: task.amount,
            start: &|counter| task.start[usize::from(counter.0)],
            offers: &task.offers,
            travel: |from: Place, to: Place| task.travel[usize::from(from.0)][usize::from(to.0)],
            budget: task.budget,
        };
        domain.plan(&problem).ok().map(|plan| plan.cost.into())
    })
}

fn by_dogoap(task: &Task) -> Search<'_> {
    use dogoap::prelude::{Action, Compare, Datum, Goal, LocalState, Mutator, make_plan};
    let at_least = |count: u16| Compare::GreaterThanEquals(Datum::I64(count.into()));
    let counts = (0..).map(Counter).zip(&task.start);
    let start = counts
        .fold(LocalState::new().with_datum(AT, Datum::Enum(0)), |state, (counter, &count)| {
            state.with_datum(&name(counter), Datum::I64(count.into()))
        });
    let goal = Goal::new().with_req(&name(Counter(0)), at_least(task.amount));
    let action = |(from, offer, operator, cost): (usize, Offer, &Operator, u32)| {
        let mut action = Action::new(&format!("a{}", offer.operator))
            .with_precondition(AT, Compare::Equals(Datum::Enum(from)))
            .add_mutator(Mutator::Set(AT.into(), Datum::Enum(offer.place.0.into())));
        for &(counter, count) in &operator.needs {
            action = action.with_precondition(&name(counter), at_least(count));
        }
        for &(counter, change) in &operator.changes {
            action =
                action.add_mutator(Mutator::Increment(name(counter), Datum::I64(change.into())));
        }
        action.set_cost(cost as usize)
    };
    let actions: Vec<_> = moves(task).into_iter().map(action).collect();
    Box::new(move || make_plan(&start, &actions, &goal).map(|(_, cost)| cost as u64))
}

fn by_goap(task: &Task) -> Search<'_> {
    use goap::prelude::{Action, Goal, Planner, State};
    let counts = (0..).map(Counter).zip(&task.start);
    let start = counts
        .fold(State::new().set(AT, "0"), |state, (counter, &count)| {
            state.set(&name(counter), i64::from(count))
        })
        .build();
    let goal = Goal::new("goal").requires(&name(Counter(0)), i64::from(task.amount)).build();
    let action = |(from, offer, operator, cost): (usize, Offer, &Operator, u32)| {
        let mut action = Action::new(&format!("a{}", offer.operator))
            .cost(cost.into())
            .requires(AT, from.to_string())
            .sets(AT, offer.place.0.to_string());
        for &(counter, count) in &operator.needs {
            action = action.requires(&name(counter), i64::from(count));
        }
        for &(counter, change) in &operator.changes {
            action = action.adds(&name(counter), i64::from(change));
        }
        action.build()
    };
    let actions: Vec<_> = moves(task).into_iter().map(action).collect();
    Box::new(move || {
        Planner::new().plan(start.clone(), &goal, &actions).ok().map(|plan| plan.cost as u64)
    })
}
