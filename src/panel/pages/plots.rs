//! The whole village over time: needs, time use, stocks and trade.

use bevy_egui::egui::Ui;

use crate::{
    content::{DAY, HOUR},
    panel::{
        Desk, charts, pyramid, theme,
        widgets::{aside, bar, choice, heading},
    },
    report::spoken,
    run::Sample,
};

const HOURS_A_DAY: usize = (DAY / HOUR) as usize;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let (scene, samples) = (desk.village.simulation.scene(), desk.village.chronicle.samples());
    let line = |name: &str, read: &dyn Fn(&Sample) -> f32| -> charts::Series {
        (spoken(name), samples.iter().map(|sample| (sample.time, read(sample))).collect())
    };
    let (tiers, tier) = (pyramid::tiers(scene), &mut desk.state.drafts.tier);
    heading(ui, "Needs: the mean level");
    if tiers.len() > 1 {
        choice(ui, tier, tiers.keys().map(|name| spoken(name)).enumerate());
    }
    let needs = tiers.get_index(*tier).or(tiers.first()).into_iter().flat_map(|tier| tier.1);
    let levels =
        needs.map(|&need| line(scene.needs.name(need), &|sample| sample.levels[need.index()]));
    charts::lines(ui, "needs", levels.collect(), 1.0);

    heading(ui, "Stocks: goods in all hands and stores");
    let kept =
        scene.items.iter().filter(|(_, item)| item.bulk + item.holds > 0 || !item.meets.is_empty());
    let stocks =
        kept.map(|(id, _)| line(scene.items.name(id), &|sample| sample.goods[id.index()] as f32));
    charts::lines(ui, "stocks", stocks.collect(), 1.0);

    heading(ui, "Trade: goods handed over so far");
    let Some(last) = samples.back() else { return aside(ui, "There is nothing to plot yet.") };
    let traded = scene.items.ids().filter(|item| last.traded[item.index()] > 0);
    let traded =
        traded.map(|id| line(scene.items.name(id), &|sample| sample.traded[id.index()] as f32));
    charts::lines(ui, "trade", traded.collect(), 1.0);

    heading(ui, "Time use: each person's last day");
    let earlier = samples.len().checked_sub(HOURS_A_DAY + 1).map(|index| &samples[index].seconds);
    let spent = |activity: usize| {
        (last.seconds[activity] - earlier.map_or(0, |then| then[activity])) as f32
    };
    let names = desk.village.simulation.activities();
    let mut spent: Vec<_> =
        names.enumerate().map(|(activity, name)| (name, spent(activity))).collect();
    spent.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (most, all) = (spent[0].1, spent.iter().map(|activity| activity.1).sum::<f32>());
    let hours = HOURS_A_DAY.min((last.time.0 / HOUR) as usize) as f32;
    ui.spacing_mut().item_spacing.y = 0.0;
    for (name, seconds) in spent.into_iter().filter(|activity| activity.1 > 0.0) {
        bar(
            ui,
            &spoken(name),
            seconds / most,
            theme::OCHRE,
            &format!("{:.1} h", hours * seconds / all),
        );
    }
}
