//! A lower bound on the cost of getting from the start to some required counts at some place.
//!
//! What is short must be made. Where only one operator can make it, that operator's own inputs
//! are required in turn, so along an ordinary chain of production the bound is nearly exact.

use smallvec::SmallVec;

use super::domain::{Counts, Domain, MAX_COUNTERS, Rule, bits};
use super::{Cost, Offer, Place};

/// An operator that is on offer and whose inputs can be had.
pub(super) struct Means<'a> {
    pub rule: &'a Rule,
    pub offers: SmallVec<Offer, 4>,
    operator: u16,
    least_cost: Cost,
}

/// How one counter can be raised.
#[derive(Clone, Default)]
struct Supply {
    /// What operators that run down a fixed stock can add.
    limited: i32,
    /// The other operators, as indices into the means.
    unlimited: SmallVec<u16, 4>,
    /// Every place where it can be raised, with the cost of going there from the start.
    places: SmallVec<(Place, Cost), 4>,
}

pub(super) struct Bound<'a> {
    pub means: SmallVec<Means<'a>, 16>,
    start: Counts,
    supplies: SmallVec<Supply, 12>,
}

impl<'a> Bound<'a> {
    pub fn new(
        domain: &'a Domain,
        start: Counts,
        offers: &[Offer],
        travel: &impl Fn(Place, Place) -> Cost,
    ) -> Self {
        let mut means = SmallVec::<Means, 16>::new();
        for &offer in offers {
            let Some(rule) = domain.rule(offer.operator) else { continue };
            match means.iter_mut().find(|known| known.operator == offer.operator) {
                Some(known) => {
                    known.offers.push(offer);
                    known.least_cost = known.least_cost.min(offer.cost);
                }
                None => means.push(Means {
                    rule,
                    offers: SmallVec::from([offer]),
                    operator: offer.operator,
                    least_cost: offer.cost,
                }),
            }
        }

        let is_possible = |rule: &Rule, renewable: u32| {
            bits(rule.needed & !renewable).all(|input| start[input] >= rule.needs[input])
        };
        let mut renewable = 0;
        loop {
            let before = renewable;
            for Means { rule, .. } in &means {
                if is_possible(rule, renewable) {
                    renewable |= rule.raised;
                }
            }
            if renewable == before {
                break;
            }
        }
        means.retain(|means| is_possible(means.rule, renewable));

        let mut supplies: SmallVec<_, _> =
            domain.counters.iter().map(|_| Supply::default()).collect();
        for (index, Means { rule, offers, .. }) in means.iter().enumerate() {
            let run_down = bits(rule.needed & !renewable).filter(|&input| rule.changes[input] < 0);
            let most_uses = run_down.map(|input| start[input] / -rule.changes[input]).min();
            for output in bits(rule.raised) {
                let supply: &mut Supply = &mut supplies[output];
                match most_uses {
                    Some(uses) => {
                        supply.limited = supply
                            .limited
                            .saturating_add(uses.saturating_mul(rule.changes[output]));
                    }
                    None => supply.unlimited.push(index as u16),
                }
                supply.places.extend(
                    offers.iter().map(|offer| (offer.place, travel(Place::START, offer.place))),
                );
            }
        }
        Self { means, start, supplies }
    }

    /// `None` if `required` can never be met. `at` is `None` where any place will do.
    pub fn least_cost(
        &self,
        required: &Counts,
        at: Option<Place>,
        travel: &impl Fn(Place, Place) -> Cost,
    ) -> Option<Cost> {
        let mut demand = *required;
        // A tool is not used up, so one serves every use.
        let mut tools = [0; MAX_COUNTERS];
        let mut work: Cost = 0;
        let mut journey = at.map_or(0, |at| travel(Place::START, at));
        for (counter, supply) in self.supplies.iter().enumerate() {
            let short = demand[counter].max(tools[counter]) - self.start[counter];
            if short <= 0 {
                continue;
            }
            let by_way_of = |&(place, there): &(Place, Cost)| {
                there.saturating_add(at.map_or(0, |at| travel(place, at)))
            };
            journey = journey.max(supply.places.iter().map(by_way_of).min()?);
            let short = short - supply.limited;
            if short <= 0 {
                continue;
            }
            // An operator with several outputs is charged to the first of them alone.
            let charged = |means: &Means| means.rule.raised.trailing_zeros() as usize == counter;
            let cost = match supply.unlimited[..] {
                [only] if charged(&self.means[usize::from(only)]) => {
                    let Means { rule, least_cost, .. } = &self.means[usize::from(only)];
                    let uses = short.unsigned_abs().div_ceil(rule.changes[counter] as u32);
                    for input in bits(rule.needed) {
                        let used_up = (-rule.changes[input]).max(0);
                        demand[input] =
                            demand[input].saturating_add(used_up.saturating_mul(uses as i32));
                        tools[input] = tools[input].max(rule.needs[input]);
                    }
                    least_cost.saturating_mul(uses)
                }
                _ => {
                    let cost_by = |&index: &u16| {
                        let means = &self.means[usize::from(index)];
                        let cost = if charged(means) { means.least_cost } else { 0 };
                        (
                            cost,
                            cost.saturating_mul(short as u32) / means.rule.changes[counter] as u32,
                        )
                    };
                    let (once, pro_rata) = supply
                        .unlimited
                        .iter()
                        .map(cost_by)
                        .reduce(|a, b| (a.0.min(b.0), a.1.min(b.1)))?;
                    once.max(pro_rata)
                }
            };
            work = work.saturating_add(cost);
        }
        Some(work.saturating_add(journey))
    }
}
