//! What one role can do towards each goal: the scene's actions, as the planner's operators.

use crate::content::{Action, ActionId, DAY, Id, ItemId, KindId, NeedId, RoleId, Scene};
use crate::planner::{Counter, Domain, Operator};
use crate::sim::{Goal, SetupError};

/// The planner counts a reservoir in hundredths.
pub(super) const FULL: f32 = 100.0;

/// What the planner's counters stand for.
#[derive(Clone, Copy)]
pub(super) enum Quantity {
    /// Towards the goal, from 0.
    Progress,
    /// Left in the store.
    Room,
    Carried(ItemId),
    Stored(ItemId),
}

impl From<Quantity> for Counter {
    fn from(quantity: Quantity) -> Self {
        Counter(match quantity {
            Quantity::Progress => 0,
            Quantity::Room => 1,
            Quantity::Carried(item) => 2 + 2 * item.0,
            Quantity::Stored(item) => 3 + 2 * item.0,
        })
    }
}

impl From<Counter> for Quantity {
    fn from(Counter(number): Counter) -> Self {
        match number {
            0 => Self::Progress,
            1 => Self::Room,
            _ if number % 2 == 0 => Self::Carried(ItemId(number / 2 - 1)),
            _ => Self::Stored(ItemId(number / 2 - 1)),
        }
    }
}

pub(in crate::sim) struct Repertoire {
    needs: Vec<Approach>,
    meetings: Vec<(ActionId, Approach)>,
    pastime: Approach,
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
    pub fn new(scene: &Scene, role: RoleId) -> Result<Self, SetupError> {
        let approach = |goal| Approach::new(scene, role, goal);
        let halves =
            scene.roles[role].may.iter().filter(|&&action| scene.actions[action].trade.is_some());
        Ok(Self {
            needs: scene
                .needs
                .ids()
                .map(|need| approach(Goal::Need(need)))
                .collect::<Result<_, _>>()?,
            meetings: halves
                .map(|&half| Ok((half, approach(Goal::Meeting(half))?)))
                .collect::<Result<_, SetupError>>()?,
            pastime: approach(Goal::Pastime)?,
        })
    }

    pub(super) fn approach(&self, goal: Goal) -> &Approach {
        match goal {
            Goal::Need(need) => &self.needs[need.index()],
            Goal::Meeting(action) => {
                let found = self.meetings.iter().find(|&&(half, _)| half == action);
                &found.expect("requests go only to the role that has the other half").1
            }
            Goal::Pastime => &self.pastime,
        }
    }

    /// Whether `action` could be a step towards meeting `need`.
    pub fn serves(&self, need: NeedId, action: ActionId) -> bool {
        self.needs[need.index()].domain.uses(action.0)
    }
}

impl Approach {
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
            move |action: &ActionId| domain.uses(action.0) && scene.actions[*action].novel == novel
        };
        let nearest = scene.objects.iter().map(|(id, kind)| {
            (id, kind.actions.iter().copied().filter(useful(false)).collect::<Vec<_>>())
        });
        let novel =
            (0..scene.actions.len()).map(ActionId::new).filter(useful(true)).map(|action| {
                let kinds = scene.objects.iter().filter(|(_, kind)| kind.actions.contains(&action));
                (action, kinds.map(|(id, _)| id).collect())
            });
        let (nearest, novel) =
            (nearest.filter(|(_, actions)| !actions.is_empty()).collect(), novel.collect());
        Ok(Self { domain, nearest, novel })
    }
}

/// How far one action takes `goal`, or `None` if it has no place in a plan for it.
fn progress(scene: &Scene, goal: Goal, id: ActionId) -> Option<i16> {
    let action = &scene.actions[id];
    let reservoirs = match goal {
        Goal::Pastime => return action.pastime.then_some(1),
        // One meeting at a time.
        Goal::Meeting(half) => {
            return (id == half || action.trade.is_none()).then_some((id == half).into());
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
                worth(&action.stores)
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
                    rate => sum(&action.restores) + rate * action.seconds as f32 / DAY as f32,
                }
            }
        },
    };
    Some((reservoirs * FULL).ceil() as i16)
}

/// A plan never takes out what it puts in, or fills room that it frees, so the search has no
/// loop through the store.
fn operator(scene: &Scene, action: &Action, progress: i16) -> Operator {
    let needs =
        action.spends().map(|(item, _)| item).chain(action.tools.iter().map(|&(tool, _)| tool));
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
            .map(|&(item, count)| (Quantity::Stored(item).into(), -(count as i16))),
    );
    let room = action.room_change(scene).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
    changes
        .push((Quantity::Room.into(), if action.fetches.is_empty() { room } else { room.min(0) }));
    Operator {
        needs: needs.map(|item| (Quantity::Carried(item).into(), action.requires(item))).collect(),
        changes,
    }
}
