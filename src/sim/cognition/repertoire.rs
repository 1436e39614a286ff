//! What one role can do towards each goal: the scene's actions, as the planner's operators.

use std::sync::OnceLock;

use crate::content::{
    Action, ActionId, Brief, DAY, Id, ItemId, KindId, NeedId, NormId, RoleId, Scene, StoreKind,
};
use crate::planner::{Counter, Domain, Operator};
use crate::sim::{Goal, SetupError};

/// The planner counts a reservoir in hundredths.
pub(super) const FULL: f32 = 100.0;

/// What the planner's counters stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// Towards the goal, from 0.
    Progress,
    /// Left in the villager's store.
    Room,
    Carried(ItemId),
    Stored(StoreKind, ItemId),
}

impl Quantity {
    pub fn name(self, scene: &Scene) -> String {
        match self {
            Self::Progress => "progress".into(),
            Self::Room => "room in the store".into(),
            Self::Carried(item) => scene.items.name(item).into(),
            Self::Stored(StoreKind::Own, item) => {
                format!("{} in the store", scene.items.name(item))
            }
            Self::Stored(StoreKind::Common, item) => {
                format!("{} in the granary", scene.items.name(item))
            }
        }
    }
}

impl From<Quantity> for Counter {
    fn from(quantity: Quantity) -> Self {
        Counter(match quantity {
            Quantity::Progress => 0,
            Quantity::Room => 1,
            Quantity::Carried(item) => 3 * (item.0 + 1),
            Quantity::Stored(StoreKind::Own, item) => 3 * (item.0 + 1) + 1,
            Quantity::Stored(StoreKind::Common, item) => 3 * (item.0 + 1) + 2,
        })
    }
}

impl From<Counter> for Quantity {
    fn from(Counter(number): Counter) -> Self {
        match ((number / 3).checked_sub(1).map(ItemId), number % 3) {
            (None, 0) => Self::Progress,
            (None, _) => Self::Room,
            (Some(item), 0) => Self::Carried(item),
            (Some(item), 1) => Self::Stored(StoreKind::Own, item),
            (Some(item), _) => Self::Stored(StoreKind::Common, item),
        }
    }
}

pub(in crate::sim) struct Repertoire {
    needs: Vec<Approach>,
    /// Duties first.
    others: Vec<(Goal, Approach)>,
    role: RoleId,
    /// For each action and then each fact. Few are ever asked for, so each is made when it is.
    briefs: Box<[OnceLock<Approach>]>,
}

/// The actions that can help towards one goal. An operator's number is its action's id.
pub(super) struct Approach {
    pub domain: Domain,
    /// Those done at the nearest objects, by kind of object.
    pub nearest: Vec<(KindId, Vec<ActionId>)>,
    /// Those done at an object that has not lately been seen, with the kinds that offer each.
    pub novel: Vec<(ActionId, Vec<KindId>)>,
}

impl Repertoire {
    pub fn new(scene: &Scene, id: RoleId) -> Result<Self, SetupError> {
        let (role, approach) = (&scene.roles[id], |goal| Approach::new(scene, id, goal));
        let parts = role
            .may
            .iter()
            .filter(|&&action| scene.is_guest_part(action))
            .map(|&action| Goal::Meeting(action));
        let duties = scene
            .norms
            .iter()
            .filter(|(_, norm)| norm.obligation().is_some() && role.is_bound_by(norm));
        let others = duties.map(|(norm, _)| Goal::Duty(norm)).chain([Goal::Pastime]).chain(parts);
        Ok(Self {
            role: id,
            briefs: (0..scene.actions.len() + scene.facts.len()).map(|_| OnceLock::new()).collect(),
            needs: scene
                .needs
                .ids()
                .map(|need| approach(Goal::Need(need)))
                .collect::<Result<_, _>>()?,
            others: others
                .map(|goal| Ok((goal, approach(goal)?)))
                .collect::<Result<_, SetupError>>()?,
        })
    }

    pub(super) fn approach(&self, scene: &Scene, goal: Goal) -> &Approach {
        let brief = |index: usize| {
            self.briefs[index].get_or_init(|| {
                Approach::new(scene, self.role, goal).unwrap_or_else(|_| Approach::none())
            })
        };
        match goal {
            Goal::Need(need) => &self.needs[need.index()],
            Goal::Directed(Brief::Action(action)) => brief(action.index()),
            Goal::Directed(Brief::Fact(fact)) => brief(scene.actions.len() + fact.index()),
            _ => {
                let found = self.others.iter().find(|&&(other, _)| other == goal);
                &found.expect("a villager plans only for their role's goals").1
            }
        }
    }

    /// The obligations that bind the role.
    pub fn duties(&self) -> impl Iterator<Item = NormId> {
        self.others
            .iter()
            .map_while(|&(goal, _)| if let Goal::Duty(norm) = goal { Some(norm) } else { None })
    }

    /// Whether `action` could be a step towards meeting `need`.
    pub fn serves(&self, need: NeedId, action: ActionId) -> bool {
        self.needs[need.index()].domain.uses(action.0)
    }
}

impl Approach {
    fn none() -> Self {
        let domain = Domain::new(&[], Quantity::Progress.into()).expect("it has one counter");
        Self { domain, nearest: Vec::new(), novel: Vec::new() }
    }

    fn new(scene: &Scene, role: RoleId, goal: Goal) -> Result<Self, SetupError> {
        let mut operators = vec![Operator::default(); scene.actions.len()];
        for &id in &scene.roles[role].may {
            if let Some(progress) = progress(scene, goal, id) {
                operators[id.index()] = operator(scene, &scene.actions[id], progress);
            }
        }
        let domain = Domain::new(&operators, Quantity::Progress.into()).map_err(|cause| {
            SetupError::Planning {
                role: scene.roles.name(role).to_owned(),
                goal: goal.name(scene).to_owned(),
                cause,
            }
        })?;
        let useful = |novel| {
            let domain = &domain;
            move |action: &ActionId| {
                domain.uses(action.0)
                    && scene.actions[*action].novel == novel
                    && goal != Goal::Meeting(*action)
            }
        };
        let open =
            || scene.objects.iter().filter(|&(kind, _)| scene.closed_venue(kind, role).is_none());
        let nearest = open().map(|(id, kind)| {
            (id, kind.actions.iter().copied().filter(useful(false)).collect::<Vec<_>>())
        });
        let novel =
            (0..scene.actions.len()).map(ActionId::new).filter(useful(true)).map(|action| {
                let kinds = open().filter(|(_, kind)| kind.actions.contains(&action));
                (action, kinds.map(|(id, _)| id).collect())
            });
        let (nearest, novel) =
            (nearest.filter(|(_, actions)| !actions.is_empty()).collect(), novel.collect());
        Ok(Self { domain, nearest, novel })
    }
}

/// How far one action takes `goal`, or `None` if it has no place in a plan for it.
pub(super) fn progress(scene: &Scene, goal: Goal, id: ActionId) -> Option<i16> {
    let action = &scene.actions[id];
    let reservoirs = match goal {
        Goal::Pastime => return action.pastime.then_some(1),
        Goal::Emotion(_) | Goal::Pleasure(_) => return None,
        Goal::Duty(norm) => return Some(scene.norms[norm].actions.contains(&id).into()),
        Goal::Directed(brief) => return Some(brief.is_met_by(id, action).into()),
        // One protocol at a time.
        Goal::Meeting(half) => {
            return (id == half || action.protocol.is_none()).then_some((id == half).into());
        }
        Goal::Need(need) => match scene.needs[need].provisions {
            Some(provisions) => {
                let worth = |goods: &[(ItemId, u16)]| -> f32 {
                    goods
                        .iter()
                        .map(|&(item, count)| {
                            scene.items[item].worth(provisions.against) * f32::from(count)
                        })
                        .sum()
                };
                // Taking food out would undo the goal.
                if worth(&action.fetches) > 0.0 {
                    return None;
                }
                if action.store == StoreKind::Own { worth(&action.stores) } else { 0.0 }
            }
            None => {
                let sum = |amounts: &[(NeedId, f32)]| -> f32 {
                    amounts
                        .iter()
                        .filter(|&&(other, _)| other == need)
                        .map(|&(_, amount)| amount)
                        .sum()
                };
                match sum(&action.exertion.refills) {
                    rate if rate > 0.0 && action.until_satisfied => 1.0,
                    rate => {
                        sum(&action.restores)
                            + scene.needs[need].flow.fastest(rate) * action.seconds as f32
                                / DAY as f32
                    }
                }
            }
        },
    };
    // Rounded down, or a plan could fall just short and leave a sliver of its goal to linger.
    Some(((reservoirs * FULL) as i16).max((reservoirs > 0.0).into()))
}

/// A plan never takes out what it puts in, or fills room that it frees, so the search has no
/// loop through the store.
pub(super) fn operator(scene: &Scene, action: &Action, progress: i16) -> Operator {
    let needs = action.inputs();
    let mut changes = vec![(Quantity::Progress.into(), progress)];
    changes.extend(
        action.spends().map(|(item, count)| (Quantity::Carried(item).into(), -(count as i16))),
    );
    changes.extend(
        action.receives().map(|(item, count)| (Quantity::Carried(item).into(), count as i16)),
    );
    changes.extend(
        action
            .fetches
            .iter()
            .map(|&(item, count)| (Quantity::Stored(action.store, item).into(), -(count as i16))),
    );
    let room = action.room_change(scene).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
    changes
        .push((Quantity::Room.into(), if action.fetches.is_empty() { room } else { room.min(0) }));
    Operator {
        needs: needs.map(|item| (Quantity::Carried(item).into(), action.requires(item))).collect(),
        changes,
    }
}
