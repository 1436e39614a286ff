//! The figures of a sweep's runs, as one table, and their means over seeds.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use super::Sweep;
use crate::report::Summary;
use crate::report::logs::as_text;

/// What is kept of one run.
#[derive(Serialize, Deserialize)]
pub struct Outcome {
    state_hash: String,
    /// By their path in the summary, and as text, so that no reading changes a last digit.
    figures: IndexMap<String, String>,
}

impl Outcome {
    pub(super) fn of(summary: &Summary) -> Self {
        let mut figures = IndexMap::new();
        let mut add = |name: String, value: &dyn ToString| figures.insert(name, value.to_string());
        add("days".into(), &summary.days);
        add("population".into(), &summary.population);
        add("deaths".into(), &summary.deaths);
        for (kind, count) in &summary.counts {
            add(format!("counts.{kind}"), count);
        }
        for (name, role) in &summary.roles {
            add(format!("roles.{name}.count"), &role.count);
            add(format!("roles.{name}.deaths"), &role.deaths);
            for (measure, values) in [
                ("hours_per_day", &role.hours_per_day),
                ("mean_level", &role.mean_level),
                ("empty_share", &role.empty_share),
            ] {
                for (of, &value) in values {
                    add(format!("roles.{name}.{measure}.{of}"), &(value as f32));
                }
            }
        }
        Self { state_hash: summary.state_hash.clone(), figures }
    }
}

pub struct Results<'a> {
    pub sweep: &'a Sweep,
    /// The figures that any run has.
    pub columns: IndexSet<String>,
    /// In order: each run's number, its hash, and a figure for each column; NaN where it has none.
    pub rows: Vec<(usize, String, Vec<f64>)>,
    /// Each with its cause.
    pub failures: Vec<(usize, String)>,
}

/// A mean, and half the width of its 95% confidence interval.
pub type Estimate = (f64, f64);

/// Student's t for a two-sided 95% interval; by a Cornish-Fisher expansion, within 0.2%, past the table.
fn student(freedom: usize) -> f64 {
    const Z: f64 = 1.959_964;
    let (n, [z3, z5, z7]) = (freedom as f64, [3, 5, 7].map(|power| Z.powi(power)));
    let expansion = Z
        + (z3 + Z) / (4.0 * n)
        + (5.0 * z5 + 16.0 * z3 + 3.0 * Z) / (96.0 * n * n)
        + (3.0 * z7 + 19.0 * z5 + 17.0 * z3 - 15.0 * Z) / (384.0 * n * n * n);
    [0.0, 12.706, 4.303, 3.182, 2.776].get(freedom).copied().unwrap_or(expansion)
}

/// With the standard deviation of the sample; `None` if it is empty.
fn mean_of(values: &[f64]) -> Option<(f64, f64)> {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    Some((mean, (squares / values.len().checked_sub(1)?.max(1) as f64).sqrt()))
}

impl<'a> Results<'a> {
    pub fn new(
        sweep: &'a Sweep,
        outcomes: impl Iterator<Item = (usize, Outcome)>,
        failures: Vec<(usize, String)>,
    ) -> Self {
        let (mut columns, mut rows) = (IndexSet::new(), Vec::new());
        for (run, Outcome { state_hash, figures }) in outcomes {
            let mut row = Vec::new();
            for (name, value) in figures {
                let (column, _) = columns.insert_full(name);
                row.resize(row.len().max(column + 1), f64::NAN);
                row[column] = value.parse().unwrap_or(f64::NAN);
            }
            rows.push((run, state_hash, row));
        }
        rows.iter_mut().for_each(|row| row.2.resize(columns.len(), f64::NAN));
        Self { sweep, columns, rows, failures }
    }

    /// For each of `groups`, over the seeds. `group_of` sorts the combinations, and where several
    /// are in one group, each seed counts once, with its mean over them.
    pub fn estimates(
        &self,
        column: usize,
        groups: usize,
        group_of: impl Fn(usize) -> usize,
    ) -> Vec<Option<Estimate>> {
        let mut samples = vec![BTreeMap::<u64, (f64, f64)>::new(); groups];
        for (run, _, row) in self.rows.iter().filter(|row| !row.2[column].is_nan()) {
            let (combination, seed) = self.sweep.locate(*run);
            let (sum, count) = samples[group_of(combination)].entry(seed).or_default();
            (*sum, *count) = (*sum + row[column], *count + 1.0);
        }
        let estimate = |by_seed: &BTreeMap<_, (f64, f64)>| {
            let values: Vec<_> = by_seed.values().map(|(sum, count)| sum / count).collect();
            let (mean, deviation) = mean_of(&values)?;
            Some((mean, student(values.len() - 1) * deviation / (values.len() as f64).sqrt()))
        };
        samples.iter().map(estimate).collect()
    }

    /// For each run, the figure in which it is farthest from the other seeds of its combination, and
    /// by how many standard deviations it is unlike them over all figures. The strangest come first.
    pub fn strangeness(&self) -> Vec<(usize, f64, usize)> {
        let mut scored = Vec::new();
        for peers in self
            .rows
            .chunk_by(|a, b| self.sweep.locate(a.0).0 == self.sweep.locate(b.0).0)
            .filter(|peers| peers.len() > 2)
        {
            let spread = |column| {
                Some((column, mean_of(&peers.iter().map(|row| row.2[column]).collect::<Vec<_>>())?))
            };
            let spreads: Vec<_> = (0..self.columns.len())
                .filter_map(spread)
                .filter(|(_, (_, deviation))| *deviation > 1e-9)
                .collect();
            for (run, _, row) in peers {
                let squares = spreads
                    .iter()
                    .map(|&(column, (mean, deviation))| ((row[column] - mean) / deviation).powi(2));
                let typical = (squares.sum::<f64>() / spreads.len() as f64).sqrt();
                // A figure that hardly varies is many deviations out by a difference of no account.
                let telling = spreads.iter().map(|&(column, (mean, deviation))| {
                    ((row[column] - mean).abs() / (deviation + 0.05 * mean.abs() + 0.01), column)
                });
                let most = telling.max_by(|a, b| a.0.total_cmp(&b.0));
                scored.extend(most.map(|(_, column)| (*run, typical, column)));
            }
        }
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        scored
    }

    pub fn to_csv(&self) -> Vec<u8> {
        let paths: Vec<_> = self.sweep.vary.iter().map(|vary| &vary.path[..]).collect();
        let figures = self.columns.iter().map(|name| {
            if paths.contains(&&name[..]) { format!("{name}_at_end") } else { name.clone() }
        });
        let leading = ["seed"]
            .into_iter()
            .chain(paths.iter().copied())
            .chain(["state_hash"])
            .map(String::from);
        let header = leading
            .chain(figures)
            .chain(["arguments".into()])
            .map(|name| as_text(&name).into_owned())
            .collect();
        let rows = self.rows.iter().map(|(run, hash, row)| {
            let (combination, seed) = self.sweep.locate(*run);
            let values =
                self.sweep.varied(combination).into_iter().map(|change| {
                    match ron::from_str::<String>(&change.value) {
                        Ok(text) => as_text(&text).into_owned(),
                        Err(_) => change.value,
                    }
                });
            let figures = row
                .iter()
                .map(|figure| if figure.is_nan() { String::new() } else { figure.to_string() });
            let arguments = as_text(&self.sweep.arguments(*run)).into_owned();
            [seed.to_string()]
                .into_iter()
                .chain(values)
                .chain([hash.clone()])
                .chain(figures)
                .chain([arguments])
                .collect()
        });
        let mut writer = csv::Writer::from_writer(Vec::new());
        for record in [header].into_iter().chain::<_>(rows) {
            writer.write_record::<Vec<String>, _>(record).expect("rows are of one length");
        }
        writer.into_inner().expect("memory takes any bytes")
    }
}
