//! Draws the plots in `docs/plots`, after figures 3 to 7 of the PECS paper:
//! `cargo run --release --example plots`.

use std::error::Error;
use std::fmt::Write;

use ubaid::content::{Fading, Flow, MotiveCurve};
use ubaid::sim::Selector;

const COLOURS: [&str; 5] = ["#b5482a", "#2d6a9f", "#4f7d32", "#8a5ba6", "#333333"];
/// The plotting area's left, top, width and height, in pixels.
const AREA: [f32; 4] = [52.0, 34.0, 430.0, 220.0];

struct Plot {
    file: &'static str,
    title: &'static str,
    x_label: &'static str,
    x_end: f32,
    y_label: &'static str,
    /// Each with its values at even steps from 0 to the end.
    lines: Vec<(String, Vec<f32>)>,
}

fn line(name: &str, end: f32, value: impl Fn(f32) -> f32) -> (String, Vec<f32>) {
    (name.to_owned(), (0..=300).map(|step| value(end * step as f32 / 300.0)).collect())
}

impl Plot {
    fn save(&self) -> Result<(), Box<dyn Error>> {
        let [left, top, width, height] = AREA;
        let bottom = top + height;
        let highest = self
            .lines
            .iter()
            .flat_map(|(_, values)| values)
            .fold(1.0, |highest: f32, &value| highest.max(value))
            .ceil();
        let mut svg = String::from(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="680" height="300" font-family="sans-serif" font-size="12">"#,
        );
        writeln!(
            svg,
            r#"<rect width="680" height="300" fill="white"/><text x="{left}" y="20" font-size="14">{}</text>"#,
            self.title
        )?;
        for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
            let (x, y) = (left + share * width, bottom - share * height);
            writeln!(
                svg,
                r#"<path d="M{left} {y}h{width}M{x} {top}v{height}" stroke="gainsboro"/>"#
            )?;
            writeln!(
                svg,
                r#"<text x="{}" y="{}" text-anchor="end">{}</text>"#,
                left - 5.0,
                y + 4.0,
                share * highest
            )?;
            writeln!(
                svg,
                r#"<text x="{x}" y="{}" text-anchor="middle">{}</text>"#,
                bottom + 15.0,
                share * self.x_end
            )?;
        }
        writeln!(
            svg,
            r#"<text x="{}" y="290" text-anchor="middle">{}</text>"#,
            left + width / 2.0,
            self.x_label
        )?;
        writeln!(
            svg,
            r#"<text transform="translate(14 {}) rotate(-90)" text-anchor="middle">{}</text>"#,
            top + height / 2.0,
            self.y_label
        )?;
        for (index, ((name, values), colour)) in self.lines.iter().zip(COLOURS).enumerate() {
            let point = |(step, value): (usize, &f32)| {
                format!(
                    "{:.1},{:.1}",
                    left + width * step as f32 / (values.len() - 1) as f32,
                    bottom - height * value / highest
                )
            };
            let points: Vec<_> = values.iter().enumerate().map(point).collect();
            writeln!(
                svg,
                r#"<polyline points="{}" fill="none" stroke="{colour}" stroke-width="2"/>"#,
                points.join(" ")
            )?;
            writeln!(
                svg,
                r#"<g transform="translate({} {})"><path d="M0 -4h16" stroke="{colour}" stroke-width="3"/><text x="21">{name}</text></g>"#,
                left + width + 12.0,
                top + 12.0 + 18.0 * index as f32
            )?;
        }
        Ok(std::fs::write(
            format!("{}/docs/plots/{}.svg", env!("CARGO_MANIFEST_DIR"), self.file),
            svg + "</svg>\n",
        )?)
    }
}

/// One motive of each kind over eight hours, with none of them served, and the one that is picked.
fn competing_motives() -> Vec<(String, Vec<f32>)> {
    let hunger = MotiveCurve::Logistic { max: 1.0, steepness: 12.0, midpoint: 0.5 };
    let (will, company) =
        (MotiveCurve::Will { max: 0.5, increase: 0.3 }, MotiveCurve::Logarithmic { gain: 1.0 });
    let (fear, felt) = (Fading { max: 1.0, decay: 40.0 }, MotiveCurve::Proportional { gain: 1.0 });
    let motives = [
        line("hunger (drive)", 8.0, |hour| {
            hunger.intensity(Flow::Steady.after(0.8, -1.2, hour / 24.0))
        }),
        line("fear (emotion)", 8.0, |hour| {
            if hour < 1.5 {
                0.0
            } else {
                felt.intensity(1.0 - fear.after(0.9, (hour - 1.5) / 24.0))
            }
        }),
        line("to learn (will)", 8.0, |hour| {
            will.intensity(Flow::Logistic.after(0.1, 9.0, hour / 24.0))
        }),
        line("company (social desire)", 8.0, |hour| {
            company.intensity(Flow::Logistic.after(0.9, -14.0, hour / 24.0))
        }),
    ];
    let strongest = (0..motives[0].1.len()).map(|step| {
        let scores = motives.each_ref().map(|(_, values)| values[step]);
        Selector::BuiltIn.pick(&scores).map_or(0.0, |index| scores[index] + 0.02)
    });
    let strongest = ("the strongest, just above".to_owned(), strongest.collect());
    motives.into_iter().chain([strongest]).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let fear = |name, max, decay| {
        let fading = Fading { max, decay };
        line(name, 120.0, |minutes| {
            if minutes < 20.0 {
                0.0
            } else {
                fading.after(fading.stirred(0.0, 0.9), (minutes - 20.0) / 1440.0)
            }
        })
    };
    let logistic =
        |name, start, rate, days| line(name, days, |day| Flow::Logistic.after(start, rate, day));
    let hunger = |name, curve: MotiveCurve| {
        line(name, 1.0, |energy| if energy > 0.75 { 0.0 } else { curve.intensity(energy) })
    };
    let plot = |file, title, x_label, end, y_label, lines| Plot {
        file,
        title,
        x_label,
        x_end: end,
        y_label,
        lines,
    };
    let plots = [
        plot(
            "fear",
            "Fear jumps, then fades (equations 7, 8)",
            "minutes",
            120.0,
            "fear",
            vec![fear("anxious", 1.0, 42.0), fear("composed", 0.6, 98.0)],
        ),
        plot(
            "learning",
            "Learning (equations 9, 10)",
            "days of practice",
            40.0,
            "skill",
            vec![logistic("quick", 0.02, 0.35, 40.0), logistic("slow", 0.02, 0.15, 40.0)],
        ),
        plot(
            "company",
            "Social satisfaction when alone (equations 11, 12)",
            "days",
            2.0,
            "satisfaction",
            vec![logistic("sociable", 0.98, -7.0, 2.0), logistic("unsociable", 0.98, -3.0, 2.0)],
        ),
        plot(
            "hunger",
            "Hunger against energy, with a limit at 0.75",
            "energy",
            1.0,
            "intensity",
            vec![
                hunger(
                    "equation 13a",
                    MotiveCurve::Logistic { max: 2.0, steepness: 9.0, midpoint: 0.35 },
                ),
                hunger("equation 13b", MotiveCurve::Logarithmic { gain: 2.0 }),
            ],
        ),
        plot(
            "motives",
            "Motives compete, and the strongest guides action",
            "hours",
            8.0,
            "intensity",
            competing_motives(),
        ),
    ];
    plots.iter().try_for_each(Plot::save)
}
