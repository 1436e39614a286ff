//! The report of one run.

use itertools::Itertools;
use maud::{Html, html};

use super::charts::{Chart, Series};
use super::{COLOURS, document, map, network, rounded};
use crate::content::{HOUR, NeedId};
use crate::report::survey::{MOST_TOLD, Point};
use crate::report::{Summary, Survey, capitalised, spoken};
use crate::sim::Simulation;

/// The most lines in one chart of goods.
const GOODS_EACH: usize = 6;
const DAYS: &str = "days since the start";

impl Survey {
    pub fn to_html(&self, simulation: &Simulation, summary: &Summary) -> String {
        let (scene, days) =
            (simulation.scene(), simulation.now().days_since(self.start).max(1.0 / 24.0));
        let body = html! {
            p {
                "Seed " (summary.seed) ", from " (self.start) " to " (simulation.now()) ". "
                (summary.population) " are alive and " (summary.deaths) " dead. Ubaid " (summary.version)
                ", state hash " code { (summary.state_hash) } "."
                @for change in &summary.overrides { " " code { "--set " (change) } }
            }
            h2 { "Place and trade" }
            .charts.wide {
                (map::draw(simulation, &self.trips, days))
                (network::draw(scene, &self.flows, days.into()))
            }
            h2 { "Time use" }
            .charts { (self.time_use(simulation)) }
            h2 { "Needs" }
            p { "1 is full and 0 is empty. Each point is a mean over the living, for " (self.point_length()) "." }
            .charts { @for need in scene.needs.ids() { (self.levels(simulation, need)) } }
            h2 { "Stocks" }
            .charts { (self.stocks(simulation)) }
            h2 { "Notable events" }
            @if self.notable.is_empty() { p { "There were none." } }
            @for ((rank, heading), (count, told)) in &self.notable {
                details open[*rank < 2] {
                    summary { (capitalised(&spoken(heading))) ": " (count) @if *count > MOST_TOLD as u64 { ", of which these are the first" } }
                    ul { @for line in told { li { (capitalised(line)) } } }
                }
            }
            h2 { "Goods handed over" }
            table {
                tr { th { "From" } th { "To" } th { "Item" } th { "In all" } th { "A day" } }
                @for (&(from, to, item), &count) in &self.flows {
                    tr {
                        td { (spoken(scene.roles.name(from))) } td { (spoken(scene.roles.name(to))) } td { (spoken(scene.items.name(item))) }
                        td { (count) } td { (rounded(count as f64 / f64::from(days))) }
                    }
                }
            }
        };
        document(&format!("{}, seed {}", summary.scene, summary.seed), body)
    }

    fn point_length(&self) -> String {
        match self.points.first().map_or(1.0, |first| first.samples) {
            1.0 => "an hour".into(),
            hours => format!("{hours} hours"),
        }
    }

    fn times(&self) -> Vec<f64> {
        self.line(|point| point.days)
    }

    fn line(&self, sum: impl Fn(&Point) -> f64) -> Vec<f64> {
        self.points.iter().map(|point| sum(point) / point.samples).collect()
    }

    fn time_use(&self, simulation: &Simulation) -> Html {
        let scene = simulation.scene();
        let spent =
            |activity: usize| self.hours.iter().flat_map(|role| role[activity]).sum::<u64>();
        // The same order, and so the same colours, for every role.
        let activities =
            simulation.activities().enumerate().filter(|&(activity, _)| spent(activity) > 0);
        let activities: Vec<_> =
            activities.sorted_by_key(|&(activity, _)| std::cmp::Reverse(spent(activity))).collect();
        html! {
            @for (role, hours) in scene.roles.ids().zip(&self.hours).filter(|(_, hours)| hours.iter().flatten().sum::<u64>() >= HOUR) {
                @let share = |activity: usize, hour: usize| {
                    100.0 * hours[activity][hour] as f64 / hours.iter().map(|all| all[hour]).sum::<u64>().max(1) as f64
                };
                @let shares = |group: &[(usize, &str)]| (0..24).map(|hour| group.iter().map(|&(activity, _)| share(activity, hour)).sum()).collect();
                @let (main, rest) = activities.split_at(activities.len().min(COLOURS.len() - 1));
                @let name = |group: &[(usize, &str)]| group.iter().map(|&(_, name)| spoken(name)).join(", ");
                @let series: Vec<Series<_>> = main.chunks(1).chain([rest]).filter(|group| !group.is_empty()).map(|group| (name(group), shares(group))).collect();
                @let title = format!("The day of the {}", spoken(scene.roles.name(role)));
                (Chart { title: &title, across: "hour of the day", up: "share of the time (%)" }.hours(&series))
            }
        }
    }

    fn levels(&self, simulation: &Simulation, need: NeedId) -> Html {
        let scene = simulation.scene();
        let has_lived = |&(role, _): &(crate::content::RoleId, _)| {
            self.points.iter().any(|point| point.lived[role.index()].0 > 0.0)
        };
        let series = scene.peopled_roles().filter(has_lived).map(|(role, rules)| {
            let lived = self.points.iter().map(|point| &point.lived[role.index()]);
            // A line ends with the role's last death, and a role without the need has none.
            let levels = lived.map(|(seconds, levels)| {
                if *seconds > 0.0 && rules.drain_factor(need) > 0.0 {
                    levels[need.index()] / seconds
                } else {
                    f64::NAN
                }
            });
            (spoken(scene.roles.name(role)), levels.collect())
        });
        let title = capitalised(&spoken(scene.needs.name(need)));
        Chart { title: &title, across: DAYS, up: "mean level (share of full)" }.lines(
            &self.times(),
            &series.collect_vec(),
            1.0,
        )
    }

    fn stocks(&self, simulation: &Simulation) -> Html {
        let scene = simulation.scene();
        let kinds = scene.objects.ids().filter(|&kind| simulation.stock_share(kind).is_some());
        let resources = kinds
            .map(|kind| {
                (
                    spoken(scene.objects.name(kind)),
                    self.line(|point| 100.0 * point.stocks[kind.index()]),
                )
            })
            .collect_vec();
        let goods = scene.items.ids().map(|item| {
            (spoken(scene.items.name(item)), self.line(|point| point.goods[item.index()]))
        });
        let peak = |(_, counts): &Series<f64>| counts.iter().copied().fold(0.0, f64::max);
        let goods = goods
            .filter(|one| peak(one) > 0.0)
            .sorted_by(|a, b| peak(b).total_cmp(&peak(a)))
            .collect_vec();
        html! {
            @if !resources.is_empty() {
                (Chart { title: "Resources", across: DAYS, up: "stock (% of capacity)" }.lines(&self.times(), &resources, 100.0))
            }
            @for (rank, goods) in goods.chunks(GOODS_EACH).enumerate() {
                @let title = &format!("Goods in hands and stores, {} to {} by their number", rank * GOODS_EACH + 1, rank * GOODS_EACH + goods.len());
                (Chart { title, across: DAYS, up: "count (items)" }.lines(&self.times(), goods, 1.0))
            }
        }
    }
}
