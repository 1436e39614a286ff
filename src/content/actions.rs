//! Actions: the one definition of a deed, shared by the planner and the actor.

use serde::{Deserialize, Serialize};

use super::looks;
use super::reader::{Fields, Value};
use super::scene::{Scene, Vocabulary};
use super::table::{ActionId, CueId, FactId, GameId, ItemId, NeedId, ProtocolId, SkillId};

/// Items with their counts.
pub type Goods = Vec<(ItemId, u16)>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Action {
    /// What a visitor is told, such as "catch fish".
    pub label: String,
    /// The same, with `{other}` for the partner.
    pub label_with: String,
    /// The heading under which its time is counted.
    pub activity: String,
    pub pose: String,
    pub prop: Option<String>,
    /// Clock seconds. With `until_satisfied`, only the planner's estimate.
    pub seconds: u32,
    /// Used up from the hand.
    pub takes: Goods,
    /// Used up from the hand, refilling the needs that they meet.
    pub eats: Goods,
    /// Needed in the hand, each with its chance of breaking.
    pub tools: Vec<(ItemId, f32)>,
    /// Received in the hand.
    pub gives: Goods,
    /// Moved from the hand to the villager's store.
    pub stores: Goods,
    /// Moved from the store to the hand.
    pub fetches: Goods,
    /// Units taken from the object's stock as the action starts.
    pub draws: f32,
    /// Added to reservoirs as the action ends, the worth of what it `eats` included.
    pub restores: Vec<(NeedId, f32)>,
    pub exertion: Exertion,
    /// Goes on until the need that it is done for is satisfied.
    pub until_satisfied: bool,
    /// A sleeper compares motives less often.
    pub asleep: bool,
    /// Is done at a random nearby object where the villager has not lately done it.
    pub novel: bool,
    /// Is done when no motive can be served.
    pub pastime: bool,
    /// It makes the news.
    pub is_notable: bool,
    /// The store that `stores` and `fetches` use.
    pub store: StoreKind,
    /// With none, the villager simply goes and does it.
    pub protocol: Option<ProtocolId>,
    pub with: Option<Company>,
    /// It is one half of a trade: what it `takes` goes to the partner.
    pub is_trade: bool,
    /// Those who do it together pass on what they know.
    pub tells: bool,
    /// It settles the guest's offence, and imposes the sanction.
    pub judges: bool,
    /// The host and the guest play this, and the host moves first.
    pub game: Option<GameId>,
    pub lodging: Option<Lodging>,
    /// Speeds it up, and grows by it.
    pub skill: Option<SkillId>,
    /// What it makes true, of its doer and each partner; and what turning it down does.
    pub states: Vec<FactId>,
    pub refusal_states: Vec<FactId>,
    /// What a witness sees.
    pub shows: Option<FactId>,
    /// It is planned only while this cue is present, or absent.
    pub only_when: Option<CueId>,
    pub not_when: Option<CueId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum StoreKind {
    /// The villager's, or their household's.
    #[default]
    Own,
    /// The quarter's granary.
    Common,
}

/// What an action does about where a household lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lodging {
    /// The host's household moves into the guest's house.
    MoveIn,
    /// The guest's household loses the use of the host's.
    TurnOut,
}

/// The guests that an action needs.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Company {
    /// The guests' part. Only those whose role may do it are asked.
    pub action: ActionId,
    pub whom: Whom,
    /// The most of them; one is enough.
    pub guests: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Whom {
    /// Anyone in the quarter.
    Neighbour,
    /// Someone of the same house.
    Kin,
    /// Someone of another house.
    Outsider,
    /// Someone known to have an offence that has not been judged.
    Offender,
    /// A known offender, or failing that an outsider.
    Rival,
    /// Someone of another household, who lives in the host's house.
    Lodger,
}

impl Company {
    fn read(f: &mut Fields, names: &Vocabulary) -> Option<Self> {
        let whom = f.optional("whom").variant(&[
            ("Neighbour", &|_| Whom::Neighbour),
            ("Kin", &|_| Whom::Kin),
            ("Outsider", &|_| Whom::Outsider),
            ("Offender", &|_| Whom::Offender),
            ("Rival", &|_| Whom::Rival),
            ("Lodger", &|_| Whom::Lodger),
        ]);
        let guests = f.optional("guests").whole(1..=15);
        Some(Self {
            action: f.required("action").id(&names.actions)?,
            whom: whom.unwrap_or(Whom::Neighbour),
            guests,
        })
    }
}

/// How an activity changes the flow of each reservoir while it lasts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Exertion {
    /// Reservoirs a day that flow in.
    pub refills: Vec<(NeedId, f32)>,
    /// Reservoirs a day that flow out, beyond the need's own drain.
    pub tires: Vec<(NeedId, f32)>,
    /// Factors on the need's own drain.
    pub slows: Vec<(NeedId, f32)>,
}

impl Exertion {
    pub(super) fn read(f: &mut Fields, names: &Vocabulary) -> Self {
        Self {
            refills: f.optional("refills").keyed(&names.needs, |rate| rate.number(0.01..=1000.0)),
            tires: f.optional("tires").keyed(&names.needs, |rate| rate.number(0.0..=1000.0)),
            slows: f.optional("slows").keyed(&names.needs, |factor| factor.number(0.0..=1.0)),
        }
    }
}

pub(super) fn read_goods(value: Value, names: &Vocabulary) -> Goods {
    value.keyed(&names.items, |count| count.whole(1..=100))
}

impl Action {
    /// Reads what every action has, a trade's halves included.
    pub(super) fn read_manner(f: &mut Fields, names: &Vocabulary) -> Self {
        Self {
            activity: f.optional("activity").given().map_or("work".into(), Value::text),
            pose: looks::read_pose(f.optional("pose")),
            prop: f.optional("prop").given().map(Value::text),
            seconds: f.required("minutes").minutes(),
            states: f.optional("states").kept_ids(&names.facts),
            refusal_states: f.optional("refusal_states").kept_ids(&names.facts),
            ..Self::default()
        }
    }

    pub(super) fn read(f: &mut Fields, names: &Vocabulary) -> Self {
        let action = Self {
            label: f.optional("label").text(),
            label_with: f.optional("label_with").template(&["other"]),
            takes: read_goods(f.optional("takes"), names),
            eats: read_goods(f.optional("eats"), names),
            tools: f.optional("tools").keyed(&names.items, |chance| chance.number(0.0..=1.0)),
            gives: read_goods(f.optional("gives"), names),
            stores: read_goods(f.optional("stores"), names),
            fetches: read_goods(f.optional("fetches"), names),
            draws: f.optional("draws").number(0.0..=1000.0),
            restores: f
                .optional("restores")
                .keyed(&names.needs, |amount| amount.number(0.01..=1.0)),
            exertion: Exertion::read(f, names),
            until_satisfied: f.optional("until_satisfied").flag(),
            asleep: f.optional("asleep").flag(),
            novel: f.optional("novel").flag(),
            pastime: f.optional("pastime").flag(),
            is_notable: f.optional("notable").flag(),
            store: f
                .optional("store")
                .variant(&[("Own", &|_| StoreKind::Own), ("Common", &|_| StoreKind::Common)])
                .unwrap_or_default(),
            protocol: f.optional("protocol").id(&names.protocols),
            with: f.optional("with").record(|f| Company::read(f, names)),
            tells: f.optional("tells").flag(),
            judges: f.optional("judges").flag(),
            game: f.optional("game").id(&names.games),
            lodging: f
                .optional("lodging")
                .variant(&[("MoveIn", &|_| Lodging::MoveIn), ("TurnOut", &|_| Lodging::TurnOut)]),
            skill: f.optional("skill").id(&names.skills),
            shows: f.optional("shows").id(&names.facts),
            only_when: f.optional("only_when").id(&names.cues),
            not_when: f.optional("not_when").id(&names.cues),
            ..Self::read_manner(f, names)
        };
        if f.whole.all_sound() && action.until_satisfied && action.exertion.refills.is_empty() {
            f.whole.reject("`until_satisfied` would never end: this action `refills` no need");
        }
        action
    }

    /// What a visitor is told, with the partner's name if there is one.
    pub fn told(&self, partner: Option<&str>) -> String {
        match partner {
            None => self.label.clone(),
            Some(name) if self.label_with.is_empty() => format!("{} with {name}", self.label),
            Some(name) => self.label_with.replace("{other}", name),
        }
    }

    /// Everything that leaves the hand.
    pub fn spends(&self) -> impl Iterator<Item = (ItemId, u16)> {
        self.takes.iter().chain(&self.eats).chain(&self.stores).copied()
    }

    /// What must be in the hand beforehand.
    pub fn inputs(&self) -> impl Iterator<Item = ItemId> {
        self.spends().map(|(item, _)| item).chain(self.tools.iter().map(|&(tool, _)| tool))
    }

    /// Whether it is a request that is answered, as against an invitation.
    pub fn asks_help(&self, scene: &Scene) -> bool {
        self.protocol.is_some_and(|id| !scene.protocols[id].answers.is_empty())
    }

    /// Everything that enters the hand.
    pub fn receives(&self) -> impl Iterator<Item = (ItemId, u16)> {
        self.gives.iter().chain(&self.fetches).copied()
    }

    /// What it does to the room in the villager's own store. The granary has no end of room.
    pub fn room_change(&self, scene: &Scene) -> i32 {
        let room = |goods: &Goods| -> i32 {
            goods.iter().map(|&(item, count)| scene.items[item].room() * i32::from(count)).sum()
        };
        if self.store == StoreKind::Own { room(&self.stores) - room(&self.fetches) } else { 0 }
    }

    /// How many of `item` must be in the hand beforehand.
    pub fn requires(&self, item: ItemId) -> u16 {
        let spent: u16 =
            self.spends().filter(|&(other, _)| other == item).map(|(_, count)| count).sum();
        spent + u16::from(self.tools.iter().any(|&(tool, _)| tool == item))
    }
}
