//! Why, and why not.

use serde_json::Value;
use ubaid::content::{HOUR, Tick};
use ubaid::planner::NoPlan;
use ubaid::report::Reasons;
use ubaid::sim::{Happening, NeedChange, Simulation, VillagerId, Who};

use crate::support::{Installed, change, days, events_until, need, village};

fn first(simulation: &Simulation, role: &str) -> VillagerId {
    simulation
        .villagers()
        .find(|one| simulation.scene().roles.name(one.role()) == role)
        .unwrap()
        .id()
}

fn reasons(changes: &[&str], role: &str, wanted: &str) -> String {
    let mut simulation = village(&[&["needs.comfort.start=(0, 0)"], changes].concat());
    simulation.advance_to(Tick(1));
    Reasons::new(&simulation, first(&simulation, role), Some(need(&simulation, wanted)))
        .unwrap()
        .to_string()
}

#[test]
fn a_refused_option_names_what_stands_in_its_way() {
    for (changes, role, need, words) in [
        (&[][..], "baker", "hunger", "it needs bread in the store"),
        (&[], "baker", "hunger", "the role of baker does not include it"),
        (&[], "baker", "hunger", "the norm of theft forbids it, and only a motive above"),
        (&[], "child", "exercise", "the norm of childhood forbids it, and cannot be broken"),
        (&[], "child", "tranquillity", "the sanctuary does not admit the role of child"),
        (&[], "baker", "beauty", "it waits for the cue \"sunset\""),
        (&["roles.potter.share=0"], "baker", "comfort", "no potter lives here to do it with"),
        (&[], "baker", "order", "the best plan with it costs"),
        (&["objects.oven.placed=[]"], "baker", "hunger", "there is no route from here to any oven"),
        (&["behaviour.knowledge.at_start=0"], "baker", "thirst", "they know of no well"),
        (
            &["objects.oven.placed=[]", "norms.neighbourliness=None"],
            "baker",
            "hunger",
            "it is impossible",
        ),
        (&["behaviour.planning_budget=1"], "baker", "hunger", "within the planning budget"),
    ] {
        let text = reasons(changes, role, need);
        assert!(text.contains(words), "no `{words}` in:\n{text}");
    }
}

#[test]
fn a_stronger_motive_that_is_not_served_is_accounted_for() {
    let mut simulation = village(&[
        "objects.well.placed=[]",
        "objects.river_steps.placed=[]",
        "items.milk.meets.thirst=None",
    ]);
    simulation.advance_to(Tick(12 * HOUR));
    let all: Vec<_> = (0..120)
        .flat_map(|id| Reasons::new(&simulation, VillagerId(id), None).unwrap().passed_over)
        .collect();
    assert!(all.iter().any(|line| line.starts_with("Not thirst: it had no plan when last tried")));
    assert!(all.iter().any(|line| line.contains("to interrupt what is under way")));
}

#[test]
fn the_explanation_is_the_plan_that_is_followed_and_its_costs_add_up() {
    let mut simulation = village(&["needs.comfort.start=(0, 0)"]);
    simulation.advance_to(Tick(2 * HOUR));
    let hunger = need(&simulation, "hunger");
    for role in ["baker", "fisher", "shepherd"] {
        let id = first(&simulation, role);
        change(&mut simulation, Who::Villager(id), "hunger", NeedChange::Level(0.0));
        let next = simulation.now() + 1;
        let events = events_until(&mut simulation, next);
        let followed = events.iter().find_map(|event| match &event.what {
            Happening::Plan { steps, .. } if event.villager == id => {
                Some(steps.iter().map(|step| step.action).collect::<Vec<_>>())
            }
            _ => None,
        });
        let explanation = simulation.explain(id, Some(hunger)).unwrap();
        let plan = explanation.plan.unwrap();
        let (mut explained, mut followed): (Vec<_>, _) =
            (plan.steps.iter().map(|costed| costed.step.action).collect(), followed.unwrap());
        explained.sort();
        followed.sort();
        assert_eq!(explained, followed);
        assert_eq!(
            plan.steps
                .iter()
                .map(|step| i64::from(step.travel + step.time) + step.reluctance)
                .sum::<i64>(),
            i64::from(plan.cost)
        );
        assert!(explanation.runner_up.unwrap().cost >= plan.cost);
    }
}

#[test]
fn anyone_can_be_explained_at_any_time_and_the_default_budget_is_enough() {
    let mut simulation = village(&["objects.wallow.visits.per_day=10", "objects.field.regrowth=0"]);
    while simulation.now() < days(3) {
        simulation.advance_to(simulation.now() + 5 * HOUR / 2);
        for id in (0..120).map(VillagerId) {
            let asked =
                simulation.scene().needs.ids().nth((id.index() + simulation.now().0 as usize) % 23);
            for need in [None, asked] {
                assert_ne!(
                    simulation.explain(id, need).unwrap().plan.err(),
                    Some(NoPlan::OutOfBudget)
                );
            }
        }
    }
}

#[test]
fn the_command_gives_json_and_pddl_and_refuses_unknown_names() {
    let ubaid = Installed::new();
    let arguments = "explain --villager 0 --need hunger --set needs.comfort.start=(0,0) --at 05:00";
    let json: Value =
        serde_json::from_str(&ubaid.succeeds(&format!("{arguments} --json --pddl out"))).unwrap();
    assert_eq!(json["goal"], "hunger");
    assert!(
        json["motives"]
            .as_array()
            .unwrap()
            .iter()
            .any(|motive| motive["name"] == "sleep" && motive["intensity"].as_f64() > Some(0.0))
    );
    assert!(
        json["plan"]["cost"].as_u64() > Some(0) && json["rejected"].as_array().unwrap().len() > 1
    );
    let [domain, problem] = ["domain", "problem"]
        .map(|name| std::fs::read_to_string(ubaid.path(format!("out/{name}.pddl"))).unwrap());
    for step in json["plan"]["steps"].as_array().unwrap() {
        assert!(domain.contains(&format!("_{}\n", step["action"].as_str().unwrap())));
    }
    assert!(problem.contains("(:metric minimize (total-cost))"));
    assert!(ubaid.succeeds(arguments).contains("The cheapest plan from here costs"));

    ubaid.refuses(&format!("{arguments} --pddl out"), &["domain.pddl", "--force"]);
    ubaid.refuses("explain --villager 120", &["no villager 120"]);
    ubaid.refuses("explain --villager 0 --need hungr", &["did you mean `hunger`?"]);
}

#[test]
fn a_task_taken_out_of_the_village_has_the_same_cheapest_plan() {
    use ubaid::planner::{Counter, Domain, Place, Problem};
    let mut simulation = village(&[]);
    simulation.advance_to(Tick(9 * HOUR));
    for (id, name) in
        (0..120).map(VillagerId).zip(["hunger", "comfort", "status"].into_iter().cycle())
    {
        let explanation = simulation.explain(id, Some(need(&simulation, name))).unwrap();
        let task = explanation.task.unwrap();
        let plan = Domain::new(&task.operators, Counter(0)).unwrap().plan(&Problem {
            amount: task.amount,
            start: &|counter| task.start[usize::from(counter.0)],
            offers: &task.offers,
            travel: |from: Place, to: Place| task.travel[usize::from(from.0)][usize::from(to.0)],
            budget: task.budget,
        });
        assert_eq!(plan.map(|plan| plan.cost), explanation.plan.map(|plan| plan.cost));
    }
}
