//! A scene's actions, items, emotions and needs, matched once with the looks that show them.

use bevy::prelude::*;

use crate::{
    content::{ActionId, EmotionId, ItemId, NeedId},
    sim::VillagerId,
    view::{
        Looks, Village,
        figure::{Figure, Outfit},
        looks::{Expression, PoseId, PropId},
        noise::lattice,
    },
};

#[derive(Resource)]
pub struct Repertoire {
    pub standing: PoseId,
    pub dead: PoseId,
    pub feelings: Vec<(EmotionId, Expression)>,
    pub tiring: Vec<NeedId>,
    /// The pose that is named comes first.
    actions: Vec<(Vec<PoseId>, Option<PropId>)>,
    /// An item is either carried in the hand or worn.
    items: Vec<(Option<PropId>, Outfit)>,
}

impl FromWorld for Repertoire {
    fn from_world(world: &mut World) -> Self {
        let scene = world.resource::<Village>().simulation.scene();
        let (looks, wardrobe) = (world.resource::<Looks>(), &world.resource::<Figure>().wardrobe);
        let actions = scene.actions.iter().map(|(_, action)| {
            let mut offered = action.takes.iter().filter(|_| action.is_trade);
            let prop = (action.prop.as_deref())
                .or_else(|| offered.find_map(|(item, _)| scene.items[*item].prop.as_deref()));
            let pose = looks.pose_named(&action.pose);
            let others = looks.pose(pose).or.iter().filter(|_| prop.is_none());
            let poses = std::iter::once(pose).chain(others.copied()).collect();
            (poses, prop.map(|name| looks.prop_named(name)))
        });
        let items = scene.items.iter().map(|(id, item)| {
            let name = Some(scene.items.name(id));
            match wardrobe.articles.values().position(|article| article.item.as_deref() == name) {
                Some(article) => (None, Outfit::default().with(article)),
                None => (item.prop.as_deref().map(|name| looks.prop_named(name)), default()),
            }
        });
        let feelings = (looks.manners.feelings.iter())
            .filter_map(|(name, &face)| Some((scene.emotions.id(name)?, face)));
        Self {
            standing: looks.pose_named("stand"),
            dead: looks.pose_named("dead"),
            feelings: feelings.collect(),
            tiring: looks.manners.tiring.iter().filter_map(|name| scene.needs.id(name)).collect(),
            actions: actions.collect(),
            items: items.collect(),
        }
    }
}

impl Repertoire {
    pub fn pose(&self, action: ActionId) -> PoseId {
        self.actions[action.index()].0[0]
    }

    /// The way in which one person always does it.
    pub fn habit(&self, action: ActionId, who: VillagerId) -> PoseId {
        let poses = &self.actions[action.index()].0;
        poses[(lattice(IVec2::new(who.0 as i32, 0), 11) * poses.len() as f32) as usize]
    }

    /// The action's own prop, or in a trade what is offered.
    pub fn prop(&self, action: ActionId) -> Option<PropId> {
        self.actions[action.index()].1
    }

    pub fn carried(&self, item: ItemId) -> Option<PropId> {
        self.items[item.index()].0
    }

    pub fn worn(&self, items: impl Iterator<Item = ItemId>) -> Outfit {
        items.fold(Outfit::default(), |all, item| all.and(self.items[item.index()].1))
    }
}
