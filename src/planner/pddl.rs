//! Writes a problem in PDDL 2.1, so that another planner can check this one.

use std::fmt::Write;

use super::domain::{Domain, bits};
use super::{Cost, Counter, Place, Problem};

/// The text of `domain.pddl` and `problem.pddl`.
#[derive(Clone, Debug)]
pub struct Pddl {
    pub domain: String,
    pub problem: String,
}

/// Words for a reader. They need not be unique, or be names that PDDL allows.
pub struct PddlNames<'a> {
    pub counter: &'a dyn Fn(Counter) -> String,
    pub operator: &'a dyn Fn(u16) -> String,
    pub place: &'a dyn Fn(Place) -> String,
}

fn identifier(sort: char, number: u16, words: &str) -> String {
    format!(
        "{sort}{number}_{}",
        words.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_").to_lowercase()
    )
}

impl Domain {
    /// Each action includes the walk to its place, as each step of a plan does, so the optimal
    /// `total-cost` is the cost of [`Domain::plan`]'s plan.
    pub fn to_pddl(
        &self,
        problem: &Problem<impl Fn(Place, Place) -> Cost>,
        names: &PddlNames,
    ) -> Pddl {
        let counters: Vec<_> = self
            .counters
            .iter()
            .map(|&counter| identifier('c', counter.0, &(names.counter)(counter)))
            .collect();
        let offers: Vec<_> =
            problem.offers.iter().filter(|offer| self.uses(offer.operator)).collect();
        let mut operators: Vec<_> = offers.iter().map(|offer| offer.operator).collect();
        let mut places: Vec<_> =
            offers.iter().map(|offer| offer.place.0).chain([Place::START.0]).collect();
        for list in [&mut operators, &mut places] {
            list.sort_unstable();
            list.dedup();
        }
        let operator = |number| identifier('a', number, &(names.operator)(number));
        let place = |number| identifier('p', number, &(names.place)(Place(number)));

        let (mut domain, mut task) = (String::new(), String::new());
        let mut write = || -> std::fmt::Result {
            writeln!(
                domain,
                "(define (domain ubaid)\n  (:requirements :typing :fluents)\n  (:types place)"
            )?;
            writeln!(domain, "  (:predicates (at ?p - place) (leads ?from ?to - place)")?;
            operators.iter().try_for_each(|&number| {
                writeln!(domain, "    (offers_{} ?p - place)", operator(number))
            })?;
            writeln!(domain, "  )\n  (:functions (total-cost) (travel ?from - place ?to - place)")?;
            counters.iter().try_for_each(|counter| writeln!(domain, "    ({counter})"))?;
            operators.iter().try_for_each(|&number| {
                writeln!(domain, "    (cost_{} ?p - place)", operator(number))
            })?;
            writeln!(domain, "  )")?;
            for (name, rule) in
                operators.iter().filter_map(|&number| Some((operator(number), self.rule(number)?)))
            {
                // Planners differ on deleting and adding one fact, so staying put is an action of its own.
                for (suffix, from, parameters, condition, movement) in [
                    (
                        "",
                        "?from",
                        "?from ?to",
                        "(at ?from) (leads ?from ?to)",
                        " (not (at ?from)) (at ?to)",
                    ),
                    ("_here", "?to", "?to", "(at ?to)", ""),
                ] {
                    writeln!(
                        domain,
                        "  (:action {name}{suffix}\n    :parameters ({parameters} - place)"
                    )?;
                    write!(domain, "    :precondition (and {condition} (offers_{name} ?to)")?;
                    bits(rule.needed).try_for_each(|at| {
                        write!(domain, " (>= ({}) {})", counters[at], rule.needs[at])
                    })?;
                    write!(domain, ")\n    :effect (and{movement}")?;
                    for (counter, &change) in
                        counters.iter().zip(&rule.changes).filter(|&(_, &change)| change != 0)
                    {
                        write!(
                            domain,
                            " ({} ({counter}) {})",
                            if change > 0 { "increase" } else { "decrease" },
                            change.abs()
                        )?;
                    }
                    writeln!(
                        domain,
                        "\n      (increase (total-cost) (+ (travel {from} ?to) (cost_{name} ?to)))))"
                    )?;
                }
            }
            writeln!(domain, ")")?;

            let all_places: Vec<_> = places.iter().map(|&number| place(number)).collect();
            writeln!(
                task,
                "(define (problem goal) (:domain ubaid)\n  (:objects {} - place)",
                all_places.join(" ")
            )?;
            writeln!(task, "  (:init (at {}) (= (total-cost) 0)", place(Place::START.0))?;
            for (name, &counter) in counters.iter().zip(&self.counters) {
                writeln!(task, "    (= ({name}) {})", (problem.start)(counter))?;
            }
            for offer in &offers {
                let (name, at) = (operator(offer.operator), place(offer.place.0));
                writeln!(task, "    (offers_{name} {at}) (= (cost_{name} {at}) {})", offer.cost)?;
            }
            for &from in &places {
                for &to in
                    places.iter().filter(|&&to| offers.iter().any(|offer| offer.place.0 == to))
                {
                    writeln!(
                        task,
                        "    (= (travel {} {}) {})",
                        place(from),
                        place(to),
                        (problem.travel)(Place(from), Place(to))
                    )?;
                    if from != to {
                        writeln!(task, "    (leads {} {})", place(from), place(to))?;
                    }
                }
            }
            writeln!(
                task,
                "  )\n  (:goal (>= ({}) {}))\n  (:metric minimize (total-cost))\n)",
                counters[0], problem.amount
            )
        };
        write().expect("a string takes any text");
        Pddl { domain, problem: task }
    }
}
