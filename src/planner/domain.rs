//! The part of a world that bears on one goal, packed for searching.

use super::{Counter, Operator};

/// The most counters that can bear on one goal.
pub const MAX_COUNTERS: usize = 32;

/// One count for each counter of a domain, in the domain's order.
pub(super) type Counts = [i32; MAX_COUNTERS];

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} different things bear on one goal, and the limit is {MAX_COUNTERS}")]
pub struct TooManyCounters(pub usize);

#[derive(Clone, Debug)]
pub struct Domain {
    /// The goal first, and each product before what it is made from, cycles apart.
    pub(super) counters: Vec<Counter>,
    /// Indexed as the caller's operators are; `None` for one that cannot help.
    pub(super) rules: Vec<Option<Box<Rule>>>,
    /// Indexed likewise: whether each raises the goal itself.
    raises_goal: Vec<bool>,
}

/// A packed operator. The sets are bit masks over the domain's counters.
#[derive(Clone, Debug)]
pub(super) struct Rule {
    pub needs: Counts,
    pub changes: Counts,
    pub needed: u32,
    pub raised: u32,
}

/// The indices of the bits that are set, lowest first.
pub(super) fn bits(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

impl Operator {
    /// What it does to a counter, in all.
    pub fn change(&self, counter: Counter) -> i32 {
        self.changes
            .iter()
            .filter(|&&(other, _)| other == counter)
            .map(|&(_, by)| i32::from(by))
            .sum()
    }

    /// The least that a counter must hold beforehand.
    pub fn need(&self, counter: Counter) -> i32 {
        let listed = self
            .needs
            .iter()
            .filter(|&&(other, _)| other == counter)
            .map(|&(_, count)| count.into());
        listed.fold(-self.change(counter), i32::max).max(0)
    }

    /// The counters that it needs any of.
    pub fn inputs(&self) -> impl Iterator<Item = Counter> {
        let mentioned = self
            .needs
            .iter()
            .map(|&(counter, _)| counter)
            .chain(self.changes.iter().map(|&(counter, _)| counter));
        mentioned.filter(|&counter| self.need(counter) > 0)
    }
}

/// Adds `counter` to `finished` after everything that it is made from.
fn trace_inputs(
    operators: &[Operator],
    counter: Counter,
    seen: &mut Vec<Counter>,
    finished: &mut Vec<Counter>,
) {
    seen.push(counter);
    for input in
        operators.iter().filter(|operator| operator.change(counter) > 0).flat_map(Operator::inputs)
    {
        if !seen.contains(&input) {
            trace_inputs(operators, input, seen, finished);
        }
    }
    finished.push(counter);
}

impl Domain {
    /// Keeps the operators that can help towards `goal`, and the counters that they need.
    pub fn new(operators: &[Operator], goal: Counter) -> Result<Self, TooManyCounters> {
        let mut counters = Vec::new();
        trace_inputs(operators, goal, &mut Vec::new(), &mut counters);
        counters.reverse();
        if counters.len() > MAX_COUNTERS {
            return Err(TooManyCounters(counters.len()));
        }
        let pack = |operator: &Operator| {
            let mut rule =
                Rule { needs: Counts::default(), changes: Counts::default(), needed: 0, raised: 0 };
            for (index, &counter) in counters.iter().enumerate() {
                rule.needs[index] = operator.need(counter);
                rule.changes[index] = operator.change(counter);
                rule.needed |= u32::from(rule.needs[index] > 0) << index;
                rule.raised |= u32::from(rule.changes[index] > 0) << index;
            }
            (rule.raised != 0).then(|| Box::new(rule))
        };
        let raises_goal = operators.iter().map(|operator| operator.change(goal) > 0).collect();
        Ok(Self { rules: operators.iter().map(pack).collect(), counters, raises_goal })
    }

    pub(super) fn counts(&self, count: &dyn Fn(Counter) -> u16) -> Counts {
        let mut counts = Counts::default();
        counts
            .iter_mut()
            .zip(&self.counters)
            .for_each(|(one, &counter)| *one = count(counter).into());
        counts
    }

    /// Whether an operator can ever help towards the goal.
    pub fn uses(&self, operator: u16) -> bool {
        self.rule(operator).is_some()
    }

    #[inline]
    pub(super) fn raises_goal(&self, operator: u16) -> bool {
        let known = self.raises_goal.get(usize::from(operator));
        *known.unwrap_or_else(|| panic!("operator {operator} is on offer, but not in the domain"))
    }

    #[inline]
    pub(super) fn rule(&self, operator: u16) -> Option<&Rule> {
        self.rules.get(usize::from(operator))?.as_deref()
    }
}
