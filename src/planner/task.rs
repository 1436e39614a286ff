//! A problem with its domain, as plain data that can be kept or given to another planner.

use serde::{Deserialize, Serialize};

use super::domain::{Domain, bits};
use super::{Cost, Counter, Offer, Operator, Place, Problem};

/// It has only what bears on the goal. Counters are numbered afresh, and the goal is number 0.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Task {
    pub operators: Vec<Operator>,
    pub amount: u16,
    /// For each counter.
    pub start: Vec<u16>,
    pub offers: Vec<Offer>,
    /// From each place to each; nobody goes to the start.
    pub travel: Vec<Vec<Cost>>,
    pub budget: u32,
}

impl Domain {
    pub fn task(&self, problem: &Problem<impl Fn(Place, Place) -> Cost>) -> Task {
        let operator = |number| {
            let Some(rule) = self.rule(number) else { return Operator::default() };
            let changes = (0..).map(Counter).zip(rule.changes).filter(|&(_, change)| change != 0);
            let changes = changes.map(|(counter, change)| (counter, change as i16));
            let needs = bits(rule.needed).map(|at| (Counter(at as u16), rule.needs[at] as u16));
            Operator { needs: needs.collect(), changes: changes.collect() }
        };
        let offers: Vec<_> =
            problem.offers.iter().copied().filter(|offer| self.uses(offer.operator)).collect();
        let places =
            || (0..=offers.iter().map(|offer| offer.place.0).max().unwrap_or(0)).map(Place);
        let leg = |from, to| if to == Place::START { 0 } else { (problem.travel)(from, to) };
        Task {
            operators: (0..self.rules.len() as u16).map(operator).collect(),
            amount: problem.amount,
            start: self.counters.iter().map(|&counter| (problem.start)(counter)).collect(),
            travel: places().map(|from| places().map(|to| leg(from, to)).collect()).collect(),
            budget: problem.budget,
            offers,
        }
    }
}
