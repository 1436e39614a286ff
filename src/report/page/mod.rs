//! Reports as single HTML files, with no script and nothing to fetch. All text is escaped.

mod charts;
mod draft;
mod map;
mod network;
mod run;
mod sweep;

use maud::{DOCTYPE, Html, html};

pub use draft::draw_plan;

/// They can be told apart by the colour-blind as far as the seventh.
const COLOURS: [&str; 12] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#5b4636", "#b5b821",
    "#7b52ab", "#000000", "#a32638", "#b4b4b4",
];

fn colour(rank: usize) -> &'static str {
    COLOURS[rank % COLOURS.len()]
}

fn document(title: &str, body: Html) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (Html::from_already_escaped_const(include_str!("../../../assets/report.css"))) }
            }
            body { h1 { (title) } (body) }
        }
    };
    page.into_string()
}

/// A picture under its title, over a colour and a name for each thing in it.
fn figure(title: &str, picture: Html, legend: &[(&str, String)]) -> Html {
    html! {
        figure {
            figcaption { (title) }
            (picture)
            ul.legend {
                @for (colour, name) in legend { li { i style={ "background:" (colour) } {} (name) } }
            }
        }
    }
}

/// To three significant figures, or whole if it is larger.
fn rounded(value: f64) -> String {
    let decimals =
        if value == 0.0 { 0.0 } else { (2.0 - value.abs().log10().floor()).clamp(0.0, 6.0) };
    let digits = format!("{value:.*}", decimals as usize);
    if digits.contains('.') {
        digits.trim_end_matches('0').trim_end_matches('.').into()
    } else {
        digits
    }
}

/// As the `points` of a line or a polygon.
fn points(all: impl IntoIterator<Item = (f64, f64)>) -> String {
    all.into_iter().map(|(x, y)| format!("{x:.1},{y:.1} ")).collect()
}
