//! 10,000 villagers each score 23 motives and pick one. Both sides score by the village's own
//! functions, from levels that a run of it reached, on one thread.

use std::error::Error;
use std::time::Instant;

use bevy::prelude::*;
use big_brain::prelude::*;
use serde_json::{Value, json};
use ubaid::content::{self, HOUR, MotiveCurve};
use ubaid::sim::{Selector, Simulation};

const VILLAGERS: usize = 10_000;
const ROUNDS: usize = 9;

#[derive(Resource)]
struct Round {
    motives: Vec<MotiveCurve>,
    levels: Vec<Vec<f32>>,
    is_scored: bool,
    picks: Vec<Option<usize>>,
}

#[derive(Component)]
struct Number(usize);

/// The scorer of a need, and the action of seeing to it.
#[derive(Clone, Component, Debug, ScorerBuilder)]
struct Lack(usize);

#[derive(Clone, Component, Debug, ActionBuilder)]
struct Pursue(usize);

/// big-brain spreads so many Thinkers over several updates, and scores only in the first.
fn score(
    mut scorers: Query<(&Actor, &Lack, &mut Score)>,
    actors: Query<&Number>,
    mut round: ResMut<Round>,
) {
    if std::mem::replace(&mut round.is_scored, true) {
        return;
    }
    for (actor, &Lack(need), mut score) in &mut scorers {
        let number = actors.get(actor.0).expect("a villager").0;
        score.set_unchecked(round.motives[need].intensity(round.levels[number][need]));
    }
}

fn pursue(
    mut actions: Query<(&Actor, &Pursue, &mut ActionState)>,
    actors: Query<&Number>,
    mut round: ResMut<Round>,
) {
    for (actor, &Pursue(need), mut state) in &mut actions {
        if *state == ActionState::Init {
            round.picks[actors.get(actor.0).expect("a villager").0] = Some(need);
        }
        state.set_if_neq(ActionState::Success);
    }
}

fn ours(round: &Round) -> Vec<Option<usize>> {
    let mut scores = Vec::new();
    let pick = |levels: &Vec<f32>| {
        scores.clear();
        scores.extend(
            round.motives.iter().zip(levels).map(|(motive, &level)| motive.intensity(level)),
        );
        Selector::BuiltIn.pick(&scores)
    };
    round.levels.iter().map(pick).collect()
}

/// Levels of the villagers at one hour after another, until there are enough.
fn levels(village: &mut Simulation) -> Vec<Vec<f32>> {
    let mut all = Vec::new();
    while all.len() < VILLAGERS {
        village.advance_to(village.now() + HOUR / 4);
        all.extend(
            village
                .villagers()
                .map(|one| village.scene().needs.ids().map(|need| one.level(need)).collect()),
        );
    }
    all.truncate(VILLAGERS);
    all
}

fn milliseconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let started = Instant::now();
    let result = work();
    (1e3 * started.elapsed().as_secs_f64(), result)
}

pub fn compare(scene: &content::Scene) -> Result<Value, Box<dyn Error>> {
    let mut village = Simulation::new(scene.clone())?;
    let motives: Vec<_> = scene.needs.iter().map(|(_, need)| need.motive).collect();
    let mut app = App::new();
    app.add_plugins(BigBrainPlugin::new(PreUpdate)).add_systems(
        PreUpdate,
        (score.in_set(BigBrainSet::Scorers), pursue.in_set(BigBrainSet::Actions)),
    );
    for number in 0..VILLAGERS {
        let thinker = (0..motives.len()).fold(Thinker::build().picker(Highest), |thinker, need| {
            thinker.when(Lack(need), Pursue(need))
        });
        app.world_mut().spawn((Number(number), thinker));
    }

    let (mut our_times, mut peer_times) = (Vec::new(), Vec::new());
    // In the first round the Thinkers are built and started, so it does not count.
    for is_first in (0..=ROUNDS).map(|round| round == 0) {
        let round = Round {
            motives: motives.clone(),
            levels: levels(&mut village),
            is_scored: false,
            picks: vec![None; VILLAGERS],
        };
        let (our_time, picks) = milliseconds(|| ours(&round));
        app.insert_resource(round);
        let (peer_time, ()) = milliseconds(|| {
            while app.world().resource::<Round>().picks.contains(&None) {
                app.world_mut().resource_mut::<Round>().is_scored &= !is_first;
                app.update();
            }
        });
        if !is_first {
            assert!(
                app.world().resource::<Round>().picks == picks,
                "the same scores gave other motives"
            );
            our_times.push(our_time);
            peer_times.push(peer_time);
        }
    }
    let [ours, peer] = [our_times, peer_times].map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    });
    Ok(
        json!({ "villagers": VILLAGERS, "motives": motives.len(), "our_milliseconds": ours, "big_brain_milliseconds": peer, "ratio": peer / ours }),
    )
}
