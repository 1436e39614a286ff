//! The figures of one run, as JSON or as tables.

use std::fmt;
use std::time::Duration;

use comfy_table::{CellAlignment, Table, presets};
use indexmap::IndexMap;
use serde::Serialize;

use crate::content::{DAY, HOUR, Override};
use crate::sim::{Happening, Simulation};

#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    pub version: &'static str,
    pub scene: String,
    pub seed: u64,
    /// Since day 1, 00:00; every figure covers all of them.
    pub days: serde_json::Number,
    /// Each `--set`, as `PATH=VALUE`.
    pub overrides: Vec<String>,
    pub state_hash: String,
    /// Alive at the end.
    pub population: usize,
    pub deaths: usize,
    /// Events by kind.
    pub counts: IndexMap<&'static str, u64>,
    pub roles: IndexMap<String, RoleSummary>,
    pub wall_seconds: f64,
}

/// Means over the time that the role's people lived. The maps are empty if they lived none.
#[derive(Clone, Debug, Serialize)]
pub struct RoleSummary {
    /// Alive at the end.
    pub count: usize,
    pub deaths: usize,
    pub hours_per_day: IndexMap<String, f64>,
    pub mean_level: IndexMap<String, f64>,
    /// The share of time at level 0.
    pub empty_share: IndexMap<String, f64>,
}

impl Summary {
    pub fn new(simulation: &Simulation, overrides: &[Override], wall_time: Duration) -> Self {
        let (scene, tally) = (simulation.scene(), simulation.tally());
        let mut heads = vec![(0, 0); scene.roles.len()];
        for villager in simulation.villagers() {
            let (living, dead) = &mut heads[villager.role().index()];
            *if villager.is_alive() { living } else { dead } += 1;
        }
        let roles = scene.peopled_roles().map(|(id, _)| {
            let (name, sums, (count, deaths)) =
                (scene.roles.name(id), &tally.roles[id.index()], heads[id.index()]);
            let lived = sums.seconds.iter().sum::<u64>() as f64;
            let means = |names: &mut dyn Iterator<Item = &str>, sums: &[f64]| {
                names
                    .zip(sums)
                    .filter(|_| lived > 0.0)
                    .map(|(name, sum)| (name.to_owned(), sum / lived))
                    .collect()
            };
            let hours: Vec<_> =
                sums.seconds.iter().map(|&seconds| (seconds * (DAY / HOUR)) as f64).collect();
            let role = RoleSummary {
                count,
                deaths,
                hours_per_day: means(&mut tally.activities.iter().map(String::as_str), &hours),
                mean_level: means(&mut scene.needs.names(), &sums.level_seconds),
                empty_share: means(&mut scene.needs.names(), &sums.empty_seconds),
            };
            (name.to_owned(), role)
        });
        let seconds = simulation.now().0;
        let fraction = serde_json::Number::from_f64(seconds as f64 / DAY as f64)
            .filter(|_| !seconds.is_multiple_of(DAY));
        Self {
            version: env!("CARGO_PKG_VERSION"),
            scene: scene.name.clone(),
            seed: scene.seed.0,
            days: fraction.unwrap_or((seconds / DAY).into()),
            overrides: overrides.iter().map(Override::to_string).collect(),
            state_hash: simulation.state_hash().to_string(),
            population: heads.iter().map(|(living, _)| living).sum(),
            deaths: heads.iter().map(|(_, dead)| dead).sum(),
            counts: Happening::KINDS.into_iter().zip(tally.events).collect(),
            roles: roles.collect(),
            wall_seconds: wall_time.as_secs_f64(),
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a summary is plain data")
    }

    fn add_section(
        &self,
        table: &mut Table,
        title: &str,
        figures: fn(&RoleSummary) -> &IndexMap<String, f64>,
        show: fn(f64) -> String,
    ) {
        let Some(any) = self.roles.values().map(figures).find(|figures| !figures.is_empty()) else {
            return;
        };
        table.add_row([title]);
        for name in any.keys() {
            let cells = self
                .roles
                .values()
                .map(|role| figures(role).get(name).copied().map_or("-".into(), show));
            table.add_row([format!("  {name}")].into_iter().chain(cells));
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let days = self.days.as_f64().unwrap_or_default();
        let (plural, days) = (if days == 1.0 { "" } else { "s" }, (days * 100.0).round() / 100.0);
        writeln!(
            f,
            "{}, seed {}, after {days} day{plural}: {} alive, {} dead",
            self.scene, self.seed, self.population, self.deaths
        )?;

        let mut table = Table::new();
        table
            .load_style(presets::NOTHING)
            .set_header([""].into_iter().chain(self.roles.keys().map(String::as_str)));
        table.add_row(
            ["Alive".to_owned()]
                .into_iter()
                .chain(self.roles.values().map(|role| role.count.to_string())),
        );
        self.add_section(
            &mut table,
            "Hours a day",
            |role| &role.hours_per_day,
            |hours| format!("{hours:.1}"),
        );
        self.add_section(
            &mut table,
            "Mean level",
            |role| &role.mean_level,
            |level| format!("{level:.2}"),
        );
        self.add_section(
            &mut table,
            "Time empty",
            |role| &role.empty_share,
            |share| format!("{:.1}%", 100.0 * share),
        );
        table
            .column_iter_mut()
            .skip(1)
            .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
        writeln!(f, "\n{}\n", table.trim_fmt())?;

        let counts: Vec<_> = self
            .counts
            .iter()
            .filter(|&(_, &count)| count > 0)
            .map(|(kind, count)| format!("{count} {kind}"))
            .collect();
        writeln!(
            f,
            "Events: {}",
            if counts.is_empty() { "none".into() } else { counts.join(", ") }
        )?;
        write!(f, "State hash {}, simulated in {:.3} s", self.state_hash, self.wall_seconds)
    }
}
