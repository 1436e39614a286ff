//! Protocols: state machines that say how a host, and any guests, carry out an action.

use serde::{Deserialize, Serialize};

use super::coherence::reachable;
use super::diagnostics::unknown;
use super::reader::{Fields, Names, Value};
use super::scene::Vocabulary;
use super::table::{ActionId, AnswerId, StateId, Table};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Protocol {
    /// It starts in the first.
    pub states: Table<StateId, State>,
    /// The intensity of an invitation, before what the action would do for a raised need.
    pub appeal: f32,
    /// The most rounds of invitations.
    pub asks: u8,
    /// If there are any, an invitation is a request for help, which gets one of these.
    pub answers: Vec<AnswerId>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    pub does: Phase,
    /// Seconds until [`Signal::Timeout`].
    pub timeout: Option<u32>,
    /// A signal that is not listed ends the protocol in failure.
    pub on: Vec<(Signal, StateId)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    /// The host asks guests, naming a slot for each.
    Invite,
    /// Everyone goes to their slot.
    Gather,
    /// Those present do an action for show; it has no effect.
    Gesture {
        host: ActionId,
        guest: Option<ActionId>,
    },
    /// Those present do their parts.
    Perform,
    /// Every part takes effect, in one commit.
    Succeed,
    Fail,
}

/// The messages that move a protocol on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Signal {
    /// Someone who was asked is coming.
    Accept,
    /// Everyone who was asked said no.
    Refuse,
    /// There is nobody left to ask.
    Nobody,
    /// The host and all who accepted are there.
    Arrive,
    Finish,
    /// The last guest has gone.
    Leave,
    Timeout,
}

impl Phase {
    /// The signals that can come in this phase. The first is the one that takes it forward.
    fn signals(self) -> &'static [(&'static str, Signal)] {
        use Signal::*;
        match self {
            Self::Invite => {
                &[("accept", Accept), ("refuse", Refuse), ("nobody", Nobody), ("timeout", Timeout)]
            }
            Self::Gather => &[("arrive", Arrive), ("leave", Leave), ("timeout", Timeout)],
            Self::Gesture { .. } | Self::Perform => {
                &[("finish", Finish), ("leave", Leave), ("timeout", Timeout)]
            }
            Self::Succeed | Self::Fail => &[],
        }
    }
}

impl State {
    pub fn next(&self, signal: Signal) -> Option<StateId> {
        self.on.iter().find(|&&(on, _)| on == signal).map(|&(_, next)| next)
    }

    fn read(f: &mut Fields, states: &Names<StateId>, names: &Vocabulary) -> Self {
        let does = f.required("does").variant(&[
            ("Invite", &|_| Some(Phase::Invite)),
            ("Gather", &|_| Some(Phase::Gather)),
            ("Gesture", &|f| {
                let guest = f.optional("guest").id(&names.actions);
                Some(Phase::Gesture { host: f.required("host").id(&names.actions)?, guest })
            }),
            ("Perform", &|_| Some(Phase::Perform)),
            ("Succeed", &|_| Some(Phase::Succeed)),
            ("Fail", &|_| Some(Phase::Fail)),
        ]);
        let does = does.flatten();
        let messages = f.optional("on").names::<StateId>("message");
        let on = messages.entries.iter().filter_map(|(index, target)| {
            let (name, signals) = (messages.entries.name(index), does?.signals());
            let found = signals.iter().find(|&&(known, _)| known == name);
            if found.is_none() {
                target.reject(unknown("message", name, signals.iter().map(|&(known, _)| known)));
            }
            Some((found?.1, target.id(states)?))
        });
        // Nobody waits for ever for someone who is not coming.
        let minutes =
            if does == Some(Phase::Gather) { f.required("minutes") } else { f.optional("minutes") };
        Self {
            on: on.collect(),
            does: does.unwrap_or(Phase::Fail),
            timeout: minutes.given().map(Value::minutes),
        }
    }
}

impl Protocol {
    pub fn invites(&self) -> bool {
        self.states.iter().any(|(_, state)| state.does == Phase::Invite)
    }

    /// Seconds that a guest has to come, once invited in `state`.
    pub fn patience(&self, state: StateId) -> u32 {
        self.states[state]
            .next(Signal::Accept)
            .and_then(|next| self.states[next].timeout)
            .unwrap_or(0)
    }

    pub(super) fn read(name: &str, f: &mut Fields, names: &Vocabulary) -> Self {
        let written = f.required("states").names("state");
        let protocol = Self {
            states: written.read(|f| State::read(f, &written, names)),
            appeal: f.optional("appeal").number(0.0..=100.0),
            asks: f.optional("asks").whole(1..=16),
            answers: f.optional("answers").kept_ids(&names.answers),
        };
        if f.whole.all_sound() {
            protocol.check(name, f.whole, &written);
        }
        protocol
    }

    fn check(&self, name: &str, whole: Value, written: &Names<StateId>) {
        let states = &self.states;
        let onward = |from| {
            reachable(from, |state| states[state].on.iter().map(|&(_, next)| next).collect())
        };
        let leads_to =
            |from, end: Phase| onward(from).into_iter().any(|state| states[state].does == end);
        if !states.ids().next().is_some_and(|start| leads_to(start, Phase::Succeed)) {
            return whole.reject(format!("the protocol `{name}` has no exit: nothing leads from its first state to one that does `Succeed`"));
        }
        let until_gathered = |state: StateId| match states[state].does {
            Phase::Gather => Vec::new(),
            _ => states[state].on.iter().map(|&(_, next)| next).collect(),
        };
        let apart = [vec![StateId(0)], reachable(StateId(0), until_gathered)].concat();
        for (id, state) in states.iter() {
            let Some(&(_, forward)) = state.does.signals().first() else { continue };
            let reject = |fault| {
                written.entries[id]
                    .reject(format!("state `{}` of the protocol `{name}` {fault}", states.name(id)))
            };
            let leads = |signal| state.next(signal).map(|next| states[next].does);
            let is_end_of_deed = |signal| state.does == Phase::Perform && signal == Signal::Finish;
            if !leads_to(id, Phase::Succeed) && !leads_to(id, Phase::Fail) {
                reject("has no exit");
            } else if state
                .on
                .iter()
                .map(|&(signal, _)| signal)
                .chain([forward])
                .any(|signal| is_end_of_deed(signal) != (leads(signal) == Some(Phase::Succeed)))
            {
                reject(
                    "breaks the rule that `Succeed` follows the `finish` of `Perform`, and nothing else",
                );
            } else if apart.contains(&id)
                && matches!(state.does, Phase::Gesture { .. } | Phase::Perform)
            {
                reject("comes before any `Gather`, so nobody would be there");
            } else if state.timeout.is_none() && leads(Signal::Timeout).is_some() {
                reject("listens for `timeout`, but has no `minutes`");
            } else if state.does == Phase::Invite && leads(forward) != Some(Phase::Gather) {
                reject("must lead on `accept` to a state that does `Gather`");
            }
        }
    }
}
