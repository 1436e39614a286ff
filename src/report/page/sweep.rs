//! The report of a sweep: means with intervals, for the figures that the varied values move most.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use maud::{Html, html};

use super::charts::{Chart, Series};
use super::{document, rounded};
use crate::report::sweep::{Estimate, Results, Vary};
use crate::report::{capitalised, spoken};

/// How many charts each varied path gets (that of deaths first, if any died), and how many runs are named.
const CHARTS: usize = 12;
const RUNS_NAMED: usize = 5;
const FAILURES_NAMED: usize = 100;
/// Letters.
const AXIS_ROOM: usize = 40;
/// With more combinations, the table of every figure would be too wide to read.
const MOST_TABULATED: usize = 40;

/// A chart's title and unit, and the name of the column's series in it.
fn describe(column: &str) -> ((String, &'static str), String) {
    let of_role = |measure| {
        column
            .strip_prefix("roles.")?
            .rsplit_once(measure)
            .map(|(role, of)| (spoken(of), spoken(role)))
    };
    let (title, unit, series) = if let Some((need, role)) = of_role(".mean_level.") {
        (format!("Level of {need}"), "mean level (share of full)", role)
    } else if let Some((need, role)) = of_role(".empty_share.") {
        (format!("Time with {need} empty"), "share of the time", role)
    } else if let Some((activity, role)) = of_role(".hours_per_day.") {
        (format!("Time for {activity}"), "hours a day", role)
    } else if let Some((_, role)) = of_role(".deaths") {
        ("Deaths".into(), "people", role)
    } else if let Some(kind) = column.strip_prefix("counts.") {
        (format!("Events: {}", spoken(kind)), "events in a run", "everyone".into())
    } else {
        (
            "Alive at the end".into(),
            "people",
            of_role(".count").map_or("everyone".into(), |(_, role)| role),
        )
    };
    ((title, unit), series)
}

fn with_interval(estimate: Option<Estimate>) -> String {
    estimate.map_or(String::new(), |(mean, half)| format!("{} ± {}", rounded(mean), rounded(half)))
}

/// How far apart the means are, against their intervals and their size.
fn effect(means: &[Option<Estimate>]) -> f64 {
    let all = || means.iter().flatten();
    let Some((low, high)) = all().map(|one| one.0).minmax().into_option() else { return 0.0 };
    let noise = all().map(|one| one.1).fold(0.0, f64::max);
    (high - low) / (noise + 0.05 * high.abs() + 0.005)
}

impl Results<'_> {
    pub fn to_html(&self) -> String {
        let sweep = self.sweep;
        let body = html! {
            p {
                (self.rows.len()) " runs of " (sweep.days) " days, on seeds " (sweep.seeds.first) " to " (sweep.seeds.last)
                ". Ubaid " (env!("CARGO_PKG_VERSION")) "."
                @for change in &sweep.set { " " code { "--set " (change) } }
            }
            @if !sweep.vary.is_empty() {
                p {
                    "Each point is a mean over the seeds, and each bar its 95% confidence interval (Student's t), which one seed alone has not. "
                    "The charts are of the figures that differ most, so some may differ by chance. runs.csv has them all."
                    @if sweep.vary.len() > 1 { " Each path's charts are averaged over the values of the others." }
                }
            }
            @if !self.failures.is_empty() {
                h2 { (self.failures.len()) " runs failed, and are left out" }
                @for (run, cause) in self.failures.iter().take(FAILURES_NAMED) { p { code { (sweep.arguments(*run)) } } pre { (cause) } }
            }
            @if sweep.vary.is_empty() {
                h2 { "By role" }
                p { "Means over the seeds, ± half the 95% confidence interval (Student's t)." }
                .scroll { (self.by_role()) }
            }
            @for (place, vary) in sweep.vary.iter().enumerate() {
                h2 { "By " (vary.path) }
                .charts { (self.charts(place, vary)) }
            }
            h2 { "The strangest runs" }
            p { "Those least like the other seeds of the same values. Put " code { "--day N" } " after a command to open it on that day." }
            (self.strangest())
            @if sweep.combinations() <= MOST_TABULATED {
                h2 { "Every figure" }
                details { summary { "Mean ± half the interval" } .scroll { (self.table()) } }
            }
        };
        document(&format!("A sweep of {}", sweep.scene), body)
    }

    fn charts(&self, place: usize, vary: &Vary) -> Html {
        let groups = (0..self.sweep.combinations())
            .map(|one| self.sweep.choices(one).get(place).copied().unwrap_or(0))
            .collect_vec();
        let mut charts = IndexMap::<_, Vec<Series<_>>>::new();
        for (column, name) in self
            .columns
            .iter()
            .enumerate()
            .filter(|(_, name)| !["days", "deaths"].contains(&&name[..]))
        {
            let (chart, series) = describe(name);
            charts
                .entry(chart)
                .or_default()
                .push((series, self.estimates(column, vary.values.len(), |one| groups[one])));
        }
        let rank = |(title, _): &(String, _), series: &[Series<Option<Estimate>>]| {
            if title == "Deaths"
                && series.iter().flat_map(|one| one.1.iter().flatten()).any(|one| one.0 > 0.0)
            {
                f64::INFINITY
            } else {
                series.iter().map(|one| effect(&one.1)).fold(0.0, f64::max)
            }
        };
        charts.sort_by(|a, one, b, other| rank(b, other).total_cmp(&rank(a, one)));
        // The heading above has it in full.
        let length = vary.path.chars().count();
        let across = if length > AXIS_ROOM {
            format!("…{}", vary.path.chars().skip(length - AXIS_ROOM).join(""))
        } else {
            vary.path.clone()
        };
        html! {
            @for ((title, up), series) in charts.iter().take(CHARTS) {
                (Chart { title: &capitalised(title), across: &across, up }.intervals(&vary.values, series))
            }
        }
    }

    /// Where nothing is varied, there is nothing to chart a figure against.
    fn by_role(&self) -> Html {
        let (mut roles, mut rows) = (IndexSet::new(), IndexMap::<_, IndexMap<_, _>>::new());
        for (column, name) in
            self.columns.iter().enumerate().filter(|(_, name)| name.starts_with("roles."))
        {
            let (figure, role) = describe(name);
            rows.entry(figure)
                .or_default()
                .extend(self.estimates(column, 1, |_| 0)[0].map(|mean| (role.clone(), mean)));
            roles.insert(role);
        }
        html! {
            table.figures {
                tr { th {} th {} @for role in &roles { th { (role) } } }
                @for ((title, unit), means) in &rows {
                    tr {
                        td { (title) } td { (unit) }
                        @for role in &roles { td { (with_interval(means.get(role).copied())) } }
                    }
                }
            }
        }
    }

    /// One figure of a run, beside its mean over the same values.
    fn oddity(&self, run: usize, column: usize) -> String {
        let ((title, unit), series) = describe(&self.columns[column]);
        let own = self.rows.iter().find(|row| row.0 == run).map_or(f64::NAN, |row| row.2[column]);
        let combination = self.sweep.locate(run).0;
        let usual = self.estimates(column, 2, |one| usize::from(one == combination))[1];
        let usual = usual.map_or(f64::NAN, |(mean, _)| mean);
        format!("{title}, {series}: {} against a mean of {} ({unit})", rounded(own), rounded(usual))
    }

    fn strangest(&self) -> Html {
        html! {
            table {
                tr { th { "To open it" } th { "Standard deviations, over all figures" } th { "Most of all in" } }
                @for (run, typical, column) in self.strangeness().into_iter().take(RUNS_NAMED) {
                    tr { td { code { "ubaid " (self.sweep.arguments(run)) } } td { (rounded(typical)) } td { (self.oddity(run, column)) } }
                }
            }
        }
    }

    fn table(&self) -> Html {
        let count = self.sweep.combinations();
        html! {
            table.figures {
                tr {
                    th { (self.sweep.vary.iter().map(|vary| &vary.path).join(", ")) }
                    @for combination in 0..count { th { (self.sweep.varied(combination).iter().map(|change| &change.value).join(", ")) } }
                }
                @for (column, name) in self.columns.iter().enumerate() {
                    tr {
                        td { (name) }
                        @for estimate in self.estimates(column, count, |one| one) {
                            td { (with_interval(estimate)) }
                        }
                    }
                }
            }
        }
    }
}
