//! What a run's report is drawn from, gathered as it goes in memory that does not grow with its length.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::narration::{name_of, recount_with};
use crate::content::{DAY, HOUR, ItemId, RoleId, Scene, Tick};
use crate::settlement::{ObjectId, Settlement};
use crate::sim::{Event, Happening, Simulation, Tally, VillagerId};

/// The most points on a line. Past it, neighbours are averaged.
const MOST_POINTS: usize = 96;
/// How many of each sort of notable event are told.
pub(super) const MOST_TOLD: usize = 8;

pub struct Survey {
    scene: Arc<Scene>,
    site: Arc<Settlement>,
    pub(super) start: Tick,
    /// The tally at the last sample.
    last: (Tick, Tally),
    /// For each role, activity and hour of the day, the seconds spent.
    pub(super) hours: Vec<Vec<[u64; 24]>>,
    /// Each is the sum of `stride` samples, but for the last.
    pub(super) points: Vec<Point>,
    stride: u32,
    /// Walks between two objects of the first quarter, and where each villager last was.
    pub(super) trips: BTreeMap<(ObjectId, ObjectId), u32>,
    places: Vec<Option<ObjectId>>,
    pub(super) flows: BTreeMap<(RoleId, RoleId, ItemId), u64>,
    /// By heading: how many there were, and the first few in words.
    pub(super) notable: BTreeMap<(u8, String), (u64, Vec<String>)>,
    /// What has still to be looked up, each with the partner in its action.
    pending: Vec<(Event, Option<VillagerId>)>,
    asked: Vec<Option<VillagerId>>,
}

/// Sums over some samples.
pub(super) struct Point {
    pub samples: f64,
    pub days: f64,
    /// For each role, the seconds lived and then each need's level integrated over them.
    pub lived: Vec<(f64, Vec<f64>)>,
    /// For each item, and for each kind of object as a share of its capacity.
    pub goods: Vec<f64>,
    pub stocks: Vec<f64>,
}

impl Point {
    fn absorb(&mut self, other: &Self) {
        let add = |sums: &mut [f64], more: &[f64]| {
            sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more)
        };
        (self.samples, self.days) = (self.samples + other.samples, self.days + other.days);
        for (own, more) in self.lived.iter_mut().zip(&other.lived) {
            own.0 += more.0;
            add(&mut own.1, &more.1);
        }
        add(&mut self.goods, &other.goods);
        add(&mut self.stocks, &other.stocks);
    }
}

/// The slot of a list that grows as villagers come.
fn slot<T: Clone>(list: &mut Vec<Option<T>>, id: VillagerId) -> &mut Option<T> {
    list.resize(list.len().max(id.index() + 1), None);
    &mut list[id.index()]
}

impl Survey {
    pub fn new(simulation: &Simulation) -> Self {
        let tally = simulation.tally();
        Self {
            scene: simulation.scene().clone(),
            site: simulation.settlement().clone(),
            start: simulation.now(),
            hours: vec![vec![[0; 24]; tally.activities.len()]; tally.roles.len()],
            last: (simulation.now(), tally),
            points: Vec::new(),
            stride: 1,
            trips: BTreeMap::new(),
            places: Vec::new(),
            flows: BTreeMap::new(),
            notable: BTreeMap::new(),
            pending: Vec::new(),
            asked: Vec::new(),
        }
    }

    /// It starts again after a reload, as what it has counted may no longer exist.
    pub fn follow(&mut self, simulation: &Simulation) {
        if !Arc::ptr_eq(&self.site, simulation.settlement()) {
            *self = Self::new(simulation);
        }
    }

    pub fn add(&mut self, event: &Event) {
        match event.what {
            Happening::Request { partner, .. } => {
                *slot(&mut self.asked, event.villager) = Some(partner)
            }
            Happening::Action(step) => {
                let from = slot(&mut self.places, event.villager).replace(step.object);
                if let Some(from) = from.filter(|&from| {
                    from != step.object && self.site.quarters[0].objects.contains(&from.index())
                }) {
                    *self
                        .trips
                        .entry((from.min(step.object), from.max(step.object)))
                        .or_default() += 1;
                }
                let partner = slot(&mut self.asked, event.villager).take();
                let action = &self.scene.actions[step.action];
                // Where both do the same, it counts once, for the host.
                if action.is_notable && (action.with.is_none() || partner.is_some()) {
                    self.pending.push((event.clone(), partner.filter(|_| action.with.is_some())));
                }
            }
            Happening::Trade { .. }
            | Happening::Death(_)
            | Happening::Violation { .. }
            | Happening::Sanction { .. } => self.pending.push((event.clone(), None)),
            Happening::Game { .. } | Happening::Moved { .. } | Happening::Arrival => {
                self.pending.push((event.clone(), None))
            }
            _ => {}
        }
    }

    /// Looks up the people in what has been added.
    pub fn catch_up(&mut self, simulation: &Simulation) {
        let scene = simulation.scene();
        for (Event { time, villager, role, what }, partner) in self.pending.drain(..) {
            let heading = match what {
                Happening::Trade { item, count, partner } => {
                    let to = simulation.villager(partner).map_or(role, |other| other.role());
                    *self.flows.entry((role, to, item)).or_default() += u64::from(count);
                    continue;
                }
                Happening::Death(need) => (0, format!("died of {}", scene.needs.name(need))),
                Happening::Violation { norm, .. } => {
                    (1, format!("broke the norm of {}", scene.norms.name(norm)))
                }
                Happening::Action(step) => {
                    (3, format!("went to {}", scene.actions[step.action].label))
                }
                _ => (2, what.kind().into()),
            };
            let (count, told) = self.notable.entry(heading).or_default();
            *count += 1;
            if told.len() < MOST_TOLD {
                let words = recount_with(simulation, &what, partner).unwrap_or_default();
                told.push(format!(
                    "{time}: {} (villager {}) {words}",
                    name_of(simulation, villager),
                    villager.0
                ));
            }
        }
    }

    /// It must be called on every hour.
    pub fn sample(&mut self, simulation: &Simulation) {
        let (now, scene) = (simulation.now(), simulation.scene());
        if now == self.last.0 {
            return;
        }
        let (then, before) = std::mem::replace(&mut self.last, (now, simulation.tally()));
        let mut lived = Vec::new();
        for ((hours, sums), earlier) in
            self.hours.iter_mut().zip(&self.last.1.roles).zip(&before.roles)
        {
            let spent = || sums.seconds.iter().zip(&earlier.seconds).map(|(now, then)| now - then);
            hours
                .iter_mut()
                .zip(spent())
                .for_each(|(hours, seconds)| hours[(then.0 % DAY / HOUR) as usize] += seconds);
            let levels =
                sums.level_seconds.iter().zip(&earlier.level_seconds).map(|(now, then)| now - then);
            lived.push((spent().sum::<u64>() as f64, levels.collect()));
        }
        let point = Point {
            samples: 1.0,
            days: then.0.midpoint(now.0) as f64 / DAY as f64,
            lived,
            goods: simulation.goods().into_iter().map(|count| count as f64).collect(),
            stocks: scene
                .objects
                .ids()
                .map(|kind| simulation.stock_share(kind).unwrap_or(0.0).into())
                .collect(),
        };
        if let Some(last) = self.points.last_mut().filter(|last| last.samples < self.stride.into())
        {
            return last.absorb(&point);
        }
        if self.points.len() == MOST_POINTS {
            self.coarsen();
        }
        self.points.push(point);
    }

    /// To 2, 6 and 24 hours and then ever more days, so that a day's rhythm makes no false waves.
    fn coarsen(&mut self) {
        let factor = match self.stride {
            2 => 3,
            6 => 4,
            _ => 2,
        };
        self.stride *= factor;
        for (index, point) in (0..).zip(std::mem::take(&mut self.points)) {
            match self.points.last_mut().filter(|_| index % factor != 0) {
                Some(last) => last.absorb(&point),
                None => self.points.push(point),
            }
        }
    }
}
