//! Picks a motive with a real big-brain Thinker, in a private world of the older Bevy that it needs.
//!
//! Each thread has one Thinker, which serves one villager at a time. That keeps far below the 500
//! at which big-brain starts to watch the wall clock, and runs would stop being repeatable.

use std::cell::RefCell;

use bevy_015::ecs::component::StorageType;
use bevy_015::prelude::*;
use big_brain::prelude::*;

thread_local! {
    static BRAIN: RefCell<Option<Brain>> = const { RefCell::new(None) };
}

/// A Thinker takes this many updates to be attached and to start.
const WARM_UP: usize = 3;

struct Brain {
    app: App,
    choices: usize,
}

#[derive(Default)]
struct Round {
    scores: Vec<f32>,
    picked: Option<usize>,
}

/// The scorer for the motive at this index, and the action of pursuing it.
#[derive(Clone, Copy, Debug)]
struct Motive(usize);

// Bevy's derives would name the newer Bevy.
impl Resource for Round {}

impl Component for Motive {
    const STORAGE_TYPE: StorageType = StorageType::Table;
}

impl ScorerBuilder for Motive {
    fn build(&self, commands: &mut Commands, scorer: Entity, _actor: Entity) {
        commands.entity(scorer).insert(*self);
    }
}

impl ActionBuilder for Motive {
    fn build(&self, commands: &mut Commands, action: Entity, _actor: Entity) {
        commands.entity(action).insert(*self);
    }
}

fn score(mut scorers: Query<(&Motive, &mut Score)>, round: Res<Round>) {
    for (motive, mut score) in &mut scorers {
        // Intensities go above 1, which `Highest` has no quarrel with.
        score.set_unchecked(round.scores.get(motive.0).copied().unwrap_or(0.0));
    }
}

/// The action succeeds as soon as it is chosen, which leaves the Thinker free for the next round.
fn pursue(mut actions: Query<(&Motive, &mut ActionState)>, mut round: ResMut<Round>) {
    for (motive, mut state) in &mut actions {
        if *state != ActionState::Success {
            round.picked = Some(motive.0);
            *state = ActionState::Success;
        }
    }
}

impl Brain {
    fn new(choices: usize) -> Self {
        let mut app = App::new();
        app.add_plugins(BigBrainPlugin::new(PreUpdate)).init_resource::<Round>().add_systems(
            PreUpdate,
            (score.in_set(BigBrainSet::Scorers), pursue.in_set(BigBrainSet::Actions)),
        );
        let thinker = (0..choices)
            .map(Motive)
            .fold(Thinker::build().picker(Highest), |thinker, motive| thinker.when(motive, motive));
        app.world_mut().spawn(thinker);
        (0..WARM_UP).for_each(|_| app.update());
        Self { app, choices }
    }
}

pub(super) fn pick(scores: &[f32]) -> Option<usize> {
    BRAIN.with_borrow_mut(|brain| {
        brain.take_if(|brain| brain.choices < scores.len());
        let Brain { app, .. } =
            brain.get_or_insert_with(|| Brain::new(scores.len().next_power_of_two()));
        app.insert_resource(Round { scores: scores.to_vec(), picked: None });
        app.update();
        app.world().resource::<Round>().picked
    })
}
