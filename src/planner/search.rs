//! A* backwards from the goal. A state is the counts still required, and where they are required.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::bound::Bound;
use super::domain::{Counts, Domain, Rule, bits};
use super::{Cost, NoPlan, Offer, Place, Plan, Problem};

struct Node {
    required: Counts,
    /// The step that needs them, and the node that follows it. `None` at the goal.
    onward: Option<(Offer, u32)>,
    /// From here to the goal.
    cost: Cost,
    /// A cheaper node has the same state.
    superseded: bool,
}

#[derive(Default)]
struct Workspace {
    nodes: Vec<Node>,
    /// The bound on a whole plan, then on its unknown part, then the node's index.
    open: BinaryHeap<Reverse<(Cost, Cost, u32)>>,
    cheapest: FxHashMap<(Counts, Place), u32>,
}

thread_local! {
    /// Most searches take less time than allocating for them would.
    static WORKSPACE: RefCell<Workspace> = RefCell::default();
}

impl Domain {
    /// The cheapest plan. If that is impossible, [`Self::shortages`] says why.
    ///
    /// # Panics
    /// If an offer's operator is not in the list that the domain was made from.
    pub fn plan(&self, problem: &Problem<impl Fn(Place, Place) -> Cost>) -> Result<Plan, NoPlan> {
        match self.at_a_glance(problem) {
            Some(Ok((step, cost))) => {
                Ok(Plan { steps: SmallVec::inline_with_length([step; _], 1), cost })
            }
            Some(Err(cause)) => Err(cause),
            None => self.by_search(problem),
        }
    }

    /// Every plan has a step that raises the goal, and costs no less than going straight to that, plus
    /// another step if that one is not enough by itself. Most goals are met by one step that beats all those.
    #[inline]
    fn at_a_glance(
        &self,
        problem: &Problem<impl Fn(Place, Place) -> Cost>,
    ) -> Option<Result<(Offer, Cost), NoPlan>> {
        let had = |at: usize| i32::from((problem.start)(self.counters[at]));
        let short = i32::from(problem.amount) - had(0);
        let is_enough = |rule: &Rule| {
            short <= rule.changes[0] && bits(rule.needed).all(|at| had(at) >= rule.needs[at])
        };
        let (mut best, mut least, mut least_partial) = (None, Cost::MAX, Cost::MAX);
        for offer in problem.offers {
            if !self.raises_goal(offer.operator) || offer.cost >= least {
                continue;
            }
            let cost = offer.cost.saturating_add((problem.travel)(Place::START, offer.place));
            if cost < least && self.rule(offer.operator).is_some_and(is_enough) {
                (best, least) = (Some(offer), cost);
            } else {
                least_partial = least_partial.min(cost);
            }
        }
        let is_unbeaten = |other: &Offer| least_partial.saturating_add(other.cost) >= least;
        match best {
            _ if short <= 0 => None,
            None => (least_partial == Cost::MAX).then_some(Err(NoPlan::Impossible)),
            Some(&offer) => (problem.budget > 0
                && (least_partial >= least || problem.offers.iter().all(is_unbeaten)))
            .then_some(Ok((offer, least))),
        }
    }

    #[inline(never)]
    fn by_search(&self, problem: &Problem<impl Fn(Place, Place) -> Cost>) -> Result<Plan, NoPlan> {
        let mut workspace = WORKSPACE.take();
        let outcome = workspace.search(self, problem);
        workspace.nodes.clear();
        workspace.open.clear();
        workspace.cheapest.clear();
        // Clearing costs as much as the table is large, so a rare long search must not leave it so.
        workspace.cheapest.shrink_to(400);
        WORKSPACE.set(workspace);
        outcome
    }
}

impl Workspace {
    fn search(
        &mut self,
        domain: &Domain,
        problem: &Problem<impl Fn(Place, Place) -> Cost>,
    ) -> Result<Plan, NoPlan> {
        let start = domain.counts(problem.start);
        let travel = &problem.travel;
        let bound = Bound::new(domain, start, problem.offers, travel);

        let mut goal = Counts::default();
        goal[0] = problem.amount.into();
        let least = bound.least_cost(&goal, None, travel).ok_or(NoPlan::Impossible)?;
        self.nodes.push(Node { required: goal, onward: None, cost: 0, superseded: false });
        self.open.push(Reverse((least, least, 0)));

        let mut expanded = 0;
        while let Some(Reverse((total, _, index))) = self.open.pop() {
            let Node { required, onward, cost, superseded } = self.nodes[index as usize];
            if total == Cost::MAX {
                break;
            } else if superseded {
                continue;
            }
            if required.iter().zip(&start).fold(true, |met, (wanted, had)| met & (wanted <= had)) {
                let chain =
                    std::iter::successors(onward, |&(_, next)| self.nodes[next as usize].onward);
                return Ok(Plan { steps: chain.map(|(step, _)| step).collect(), cost: total });
            }
            if expanded == problem.budget {
                return Err(NoPlan::OutOfBudget);
            }
            expanded += 1;

            for means in &bound.means {
                let rule = means.rule;
                if !bits(rule.raised).any(|output| required[output] > 0) {
                    continue;
                }
                let before: Counts = std::array::from_fn(|at| {
                    required[at].saturating_sub(rule.changes[at]).max(rule.needs[at])
                });
                for &offer in &means.offers {
                    let Some(unknown) = bound.least_cost(&before, Some(offer.place), travel) else {
                        break;
                    };
                    let leaving = onward.map_or(0, |(next, _)| travel(offer.place, next.place));
                    let cost = cost.saturating_add(offer.cost).saturating_add(leaving);
                    self.consider(
                        Node {
                            required: before,
                            onward: Some((offer, index)),
                            cost,
                            superseded: false,
                        },
                        offer.place,
                        unknown,
                    );
                }
            }
        }
        Err(NoPlan::Impossible)
    }

    fn consider(&mut self, node: Node, place: Place, unknown: Cost) {
        let index = self.nodes.len() as u32;
        match self.cheapest.entry((node.required, place)) {
            Entry::Occupied(known) if self.nodes[*known.get() as usize].cost <= node.cost => return,
            Entry::Occupied(mut known) => {
                self.nodes[known.insert(index) as usize].superseded = true
            }
            Entry::Vacant(unseen) => drop(unseen.insert(index)),
        }
        self.open.push(Reverse((node.cost.saturating_add(unknown), unknown, index)));
        self.nodes.push(node);
    }
}
