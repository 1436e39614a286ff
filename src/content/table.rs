//! Typed ids, and the tables of named rules that they index.

use std::marker::PhantomData;
use std::ops::Index;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// A position in a list of one kind of thing.
pub trait Id: Copy {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

/// Declares id newtypes.
macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident($repr:ty);)*) => {$(
        $(#[$doc])*
        #[derive(
            Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash,
            serde::Serialize, serde::Deserialize,
        )]
        pub struct $name(pub $repr);

        impl $name {
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl $crate::content::Id for $name {
            fn new(index: usize) -> Self {
                Self(<$repr>::try_from(index).expect("limits keep ids within their type"))
            }

            fn index(self) -> usize {
                self.index()
            }
        }
    )*};
}
pub(crate) use ids;

ids! {
    NeedId(u16);
    ItemId(u16);
    ActionId(u16);
    /// A kind of object, such as an oven.
    KindId(u16);
    BuildingKindId(u16);
    RoleId(u16);
    GeneId(u16);
    FounderId(u16);
    DistrictId(u16);
    CueId(u16);
    FactId(u16);
    EmotionId(u16);
    SkillId(u16);
    NormId(u16);
    VenueId(u16);
    ProtocolId(u16);
    IncidentId(u16);
    TraitId(u16);
    /// A lasting goal, as against what a motive raises.
    AimId(u16);
    HelperId(u16);
    AnswerId(u16);
    PersonalityId(u16);
    /// One of a scene's cast.
    PlayerId(u16);
    /// Something that the visitor can do.
    DeedId(u16);
    GameId(u16);
    /// A state of one protocol.
    StateId(u16);
}

/// Named entries in the order in which the scene lists them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table<I, T> {
    entries: IndexMap<String, T>,
    id: PhantomData<I>,
}

impl<I: Id, T> Table<I, T> {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn id(&self, name: &str) -> Option<I> {
        self.entries.get_index_of(name).map(I::new)
    }

    pub fn name(&self, id: I) -> &str {
        let (name, _) = self.entries.get_index(id.index()).expect("an id of this table");
        name
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    pub fn ids(&self) -> impl Iterator<Item = I> + use<I, T> {
        (0..self.len()).map(I::new)
    }

    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        self.ids().zip(self.entries.values())
    }

    /// The same names and ids, with other values.
    pub(super) fn map<U>(&self, mut convert: impl FnMut(I, &T) -> U) -> Table<I, U> {
        self.iter().map(|(id, value)| (self.name(id).to_owned(), convert(id, value))).collect()
    }

    pub(super) fn push(&mut self, name: String, value: T) -> I {
        I::new(self.entries.insert_full(name, value).0)
    }

    pub(super) fn get_mut(&mut self, id: I) -> &mut T {
        &mut self.entries[id.index()]
    }
}

impl<I, T> FromIterator<(String, T)> for Table<I, T> {
    fn from_iter<E: IntoIterator<Item = (String, T)>>(entries: E) -> Self {
        Self { entries: entries.into_iter().collect(), id: PhantomData }
    }
}

impl<I: Id, T> Index<I> for Table<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.entries[id.index()]
    }
}
