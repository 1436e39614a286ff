//! Lines, stacked bars and intervals, each with a title, units on both axes and a legend.

use maud::{Html, html};

use super::{colour, figure, points, rounded};

/// The picture's size, and the left, top, right and bottom of the plot within it.
const SIZE: (f64, f64) = (380.0, 230.0);
const PLOT: [f64; 4] = [66.0, 10.0, 370.0, 192.0];

pub struct Chart<'a> {
    pub title: &'a str,
    /// What each axis measures, with its unit.
    pub across: &'a str,
    pub up: &'a str,
}

pub type Series<T> = (String, Vec<T>);

#[derive(Clone, Copy)]
struct Axis {
    low: f64,
    high: f64,
    from: f64,
    to: f64,
}

impl Axis {
    fn across(low: f64, high: f64) -> Self {
        Self { low, high: high.max(low + 1e-9), from: PLOT[0], to: PLOT[2] }
    }

    /// From a round number below all the values to one above them.
    fn up(values: impl Iterator<Item = f64> + Clone) -> Self {
        let (low, high) =
            (values.clone().fold(f64::MAX, f64::min), values.fold(f64::MIN, f64::max));
        let (low, high) = if high - low > 1e-9 {
            (low, high)
        } else {
            (low.clamp(-1e9, 0.0), high.max(0.0) + 1.0)
        };
        let step = Self::across(low, high).step();
        Self {
            low: (low / step).floor() * step,
            high: (high / step - 1e-6).ceil() * step,
            from: PLOT[3],
            to: PLOT[1],
        }
    }

    fn step(self) -> f64 {
        let rough = (self.high - self.low) / 6.0;
        let power = libm::pow(10.0, rough.log10().floor());
        [1.0, 2.0, 5.0].into_iter().find(|times| times * power >= rough).unwrap_or(10.0) * power
    }

    fn ticks(self) -> Vec<(f64, String)> {
        let step = self.step();
        let numbers =
            (self.low / step - 1e-6).ceil() as i64..=(self.high / step + 1e-6).floor() as i64;
        let decimals = (-step.log10().floor()).max(0.0) as usize;
        numbers
            .map(|number| number as f64 * step)
            .map(|value| (value, format!("{value:.decimals$}")))
            .collect()
    }

    fn place(self, value: f64) -> f64 {
        self.from + (self.to - self.from) * (value - self.low) / (self.high - self.low)
    }
}

impl Chart<'_> {
    fn draw<T>(
        &self,
        (x, y): (Axis, Axis),
        ticks: &[(f64, String)],
        marks: Html,
        series: &[Series<T>],
    ) -> Html {
        let picture = html! {
            svg viewBox=(format!("0 0 {} {}", SIZE.0, SIZE.1)) role="img" aria-label=(self.title) {
                @for (value, label) in y.ticks() {
                    polyline.rule points=(points([(PLOT[0], y.place(value)), (PLOT[2], y.place(value))])) {}
                    text x=(PLOT[0] - 5.0) y=(rounded(y.place(value) + 4.0)) text-anchor="end" { (label) }
                }
                @for (value, label) in ticks {
                    text x=(rounded(x.place(*value))) y=(PLOT[3] + 15.0) text-anchor="middle" { (label) }
                }
                text x=(PLOT[0].midpoint(PLOT[2])) y=(SIZE.1 - 5.0) text-anchor="middle" { (self.across) }
                text transform=(format!("translate(11 {}) rotate(-90)", PLOT[1].midpoint(PLOT[3]))) text-anchor="middle" { (self.up) }
                (marks)
            }
        };
        let legend: Vec<_> = series
            .iter()
            .enumerate()
            .map(|(rank, (name, _))| (colour(rank), name.clone()))
            .collect();
        figure(self.title, picture, &legend)
    }

    /// Each series has a value for each of `times`, or NaN. The axis reaches from 0 to at least `least`.
    pub fn lines(&self, times: &[f64], series: &[Series<f64>], least: f64) -> Html {
        let x = Axis::across(
            times.first().copied().unwrap_or(0.0),
            times.last().copied().unwrap_or(1.0),
        );
        let y = Axis::up(series.iter().flat_map(|one| &one.1).copied().chain([0.0, least]));
        let marks = html! {
            @for (rank, (name, values)) in series.iter().enumerate() {
                @let line = times.iter().zip(values).filter(|(_, value)| !value.is_nan()).map(|(&time, &value)| (x.place(time), y.place(value)));
                polyline points=(points(line)) fill="none" stroke=(colour(rank)) stroke-width="1.5" { title { (name) } }
            }
        };
        self.draw((x, y), &if times.len() > 1 { x.ticks() } else { Vec::new() }, marks, series)
    }

    /// A bar for each hour, of percentages.
    pub fn hours(&self, series: &[Series<f64>]) -> Html {
        let (x, y) = (Axis::across(0.0, 24.0), Axis::up([0.0, 100.0].into_iter()));
        let marks = html! {
            @for (rank, (name, shares)) in series.iter().enumerate() {
                g fill=(colour(rank)) {
                    title { (name) }
                    @for (hour, share) in shares.iter().enumerate().filter(|(_, share)| **share > 0.05) {
                        @let below: f64 = series[..rank].iter().map(|lower| lower.1[hour]).sum();
                        @let (left, right) = (x.place(hour as f64 + 0.03), x.place(hour as f64 + 0.97));
                        @let (foot, head) = (y.place(below), y.place(below + share));
                        polygon points=(points([(left, foot), (right, foot), (right, head), (left, head)])) {}
                    }
                }
            }
        };
        let ticks: Vec<_> =
            (0..=24).step_by(3).map(|hour| (hour.into(), hour.to_string())).collect();
        self.draw((x, y), &ticks, marks, series)
    }

    /// For each of `labels`, a mean with the half width of its interval. Labels are evenly spaced.
    /// No figure can be negative, so an interval is cut off at 0.
    pub fn intervals(&self, labels: &[String], series: &[Series<Option<(f64, f64)>>]) -> Html {
        let x = Axis::across(-0.5, labels.len() as f64 - 0.5);
        let ends = series
            .iter()
            .flat_map(|one| one.1.iter().flatten())
            .flat_map(|(mean, half)| [(mean - half).max(0.0), mean + half]);
        let y = Axis::up(ends);
        let marks = html! {
            @for (rank, (name, means)) in series.iter().enumerate() {
                @let aside = 0.3 * ((rank as f64 + 0.5) / series.len() as f64 - 0.5);
                @let placed: Vec<_> = (0..).zip(means).filter_map(|(index, mean)| Some((x.place(f64::from(index) + aside), (*mean)?))).collect();
                g stroke=(colour(rank)) fill=(colour(rank)) {
                    polyline points=(points(placed.iter().map(|&(at, (mean, _))| (at, y.place(mean))))) fill="none" opacity="0.45" {}
                    @for (at, (mean, half)) in placed {
                        polyline points=(points([(at, y.place((mean - half).max(0.0))), (at, y.place(mean + half))])) stroke-width="2" {}
                        circle cx=(rounded(at)) cy=(rounded(y.place(mean))) r="2.5" { title { (name) ": " (rounded(mean)) " ± " (rounded(half)) } }
                    }
                }
            }
        };
        // As many as fit, each cut to its room.
        let shown = labels.iter().enumerate().step_by(labels.len().div_ceil(10).max(1));
        let room = 54 / shown.len().max(1);
        let cut = |label: &str| {
            if label.chars().count() > room {
                label.chars().take(room - 1).chain(['…']).collect()
            } else {
                label.to_owned()
            }
        };
        let ticks: Vec<_> = shown.map(|(index, label)| (index as f64, cut(label))).collect();
        self.draw((x, y), &ticks, marks, series)
    }
}
