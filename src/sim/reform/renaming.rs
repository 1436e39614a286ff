//! What an id of the old rules is in the new.

use std::collections::HashMap;

use crate::content::{Id, Scene, Table};
use crate::settlement::{Object, ObjectId};
use crate::sim::rules::Rules;
use crate::sim::{Goal, Step};

pub(in crate::sim) struct Renaming<'a> {
    pub old: &'a Rules,
    pub new: &'a Rules,
    /// For each old object, the one of its kind that stands in the same place.
    objects: Vec<Option<ObjectId>>,
}

impl<'a> Renaming<'a> {
    pub fn new(old: &'a Rules, new: &'a Rules) -> Self {
        let places = |rules: &'a Rules| {
            rules.settlement.objects.iter().map(|Object { kind, position, .. }| {
                (
                    rules.scene.objects.name(*kind),
                    position.point.to_array().map(f32::to_bits),
                    position.surface,
                )
            })
        };
        let standing: HashMap<_, _> = places(new).zip((0..).map(ObjectId::new)).collect();
        Self { old, new, objects: places(old).map(|place| standing.get(&place).copied()).collect() }
    }

    pub fn id<I: Id, T>(&self, table: impl Fn(&Scene) -> &Table<I, T>, old: I) -> Option<I> {
        table(&self.new.scene).id(table(&self.old.scene).name(old))
    }

    /// The old and the new index of each entry that both have.
    pub fn kept<I: Id, T>(
        &self,
        table: impl Fn(&Scene) -> &Table<I, T> + Copy,
    ) -> impl Iterator<Item = (usize, usize)> {
        table(&self.old.scene)
            .ids()
            .filter_map(move |old| Some((old.index(), self.id(table, old)?.index())))
    }

    /// Between two lists that have a value for each entry.
    pub fn copy<I: Id, T, V: Copy>(
        &self,
        table: impl Fn(&Scene) -> &Table<I, T> + Copy,
        from: &[V],
        to: &mut [V],
    ) {
        self.kept(table).for_each(|(old, new)| to[new] = from[old]);
    }

    pub fn object(&self, old: ObjectId) -> Option<ObjectId> {
        self.objects[old.index()]
    }

    pub fn step(&self, old: Step) -> Option<Step> {
        let (action, object) = (self.id(|s| &s.actions, old.action)?, self.object(old.object)?);
        let kind = &self.new.scene.objects[self.new.settlement.object(object).kind];
        kind.actions.contains(&action).then_some(Step { action, object })
    }

    /// A part in a meeting, a direction and a reaction do not outlast the change.
    pub fn goal(&self, old: Goal) -> Option<Goal> {
        match old {
            Goal::Need(id) => self.id(|s| &s.needs, id).map(Goal::Need),
            Goal::Duty(id) => self.id(|s| &s.norms, id).map(Goal::Duty),
            Goal::Pleasure(id) => self.id(|s| &s.actions, id).map(Goal::Pleasure),
            Goal::Meeting(_) | Goal::Directed(_) | Goal::Emotion(_) => None,
            Goal::Pastime => Some(Goal::Pastime),
        }
    }
}
