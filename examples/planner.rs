//! The planner by itself, with no village: how does a smith come by a sword?
//!
//! `cargo run --release --example planner`

use ubaid::planner::{Counter, Domain, Offer, Operator, Place, Problem};

const THINGS: [&str; 4] = ["ore", "charcoal", "hammer", "sword"];
const PLACES: [&str; 4] = ["home", "the mine", "the wood", "the forge"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [ore, charcoal, hammer, sword] = [0, 1, 2, 3].map(Counter);
    // Each with its name, the place that offers it, and its cost in minutes.
    let ways = [
        ("dig ore", 1, 40, Operator { needs: vec![], changes: vec![(ore, 1)] }),
        ("burn charcoal", 2, 90, Operator { needs: vec![], changes: vec![(charcoal, 3)] }),
        (
            "forge a sword",
            3,
            120,
            Operator {
                needs: vec![(hammer, 1)],
                changes: vec![(ore, -2), (charcoal, -1), (sword, 1)],
            },
        ),
    ];
    let offers = (0..).zip(&ways).map(|(operator, way)| Offer {
        operator,
        place: Place(way.1),
        cost: way.2,
    });
    let offers: Vec<_> = offers.collect();
    // A domain is made once for a goal, and then solves any number of problems.
    let domain = Domain::new(&ways.clone().map(|way| way.3), sword)?;

    for hammers in [1, 0] {
        let problem = Problem {
            amount: 1,
            start: &|counter| if counter == hammer { hammers } else { 0 },
            offers: &offers,
            travel: |from: Place, to: Place| 10 * u32::from(from.0.abs_diff(to.0)),
            budget: 1000,
        };
        match domain.plan(&problem) {
            Ok(plan) => {
                println!("With a hammer, in {} minutes:", plan.cost);
                for step in &plan.steps {
                    println!(
                        "  {} at {}",
                        ways[usize::from(step.operator)].0,
                        PLACES[usize::from(step.place.0)]
                    );
                }
            }
            Err(why) => {
                println!("With none: {why}");
                for shortage in domain.shortages(&problem) {
                    println!("  there is no {}", THINGS[usize::from(shortage.counter.0)]);
                }
            }
        }
    }
    Ok(())
}
