//! Lines against the village's clock. Each has its own dashes as well as its own colour.

use bevy_egui::egui::{FontId, Sense, Shape, TextStyle, Ui, vec2};
use egui_plot::{AxisHints, GridMark, Line, LineStyle, Plot, uniform_grid_spacer};

use super::{theme, widgets::aside};
use crate::content::{DAY, HOUR, Tick};

/// Points.
const HEIGHT: f32 = 108.0;
/// The length of each line's dashes, in points; 0 is unbroken.
const DASHES: [f32; 6] = [0.0, 9.0, 2.0, 5.0, 14.0, 1.0];

pub type Series = (String, Vec<(Tick, f32)>);

/// The first few of `series`. The upright axis reaches at least `top`.
pub fn lines(ui: &mut Ui, name: &str, series: Vec<Series>, top: f64) {
    let series: Vec<_> = series.into_iter().filter(|line| line.1.len() > 1).zip(DASHES).collect();
    if series.is_empty() {
        return aside(ui, "There is nothing to plot yet.");
    }
    let clock = |mark: GridMark, _: &_| match Tick((mark.value * HOUR as f64) as u64) {
        midnight if midnight.0.is_multiple_of(DAY) => format!("day {}", midnight.day()),
        time => time.time_of_day().to_string(),
    };
    let plot = (Plot::new(name).height(HEIGHT).include_y(0.0).include_y(top))
        .custom_x_axes(vec![AxisHints::new_x().formatter(clock).label_spacing(36.0..=44.0)])
        .custom_y_axes(vec![
            AxisHints::new_y()
                .formatter(|mark, _| format!("{}", mark.value as f32))
                .min_thickness(28.0)
                .label_spacing(14.0..=18.0),
        ])
        .y_grid_spacer(uniform_grid_spacer(|input| {
            // A round step, of which two to five fill the height.
            let span = (input.bounds.1 - input.bounds.0).max(1e-3);
            let decade = 10.0_f64.powf((span / 2.0).log10().floor());
            let step = decade
                * [5.0, 2.0].into_iter().find(|times| span >= 2.0 * times * decade).unwrap_or(1.0);
            [step, 10.0 * step, 100.0 * step]
        }))
        .x_grid_spacer(uniform_grid_spacer(|input| {
            if input.bounds.1 - input.bounds.0 > 30.0 {
                [6.0, 24.0, 96.0]
            } else {
                [1.0, 3.0, 12.0]
            }
        }))
        .sense(Sense::hover())
        .allow_scroll(false)
        .allow_zoom(false)
        .allow_axis_zoom_drag(false)
        .show_x(false)
        .show_y(false);
    let body = ui.style().text_styles[&TextStyle::Body].clone();
    ui.style_mut().text_styles.insert(TextStyle::Body, FontId::proportional(11.0));
    plot.show(ui, |plot| {
        for (rank, ((label, points), dash)) in series.iter().enumerate() {
            let points =
                points.iter().map(|&(time, value)| [time.0 as f64 / HOUR as f64, value.into()]);
            let style =
                if *dash > 0.0 { LineStyle::Dashed { length: *dash } } else { LineStyle::Solid };
            plot.line(
                Line::new(label, points.collect::<Vec<_>>())
                    .color(theme::series(rank))
                    .style(style)
                    .width(1.6_f32),
            );
        }
    });
    ui.style_mut().text_styles.insert(TextStyle::Body, body);
    let across = if series.iter().all(|line| line.0.0.len() <= 6) { 4 } else { 3 };
    for row in series.chunks(across).enumerate() {
        ui.horizontal(|ui| {
            for (rank, ((label, _), dash)) in (across * row.0..).zip(row.1) {
                let (sample, _) = ui.allocate_exact_size(vec2(24.0, 10.0), Sense::hover());
                let dash = if *dash > 0.0 { *dash } else { sample.width() };
                let ends = [sample.left_center(), sample.right_center()];
                ui.painter().extend(Shape::dashed_line(
                    &ends,
                    (1.8, theme::series(rank)),
                    dash,
                    0.6 * dash,
                ));
                ui.small(label);
            }
        });
    }
}
