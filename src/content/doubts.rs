//! Reasoning about a scene that loads: what could never be made, reached, done or met.
//!
//! It starts from empty hands and stores, keeps to the norms, counts on no charity, and ignores
//! time, distance and stock.

use itertools::Itertools;

use super::actions::{Action, StoreKind};
use super::objects::Placement;
use super::protocols::Phase;
use super::scene::Scene;
use super::speech::one_named;
use super::table::{ActionId, ItemId, KindId, NeedId, RoleId};

/// Something that is allowed, but is probably not meant.
pub(super) struct Doubt {
    /// The keys that lead to where it is written.
    pub keys: [String; 2],
    pub message: String,
}

pub(super) fn doubt(table: &str, name: &str, message: String) -> Doubt {
    Doubt { keys: [table.into(), name.into()], message }
}

fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

/// What each role can come to do, found by trying everything until nothing is new.
struct Reach<'a> {
    scene: &'a Scene,
    roles: Vec<RoleId>,
    done: Vec<(RoleId, ActionId)>,
    held: Vec<(RoleId, ItemId)>,
    stored: Vec<(RoleId, StoreKind, ItemId)>,
}

impl<'a> Reach<'a> {
    fn of(scene: &'a Scene, founded: &[RoleId]) -> Self {
        // A story's few players are chosen, and are not meant to cover every trade.
        let is_by_share = founded.is_empty() || !scene.cast.players.is_empty();
        let roles = scene
            .peopled_roles()
            .filter(|&(id, role)| founded.contains(&id) || is_by_share && role.share > Some(0.0));
        let mut reach = Self {
            scene,
            roles: roles.map(|(id, _)| id).collect(),
            done: Vec::new(),
            held: Vec::new(),
            stored: Vec::new(),
        };
        loop {
            let open = reach
                .roles
                .iter()
                .flat_map(|&role| scene.roles[role].may.iter().map(move |&id| (role, id)));
            let new: Vec<_> = open
                .filter(|&(role, id)| {
                    !reach.done.contains(&(role, id)) && reach.obstacle(role, id).is_none()
                })
                .collect();
            if new.is_empty() {
                return reach;
            }
            for &(role, id) in &new {
                let action = &scene.actions[id];
                let is_favour = action.asks_help(scene);
                reach
                    .held
                    .extend(action.receives().filter(|_| !is_favour).map(|(item, _)| (role, item)));
                reach
                    .stored
                    .extend(action.stores.iter().map(|&(item, _)| (role, action.store, item)));
            }
            reach.done.extend(new);
        }
    }

    fn is_placed(&self, kind: KindId) -> bool {
        let count = |place: &Placement| match *place {
            Placement::Inside { building, count } | Placement::Forecourt { building, count } => {
                let site = &self.scene.site;
                let is_built = match &site.plan {
                    Some(plan) => plan.buildings.iter().any(|(one, _)| one.kind == building),
                    None => site.buildings[building].placed.iter().any(|siting| siting.count > 0),
                };
                count * u8::from(is_built)
            }
            Placement::District { count, .. }
            | Placement::Bank { count, .. }
            | Placement::Lanes { count } => count,
            Placement::Hall { count }
            | Placement::SideRoom { count }
            | Placement::Roof { count } => count,
        };
        self.scene.objects[kind].placed.iter().any(|place| count(place) > 0)
            || self
                .scene
                .site
                .plan
                .iter()
                .flat_map(|plan| &plan.objects)
                .any(|one| one.kind == kind)
    }

    fn is_open(&self, kind: KindId, role: RoleId) -> bool {
        let is_shut = self
            .scene
            .venues
            .iter()
            .any(|(_, venue)| venue.capacity == 0 && venue.objects.contains(&kind));
        self.is_placed(kind) && !is_shut && self.scene.closed_venue(kind, role).is_none()
    }

    fn has_place(&self, role: RoleId, id: ActionId) -> bool {
        self.scene
            .objects
            .iter()
            .any(|(kind, object)| object.actions.contains(&id) && self.is_open(kind, role))
    }

    /// What keeps a role from its own part in an action.
    fn lack(&self, role: RoleId, id: ActionId) -> Option<String> {
        let (scene, action) = (self.scene, &self.scene.actions[id]);
        if let Some(norm) = scene.roles[role].prohibition(id) {
            return Some(format!("breaks the norm `{}`", scene.norms.name(norm)));
        } else if !scene.roles[role].can(id) {
            return Some("is not in its `may`".into());
        }
        let mut inputs = action.inputs();
        let mut fetched = action.fetches.iter().map(|&(item, _)| item);
        let missing = inputs.find(|&item| !self.held.contains(&(role, item)));
        let missing = missing.or_else(|| {
            fetched.find(|&item| {
                let is_put_by = |&(by, store, what): &_| {
                    (store, what) == (action.store, item)
                        && (by == role || is_shared(scene, role, store))
                };
                !self.stored.iter().any(is_put_by)
            })
        });
        let missing =
            missing.map(|item| format!("needs `{}`, which it cannot get", scene.items.name(item)));
        missing.or_else(|| (action.room_change(scene) < 0).then(|| self.lack_of_room(role))?)
    }

    fn lack_of_room(&self, role: RoleId) -> Option<String> {
        let scene = self.scene;
        let containers =
            || scene.items.iter().filter(|(_, item)| item.room() > 0).map(|(id, _)| id);
        let is_shelved = |&(by, store, item): &(RoleId, StoreKind, ItemId)| {
            store == StoreKind::Own
                && (by == role || is_shared(scene, role, store))
                && containers().contains(&item)
        };
        (!self.stored.iter().any(is_shelved)).then(|| {
            format!(
                "needs room in the store, and it cannot put there any {}",
                listed(containers().map(|id| scene.items.name(id)))
            )
        })
    }

    fn obstacle(&self, role: RoleId, id: ActionId) -> Option<String> {
        let scene = self.scene;
        let is_hosted = || {
            self.done
                .iter()
                .any(|&(_, host)| scene.actions[host].with.is_some_and(|with| with.action == id))
        };
        let has_guest = |part| self.roles.iter().any(|&other| self.lack(other, part).is_none());
        self.lack(role, id).or_else(|| match scene.actions[id].with {
            _ if is_hosted() => None,
            _ if !self.has_place(role, id) && scene.is_guest_part(id) => {
                Some("needs a host, and nobody can be one".into())
            }
            _ if !self.has_place(role, id) => {
                Some("is offered by no object that it can reach".into())
            }
            Some(with) if !has_guest(with.action) => Some(format!(
                "needs someone to `{}`, and nobody can",
                scene.actions.name(with.action)
            )),
            _ => None,
        })
    }

    fn unmet_need(&self, role: RoleId, id: NeedId) -> Option<Doubt> {
        let (scene, need) = (self.scene, &self.scene.needs[id]);
        let meets = |action: &Action| match need.provisions {
            Some(provisions) => {
                action.store == StoreKind::Own
                    && action
                        .stores
                        .iter()
                        .any(|&(item, _)| scene.items[item].worth(provisions.against) > 0.0)
            }
            None => {
                action.restores.iter().chain(&action.exertion.refills).any(|&(met, _)| met == id)
            }
        };
        let ways =
            || scene.actions.iter().filter(|(_, action)| meets(action)).map(|(action, _)| action);
        if need.drain * scene.roles[role].drain_factor(id) == 0.0
            || ways().any(|action| self.done.contains(&(role, action)))
        {
            return None;
        }
        let own = ways().filter(|&action| scene.roles[role].can(action));
        let reasons: Vec<_> = own
            .filter_map(|action| {
                Some(format!("`{}` {}", scene.actions.name(action), self.obstacle(role, action)?))
            })
            .collect();
        let why = match (reasons.is_empty(), ways().next()) {
            (true, None) => "no action refills it".into(),
            (true, Some(_)) => format!(
                "it may do none of {}",
                listed(ways().map(|action| scene.actions.name(action)))
            ),
            (false, _) => reasons.join("; "),
        };
        let (role, need) = (scene.roles.name(role), scene.needs.name(id));
        Some(doubt(
            "roles",
            role,
            format!("{} with empty hands cannot meet `{need}`: {why}", one_named(role)),
        ))
    }

    fn unmade_item(&self, id: ItemId) -> Option<Doubt> {
        let (scene, name) = (self.scene, self.scene.items.name(id));
        if self.held.iter().any(|&(_, item)| item == id) {
            return None;
        }
        let makers = scene.actions.iter().filter(|(_, action)| {
            !action.is_trade && action.gives.iter().any(|&(item, _)| item == id)
        });
        let reason = |(action, _)| {
            let mut tried = self.roles.iter().filter(|&&role| scene.roles[role].can(action));
            let why = tried.find_map(|&role| {
                let obstacle = self.obstacle(role, action)?;
                Some(format!("by {} {obstacle}", one_named(scene.roles.name(role))))
            });
            format!(
                "`{}` {}",
                scene.actions.name(action),
                why.unwrap_or("is open to no role that has people".into())
            )
        };
        let reasons: Vec<_> = makers.map(reason).collect();
        let why =
            if reasons.is_empty() { "no action `gives` it".into() } else { reasons.join("; ") };
        Some(doubt("items", name, format!("nobody makes `{name}`: {why}")))
    }

    fn unreached_object(&self, id: KindId) -> Option<Doubt> {
        let name = self.scene.objects.name(id);
        let building = self.scene.objects[id].placed.iter().find_map(|place| match *place {
            Placement::Inside { building, .. } | Placement::Forecourt { building, .. } => {
                Some(building)
            }
            _ => None,
        });
        let why = match building.map(|building| self.scene.site.buildings.name(building)) {
            _ if self.is_placed(id) => "a venue shuts out every role".into(),
            Some(building) => format!(
                "it stands in {}, and the site has none; add one, or put {} elsewhere",
                one_named(building),
                one_named(name)
            ),
            None => "none is `placed` anywhere".into(),
        };
        (!self.roles.iter().any(|&role| self.is_open(id, role)))
            .then(|| doubt("objects", name, format!("nobody can reach `{name}`: {why}")))
    }

    fn empty_role(&self, id: RoleId) -> Option<Doubt> {
        let (scene, name) = (self.scene, self.scene.roles.name(id));
        let is_taken =
            |&action: &ActionId| self.roles.iter().any(|&role| scene.roles[role].can(action));
        let own = scene.roles[id].may.iter().copied().filter(|action| !is_taken(action));
        let own = listed(own.map(|action| scene.actions.name(action)));
        let hint = match (scene.roles[id].share > Some(0.0), scene.roles[id].heads_household) {
            (true, true) => "; a house has one trade, so add houses",
            (true, false) => "; its share comes to nobody, so add people",
            (false, _) => "",
        };
        (!own.is_empty()).then(|| {
            doubt("roles", name, format!("there is no `{name}`, so nobody may take {own}{hint}"))
        })
    }

    fn untaken_action(&self, id: ActionId) -> Option<Doubt> {
        let (scene, name) = (self.scene, self.scene.actions.name(id));
        let mut states = scene.protocols.iter().flat_map(|(_, protocol)| protocol.states.iter());
        let is_gesture = states.any(|(_, state)| matches!(state.does, Phase::Gesture { host, guest } if host == id || guest == Some(id)))
            || scene.answers.iter().any(|(_, answer)| answer.gesture == Some(id));
        let ban = self.roles.iter().find_map(|&role| scene.roles[role].prohibition(id));
        let why = ban.map_or(
            "it must be in the `may` of a role that has a `share` above 0".into(),
            |norm| format!("the norm `{}` forbids it", scene.norms.name(norm)),
        );
        // A role with no people has a warning of its own.
        let is_taken = is_gesture || scene.peopled_roles().any(|(_, role)| role.can(id));
        (!is_taken).then(|| {
            doubt(
                if scene.actions[id].is_trade { "trades" } else { "actions" },
                name,
                format!("no role may take `{name}`: {why}"),
            )
        })
    }
}

/// Whether a role can count on what other roles put in a store. A house has only one trade.
fn is_shared(scene: &Scene, role: RoleId, store: StoreKind) -> bool {
    store == StoreKind::Common || scene.site.shared_stores && !scene.roles[role].heads_household
}

pub(super) fn doubts(scene: &Scene, founded: &[RoleId]) -> Vec<Doubt> {
    let reach = Reach::of(scene, founded);
    let needs =
        reach.roles.iter().flat_map(|&role| scene.needs.ids().map(move |need| (role, need)));
    (scene.peopled_roles().filter_map(|(id, _)| reach.empty_role(id)))
        .chain(scene.objects.ids().filter_map(|id| reach.unreached_object(id)))
        .chain(scene.actions.ids().filter_map(|id| reach.untaken_action(id)))
        .chain(scene.items.ids().filter_map(|id| reach.unmade_item(id)))
        .chain(needs.filter_map(|(role, need)| reach.unmet_need(role, need)))
        .collect()
}
