//! A scene's script: what its director brings about, and when. The actors improvise the rest.

use serde::{Deserialize, Serialize};

use super::actions::{Action, Whom};
use super::cast::Relation;
use super::personality::{Portrayal, Temperaments};
use super::reader::{Fields, Value};
use super::scene::{Scene, Vocabulary};
use super::speech::one_named;
use super::table::{ActionId, FactId, IncidentId, NeedId, PlayerId, RoleId};
use super::time::Tick;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Beat {
    pub at: Tick,
    pub business: Business,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Business {
    Incident(IncidentId),
    Direct {
        who: PlayerId,
        brief: Brief,
        with: Option<PlayerId>,
    },
    /// With nobody named, for everyone.
    Level {
        who: Option<PlayerId>,
        need: NeedId,
        level: f32,
    },
    Become {
        who: PlayerId,
        portrayal: Portrayal,
    },
    Relate {
        who: PlayerId,
        to: PlayerId,
        relation: Relation,
    },
}

/// What an actor is told to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Brief {
    Action(ActionId),
    /// Whichever action suits them best, of those that state this.
    Fact(FactId),
}

impl Brief {
    pub fn is_met_by(self, id: ActionId, action: &Action) -> bool {
        match self {
            Self::Action(wanted) => wanted == id,
            Self::Fact(fact) => action.states.contains(&fact),
        }
    }
}

/// In order of time, and of writing within one moment, each with where it is written.
pub(super) fn read<'a>(
    script: Value<'a>,
    names: &Vocabulary,
    stock: &Temperaments,
) -> Vec<(Beat, Value<'a>)> {
    let who = |f: &mut Fields| f.required("who").id(&names.players);
    let timed = |f: &mut Fields, business: Option<Business>| {
        let day = f.optional("day").whole(1..=100_000);
        Some(Beat { at: Tick::at(day, f.required("at").time_of_day()?), business: business? })
    };
    let beat = |written: Value<'a>| {
        let beat = written.variant(&[
            ("Event", &|f| {
                let incident = f.required("name").id(&names.incidents);
                timed(f, incident.map(Business::Incident))
            }),
            ("Direct", &|f| {
                let (action, fact) = (f.optional("action"), f.optional("fact"));
                if action.given().is_some() == fact.given().is_some() {
                    f.whole.reject("a direction has either an `action`, or a `fact` for the actor to make true");
                }
                let brief = action.id(&names.actions).map(Brief::Action).or(fact.id(&names.facts).map(Brief::Fact));
                let (who, with) = (who(f), f.optional("with").id(&names.players));
                timed(f, who.zip(brief).map(|(who, brief)| Business::Direct { who, brief, with }))
            }),
            ("Need", &|f| {
                let (who, level) = (f.optional("who").id(&names.players), f.required("level").number(0.0..=1.0));
                let need = f.required("name").id(&names.needs);
                timed(f, need.map(|need| Business::Level { who, need, level }))
            }),
            ("Become", &|f| {
                let (who, portrayal) = (who(f), Portrayal::read(f, names, stock));
                timed(f, who.map(|who| Business::Become { who, portrayal }))
            }),
            ("Relate", &|f| {
                let (who, to, relation) = (who(f), f.required("to").id(&names.players), Relation::read(f));
                timed(f, who.zip(to).map(|(who, to)| Business::Relate { who, to, relation }))
            }),
        ]);
        Some((beat.flatten()?, written))
    };
    let mut beats: Vec<_> = script.list().filter_map(beat).collect();
    beats.sort_by_key(|(beat, _)| beat.at);
    beats
}

impl Beat {
    /// Why it could never be played.
    pub(super) fn objection(&self, scene: &Scene) -> Option<String> {
        let players = &scene.cast.players;
        let home = |id: PlayerId| (players[id].is_homeless, players[id].household);
        match self.business {
            Business::Direct { who, with: Some(other), .. }
            | Business::Relate { who, to: other, .. }
                if who == other =>
            {
                Some(format!("`{}` is on both sides of this", players.name(who)))
            }
            Business::Direct { who, brief, with } => {
                let why = scene.objection_to(
                    brief,
                    players[who].role,
                    with.map(|other| (players[other].role, home(other) == home(who))),
                )?;
                Some(format!("`{}` cannot follow this: {why}", players.name(who)))
            }
            _ => None,
        }
    }
}

impl Scene {
    /// Why someone of a role could never follow a brief, with a partner of another who is kin or not.
    pub fn objection_to(
        &self,
        brief: Brief,
        role: RoleId,
        partner: Option<(RoleId, bool)>,
    ) -> Option<String> {
        let mut ways = (self.actions.iter())
            .filter(|&(id, action)| {
                brief.is_met_by(id, action) && self.roles[role].can(id) && self.is_offered(id)
            })
            .peekable();
        if ways.peek().is_none() {
            return Some(format!("no object offers it to {}", one_named(self.roles.name(role))));
        }
        let (partner, is_kin) = partner?;
        let mut shared = ways
            .filter_map(|(_, action)| action.with)
            .filter(|with| self.roles[partner].can(with.action))
            .peekable();
        if shared.peek().is_none() {
            return Some(format!("it is not done with {}", one_named(self.roles.name(partner))));
        }
        let fits = |whom| match whom {
            Whom::Kin => is_kin,
            Whom::Outsider | Whom::Lodger | Whom::Rival => !is_kin,
            Whom::Neighbour | Whom::Offender => true,
        };
        (!shared.any(|with| fits(with.whom)))
            .then(|| format!("it is {} done with kin", if is_kin { "not" } else { "only" }))
    }
}
