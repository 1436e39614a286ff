//! Whatever is done to a village, it stays whole: every number is finite, and no goods go unaccounted for.

use std::time::Duration;

use rand::RngExt;
use ubaid::content::{
    self, Brief, DAY, Dimensions, HOUR, Id, IncidentId, MAX_DRAIN, MAX_STOCK, NormId, Relation,
    Seed, Tick,
};
use ubaid::report::files;
use ubaid::report::{Summary, Survey, narrate};
use ubaid::run::Run;
use ubaid::settlement::QuarterId;
use ubaid::sim::{
    Breeding, Edit, Event, Happening, NeedChange, Simulation, StockChange, VillagerId, Who,
};

use crate::support::{Installed, need, scene, village};

/// A run, with its goods as its events account for them.
struct Audit {
    run: Run,
    ledger: Vec<i64>,
}

fn goods(village: &Simulation) -> Vec<i64> {
    village.goods().into_iter().map(|count| count as i64).collect()
}

impl Audit {
    fn of(village: Simulation) -> Self {
        Self { ledger: goods(&village), run: village.into() }
    }

    /// Whether it was allowed. One that is refused must change nothing.
    fn edit(&mut self, edit: Edit) -> bool {
        let before = self.run.simulation.state_hash();
        let is_made = self.run.edit(edit).is_ok();
        assert_eq!(self.run.simulation.state_hash() != before, is_made);
        is_made
    }

    fn run_for(&mut self, seconds: u64) {
        let (scene, ledger) = (self.run.simulation.scene().clone(), &mut self.ledger);
        self.run.advance_observing(
            self.run.simulation.now() + seconds,
            |Event { what, .. }| {
                let mut book = |item: content::ItemId, count| ledger[item.index()] += count;
                match *what {
                    Happening::Done(id) => {
                        let action = &scene.actions[id];
                        let used = action.takes.iter().chain(&action.eats);
                        used.for_each(|&(item, count)| book(item, -i64::from(count)));
                        action.gives.iter().for_each(|&(item, count)| book(item, count.into()));
                    }
                    Happening::Loss { item, count } => book(item, -i64::from(count)),
                    Happening::Gain { item, count } => book(item, count.into()),
                    _ => {}
                }
            },
        );
        let village = &self.run.simulation;
        assert_eq!(
            goods(village),
            self.ledger,
            "at {}, after {:?}",
            village.now(),
            village.edit_log().last()
        );
        for one in village.villagers() {
            let body = one.body(village.now().0 as f64);
            assert!(
                village.settlement().locate(body.position).is_finite() && body.facing.is_finite()
            );
            assert!(one.levels().all(|(_, level)| (0.0..=1.0).contains(&level)));
            assert!(one.motives().iter().all(|(_, intensity)| intensity.is_finite()));
        }
    }

    /// All that can be read of it is words and numbers.
    fn read(&self) {
        let village = &self.run.simulation;
        let summary = Summary::new(village, &[], Duration::ZERO);
        let mut text = summary.to_json()
            + &summary.to_string()
            + &Survey::new(village).to_html(village, &summary);
        for one in village.villagers() {
            text += &(narrate(village, one) + &self.run.speech(one).unwrap_or_default());
            assert_eq!(village.explain(one.id(), None).is_some(), one.is_alive());
        }
        assert!(!["NaN", ": null", " inf "].iter().any(|word| text.contains(word)), "{text}");
    }
}

#[test]
fn villages_of_none_one_and_two_run() {
    for name in ["village", "paper", "madhhur", "camp"] {
        for population in 0..=2 {
            let scene = scene(name, &[&format!("population={population}")]);
            let mut audit = Audit::of(Simulation::new(scene).unwrap());
            audit.run_for(3 * DAY);
            audit.read();
            assert_eq!(audit.run.simulation.population(), population, "{name}");
        }
    }
}

#[test]
fn with_no_potter_the_stores_run_down_and_people_live_from_hand_to_mouth() {
    let mut audit =
        Audit::of(village(&["population=60", "roles.potter.share=0", "items.pot.lasts_days=2"]));
    audit.run_for(15 * DAY);
    audit.read();
    let (village, comfort) = (&audit.run.simulation, need(&audit.run.simulation, "comfort"));
    assert_eq!(village.population(), 60);
    assert!(village.villagers().all(|one| one.need(comfort).is_absent || one.level(comfort) < 0.1));
}

#[test]
fn with_no_water_all_die_of_thirst_but_those_who_have_milk() {
    let mut audit = Audit::of(village(&[
        "population=30",
        "objects.well.placed=[]",
        "objects.river_steps.placed=[]",
    ]));
    audit.run_for(6 * DAY);
    audit.read();
    let thirst = Happening::Death(need(&audit.run.simulation, "thirst"));
    let village = &audit.run.simulation;
    let milk = village.scene().actions.id("drink_milk").unwrap();
    assert!(village.population() < 15);
    for one in village.villagers() {
        let mut diary = audit.run.chronicle.diary(one.id()).map(|entry| &entry.what);
        assert!(diary.any(|what| match what {
            Happening::Action(step) => one.is_alive() && step.action == milk,
            what => *what == thirst,
        }));
    }
}

/// What each of the panel's sliders asks for at one of its ends.
fn every_slider(village: &Simulation, is_high: bool) -> Vec<Edit> {
    let (scene, end) = (village.scene(), f32::from(is_high));
    let mut edits = Vec::new();
    for need in scene.needs.ids() {
        use NeedChange::*;
        let changes = [Level(end), Drain(end * MAX_DRAIN), Critical(end), Satisfied(end)];
        edits.extend(changes.map(|change| Edit::Need { who: Who::Everyone, need, change }));
    }
    for kind in scene.objects.ids().filter(|&kind| village.stock_share(kind).is_some()) {
        let changes = [StockChange::Level(end), StockChange::Regrowth(end * MAX_STOCK)];
        edits.extend(changes.map(|change| Edit::Stock { kind, change }));
    }
    let (rules, mut breeding) = (&scene.genetics, Breeding::of(&scene.genetics));
    (breeding.mutation_rate, breeding.mutation_strength) = (end, end);
    for (id, gene) in rules.genes.iter() {
        let value = if is_high { gene.high } else { gene.low };
        rules.founders.ids().for_each(|founder| breeding.set_gene(rules, founder, id, value));
    }
    edits.push(Edit::Breed(breeding));
    let (villager, signed) = (VillagerId(0), 2.0 * end - 1.0);
    let mut personality = village.villager(villager).unwrap().personality().clone();
    personality.priorities.fill(end);
    personality.dimensions = Dimensions([signed; _]);
    let relation = Relation { attraction: signed, status: signed };
    edits.push(Edit::Personality { villager, personality });
    edits.push(Edit::Relation { villager, other: VillagerId(1), relation });
    edits
}

#[test]
fn every_slider_can_be_at_either_end_alone_or_with_all_the_rest() {
    let mut morning = village(&["population=20"]);
    morning.advance_to(Tick(9 * HOUR));
    for is_high in [false, true] {
        let mut together = Audit::of(morning.fork());
        for edit in every_slider(&morning, is_high) {
            let mut alone = Audit::of(morning.fork());
            assert!(alone.edit(edit.clone()) && together.edit(edit.clone()), "{edit:?}");
            alone.run_for(DAY);
            together.run_for(60);
        }
        together.run_for(2 * DAY);
        together.read();
    }
}

/// Any kind of edit. Some are refused.
fn any_edit(simulation: &Simulation, random: &mut content::Stream) -> Edit {
    let scene = simulation.scene();
    let (roles, share) =
        (scene.peopled_roles().map(|(id, _)| id).collect::<Vec<_>>(), random.random::<f32>());
    let mut pick = |count: usize| random.random_range(0..count as u32) as usize;
    let (role, one) = (roles[pick(roles.len())], VillagerId::new(pick(simulation.headcount())));
    let kind = scene.objects.id(["field", "flock", "fishing_spot"][pick(3)]).unwrap();
    let other = VillagerId::new(pick(simulation.headcount()));
    match pick(15) {
        14 => Edit::Hold { villager: one, is_held: pick(2) == 0 },
        13 => Edit::Direct {
            villager: one,
            brief: Brief::Action(Id::new(pick(scene.actions.len()))),
            with: (pick(2) == 0).then_some(other),
        },
        12 | 11 => {
            let from = simulation.villager(one).unwrap().body(simulation.now().0 as f64).position;
            Edit::Deed { deed: Id::new(pick(scene.visitor.deeds.len())), villager: one, from }
        }
        10 => Edit::Relation {
            villager: one,
            other,
            relation: Relation { attraction: -share, status: share },
        },
        9 => {
            let ready = &scene.genetics.temperaments.ready_made;
            Edit::Personality {
                villager: one,
                personality: ready[Id::new(pick(ready.len()))].clone(),
            }
        }
        0 => Edit::Stock {
            kind,
            change: [StockChange::Level(share), StockChange::Regrowth(90.0 * share)][pick(2)],
        },
        1 | 2 => {
            Edit::Norm { norm: NormId::new(pick(scene.norms.len())), is_in_force: pick(2) == 0 }
        }
        3 => Edit::Incident(IncidentId::new(pick(scene.incidents.len()))),
        4 => Edit::Arrival { quarter: QuarterId(0), role, count: 1, personality: None },
        5 => Edit::Birth {
            parents: [one, VillagerId::new(pick(simulation.headcount()))],
            number: 0,
            personality: None,
        },
        6 => {
            let mut breeding = Breeding::of(&scene.genetics);
            breeding.set_gene(
                &scene.genetics,
                Id::new(pick(2)),
                Id::new(pick(scene.genetics.genes.len())),
                share,
            );
            Edit::Breed(breeding)
        }
        _ => {
            let make =
                [NeedChange::Level, NeedChange::Drain, NeedChange::Critical, NeedChange::Satisfied]
                    [pick(4)];
            let who = [Who::Everyone, Who::Role(role), Who::Villager(one)][pick(3)];
            Edit::Need { who, need: Id::new(pick(scene.needs.len())), change: make(share) }
        }
    }
}

#[test]
fn a_thousand_random_edits_saves_and_loads_replay_to_the_same_hash() {
    let (ubaid, mut random) = (Installed::new(), Seed(6).stream());
    let (mut audit, path) = (Audit::of(village(&["population=60"])), ubaid.path("visit.ubaid"));
    for turn in 1.. {
        let edit = any_edit(&audit.run.simulation, &mut random);
        audit.edit(edit);
        audit.run_for(0);
        // Straight after an edit, when most is in flight.
        if turn % 10 == 0 {
            files::replace(&path, &|file| audit.run.save(file)).unwrap();
            audit.run = Run::load(&path).unwrap();
            if audit.run.simulation.edit_log().len() >= 1000 {
                break;
            }
        }
        audit.run_for(random.random_range(0..3) * random.random_range(0..HOUR / 6));
    }
    audit.run_for(DAY);
    audit.read();
    assert!(audit.run.simulation.headcount() > 60);
    let replayed = ubaid.succeeds("simulate visit.ubaid --replay --days 1 --json");
    assert!(replayed.contains(&audit.run.simulation.state_hash().to_string()));
}
