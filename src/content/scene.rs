//! A whole scene: every rule of one village, checked.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};

use super::actions::{Action, Exertion};
use super::diagnostics::SceneError;
use super::files::{Override, assemble};
use super::genes::Genetics;
use super::institution::{Role, TradeProtocol, add_trades};
use super::items::Item;
use super::needs::{Need, Provisions};
use super::objects::ObjectKind;
use super::reader::{Fields, Names, Value};
use super::seed::Seed;
use super::site::Site;
use super::table::{ActionId, DistrictId, GeneId, ItemId, KindId, NeedId, RoleId, Table};

pub const MAX_POPULATION: u32 = 250_000;
/// A walker's pace on screen at normal speed, in metres a second.
const WALKING_PACE: f32 = 1.3;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scene {
    pub name: String,
    pub seed: Seed,
    pub population: u32,
    /// Clock seconds for each second that bodies move.
    pub compression: f32,
    pub needs: Table<NeedId, Need>,
    pub items: Table<ItemId, Item>,
    pub actions: Table<ActionId, Action>,
    pub objects: Table<KindId, ObjectKind>,
    pub roles: Table<RoleId, Role>,
    pub trade_protocol: TradeProtocol,
    pub behaviour: Behaviour,
    pub genetics: Genetics,
    pub site: Site,
}

/// The constants of deciding and remembering that everyone shares.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Behaviour {
    pub walking: Exertion,
    /// How many times stronger a motive must be to take over between two steps of a plan.
    pub commitment_between_steps: f32,
    /// The same in the middle of a step, where the work would be lost.
    pub commitment_mid_step: f32,
    /// Seconds before a need with no plan is tried again.
    pub retry: u32,
    /// Seconds for which an object found empty is believed to be so.
    pub empty_memory: u32,
    /// Seconds before a thing that has been looked at is novel again.
    pub novelty_memory: u32,
    /// The most states that one search for a plan may expand.
    pub planning_budget: u32,
}

/// Loads a built-in scene by name, or a `.ron` file by its path.
///
/// ```
/// let scene = ubaid::content::load("paper", &["needs.hunger.drain=2".parse()?])?;
/// let hunger = scene.needs.id("hunger").unwrap();
/// assert_eq!(scene.needs[hunger].drain, 2.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn load(scene: &str, overrides: &[Override]) -> Result<Scene, SceneError> {
    let tree = assemble(scene, overrides)?;
    let problems = RefCell::new(Vec::new());
    let scene = Value::root(&tree, &problems).record(|f| {
        let (site, genetics) = (f.required("site"), f.required("genetics"));
        site.record(|site| genetics.record(|genetics| Scene::read(f, site, genetics)))
    });
    let problems = problems.into_inner();
    if problems.is_empty() { Ok(scene) } else { Err(problems.into()) }
}

/// Every name that one rule can refer to in another.
pub(super) struct Vocabulary<'a> {
    pub needs: Names<'a, NeedId>,
    pub items: Names<'a, ItemId>,
    pub actions: Names<'a, ActionId>,
    pub objects: Names<'a, KindId>,
    pub roles: Names<'a, RoleId>,
    pub genes: Names<'a, GeneId>,
    pub districts: Names<'a, DistrictId>,
}

impl Scene {
    /// Metres walked in a clock second.
    pub fn walking_speed(&self) -> f32 {
        WALKING_PACE / self.compression
    }

    /// The need, if any, that measures a villager's store.
    pub fn store_need(&self) -> Option<(NeedId, Provisions)> {
        self.needs.iter().find_map(|(id, need)| Some((id, need.provisions?)))
    }

    fn read<'a>(f: &mut Fields<'a>, site: &mut Fields<'a>, genetics: &mut Fields<'a>) -> Self {
        // Already followed, but listed so that a slip for it is recognised.
        f.optional("extends");
        let roles = f.required("roles");
        let names = &Vocabulary {
            needs: f.required("needs").names("need"),
            items: f.required("items").names("item"),
            actions: f.required("actions").names("action"),
            objects: f.required("objects").names("object"),
            roles: roles.names("role"),
            genes: genetics.required("genes").names("gene"),
            districts: site.required("districts").names("district"),
        };
        let everyone = f.optional("everyone_may").ids(&names.actions);
        let mut scene = Self {
            name: f.required("name").text(),
            seed: Seed(f.required("seed").whole(0..=u64::MAX)),
            population: f.required("population").whole(0..=MAX_POPULATION),
            compression: f.optional("compression").number_or(8.0, 1.0..=100.0),
            needs: names.needs.read(|f| Need::read(f, names)),
            items: names.items.read(|f| Item::read(f, names)),
            actions: names.actions.read(|f| Action::read(f, names)),
            objects: names.objects.read(|f| ObjectKind::read(f, names)),
            roles: names.roles.read(|f| Role::read(f, &everyone, names)),
            trade_protocol: f.required("trade_protocol").record(TradeProtocol::read),
            behaviour: f.required("behaviour").record(|f| Behaviour::read(f, names)),
            genetics: Genetics::read(genetics, &names.genes),
            site: Site::read(site, &names.districts),
        };
        add_trades(
            f.optional("trades"),
            names,
            &mut scene.actions,
            &mut scene.objects,
            &mut scene.roles,
        );
        if roles.all_sound() && scene.roles.iter().all(|(_, role)| role.share == 0.0) {
            roles.reject("at least one role needs a `share` above 0");
        }
        scene.complete_actions();
        if f.whole.all_sound() {
            scene.check_across_tables(names);
        }
        scene
    }

    /// Fills in what an action leaves to its name and to the things that it eats.
    fn complete_actions(&mut self) {
        for id in self.actions.ids() {
            let spoken = self.actions.name(id).replace('_', " ");
            let action = self.actions.get_mut(id);
            if action.label.is_empty() {
                action.label = spoken;
            }
            for &(item, count) in &action.eats {
                let meets = self.items[item].meets.iter();
                action
                    .restores
                    .extend(meets.map(|&(need, amount)| (need, amount * f32::from(count))));
            }
        }
    }
}

impl Behaviour {
    fn read(f: &mut Fields, names: &Vocabulary) -> Self {
        Self {
            walking: f.required("walking").record(|f| Exertion::read(f, names)),
            commitment_between_steps: f.required("commitment_between_steps").number(1.0..=100.0),
            commitment_mid_step: f.required("commitment_mid_step").number(1.0..=100.0),
            retry: f.required("retry_minutes").minutes(),
            empty_memory: f.required("empty_memory_minutes").minutes(),
            novelty_memory: f.required("novelty_memory_minutes").minutes(),
            planning_budget: f.required("planning_budget").whole(1..=20_000),
        }
    }
}
