//! Why a goal is impossible.

use super::bound::Bound;
use super::domain::{Domain, bits};
use super::{Counter, Problem};

/// Something that a goal needs more of, and that nothing on offer can supply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shortage {
    pub counter: Counter,
    /// An operator that needs it; `None` for the goal itself.
    pub needed_by: Option<u16>,
    /// The operators that would raise it, if they were on offer.
    pub not_on_offer: Vec<u16>,
}

impl Domain {
    /// For a problem that is [impossible](super::NoPlan::Impossible): the things that are missing
    /// outright; or else the stocks that would run out; or else one that can be made only from
    /// itself, or only where there is no way to go.
    pub fn shortages<T>(&self, problem: &Problem<T>) -> Vec<Shortage> {
        let (missing, deepest) = self.trace(problem, false);
        let bound = Bound::new(self, self.counts(problem.start), problem.offers, &|_, _| 0);
        let can_be_made = bound.means.iter().any(|means| means.rule.changes[0] > 0);
        let found = if can_be_made { self.trace(problem, true).0 } else { missing };
        if found.is_empty() { vec![deepest] } else { found }
    }

    /// Follows the offers back from the goal, through whatever is lacking or, if asked, is used up.
    /// Gives the dead ends, and the last thing that was wanted.
    fn trace<T>(&self, problem: &Problem<T>, counts_spending: bool) -> (Vec<Shortage>, Shortage) {
        let is_offered = |&number: &u16| problem.offers.iter().any(|one| one.operator == number);
        let (mut wanted, mut dead_ends, mut next) = (vec![(0, None)], Vec::new(), 0);
        loop {
            let (at, needed_by) = wanted[next];
            let raises = |&number: &u16| self.rule(number).is_some_and(|rule| rule.changes[at] > 0);
            let (offered, not_on_offer): (Vec<_>, _) =
                (0..self.rules.len() as u16).filter(raises).partition(is_offered);
            for (number, rule) in offered.iter().filter_map(|&one| Some((one, self.rule(one)?))) {
                for input in bits(rule.needed) {
                    let had = i32::from((problem.start)(self.counters[input]));
                    let is_short =
                        had < rule.needs[input] || counts_spending && rule.changes[input] < 0;
                    if is_short && wanted.iter().all(|&(other, _)| other != input) {
                        wanted.push((input, Some(number)));
                    }
                }
            }
            let shortage = Shortage { counter: self.counters[at], needed_by, not_on_offer };
            dead_ends.extend(offered.is_empty().then(|| shortage.clone()));
            next += 1;
            if next == wanted.len() {
                return (dead_ends, shortage);
            }
        }
    }
}
