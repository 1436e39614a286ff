//! A whole scene: every rule of one village, checked.

use serde::{Deserialize, Serialize};

use super::actions::Action;
use super::behaviour::Behaviour;
use super::cast::Cast;
use super::character::{Character, Trait};
use super::diagnostics::SceneError;
use super::files::{Override, assemble};
use super::games::Game;
use super::genes::Genetics;
use super::goals::{Answer, Helpers};
use super::incidents::Incident;
use super::items::Item;
use super::minds::{Competition, Cue, Emotion, Fact, Skill};
use super::needs::{Need, Provisions};
use super::norms::{Norm, Venue};
use super::objects::ObjectKind;
use super::personality::Temperaments;
use super::protocols::Protocol;
use super::reader::{Fields, Names, read_file};
use super::roles::{self, Role};
use super::script::{self, Beat};
use super::seed::Seed;
use super::site::Site;
use super::speech::Speech;
use super::table::{
    ActionId, AimId, AnswerId, BuildingKindId, CueId, DistrictId, EmotionId, FactId, GameId,
    GeneId, HelperId, IncidentId, ItemId, KindId, NeedId, NormId, PersonalityId, PlayerId,
    ProtocolId, RoleId, SkillId, Table, TraitId, VenueId,
};
use super::trades::add_trades;
use super::tree::Node;
use super::visitor::Visiting;

pub const MAX_POPULATION: u32 = 250_000;
/// A walker's pace on screen at normal speed, in metres a second.
const WALKING_PACE: f32 = 1.3;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scene {
    pub name: String,
    pub seed: Seed,
    /// Besides the cast.
    pub population: u32,
    /// Clock seconds for each second that bodies move.
    pub compression: f32,
    pub needs: Table<NeedId, Need>,
    pub items: Table<ItemId, Item>,
    pub actions: Table<ActionId, Action>,
    pub objects: Table<KindId, ObjectKind>,
    pub roles: Table<RoleId, Role>,
    pub cues: Table<CueId, Cue>,
    pub facts: Table<FactId, Fact>,
    pub emotions: Table<EmotionId, Emotion>,
    pub skills: Table<SkillId, Skill>,
    pub protocols: Table<ProtocolId, Protocol>,
    pub norms: Table<NormId, Norm>,
    pub venues: Table<VenueId, Venue>,
    pub traits: Table<TraitId, Trait>,
    pub character: Character,
    /// What a visitor is told of each.
    pub goals: Table<AimId, String>,
    pub answers: Table<AnswerId, Answer>,
    pub speech: Speech,
    pub games: Table<GameId, Game>,
    pub visitor: Visiting,
    pub cast: Cast,
    /// In order of time.
    pub script: Vec<Beat>,
    pub incidents: Table<IncidentId, Incident>,
    pub competition: Competition,
    pub behaviour: Behaviour,
    pub genetics: Genetics,
    pub site: Site,
    /// All its files as one, as they were read.
    pub text: String,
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
    read_tree(assemble(scene, overrides)?.tree)
}

pub(super) fn read_tree(mut tree: Node) -> Result<Scene, SceneError> {
    let scene = read_file(&tree, |f| {
        let (site, genetics) = (f.required("site"), f.required("genetics"));
        site.record(|site| genetics.record(|genetics| Scene::read(f, site, genetics)))
    })?;
    tree.keep_removals();
    Ok(Scene { text: tree.to_ron(0), ..scene })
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
    pub buildings: Names<'a, BuildingKindId>,
    pub cues: Names<'a, CueId>,
    pub facts: Names<'a, FactId>,
    pub emotions: Names<'a, EmotionId>,
    pub skills: Names<'a, SkillId>,
    pub protocols: Names<'a, ProtocolId>,
    pub norms: Names<'a, NormId>,
    pub venues: Names<'a, VenueId>,
    pub traits: Names<'a, TraitId>,
    pub goals: Names<'a, AimId>,
    pub helpers: Names<'a, HelperId>,
    pub answers: Names<'a, AnswerId>,
    pub personalities: Names<'a, PersonalityId>,
    pub players: Names<'a, PlayerId>,
    pub games: Names<'a, GameId>,
    pub incidents: Names<'a, IncidentId>,
}

impl Scene {
    /// Whether every id that an event can hold means the same in both.
    pub fn is_numbered_as(&self, other: &Self) -> bool {
        macro_rules! same {
            ($($($table:ident).+),*) => { $(self.$($table).+.names().eq(other.$($table).+.names()))&&* };
        }
        let activities = |scene: &'_ Self| {
            scene.actions.iter().map(|(_, action)| action.activity.clone()).collect::<Vec<_>>()
        };
        same!(
            needs,
            items,
            actions,
            roles,
            facts,
            emotions,
            norms,
            protocols,
            traits,
            answers,
            games,
            incidents,
            visitor.deeds
        ) && activities(self) == activities(other)
    }

    /// Metres walked in a clock second.
    pub fn walking_speed(&self) -> f32 {
        WALKING_PACE / self.compression
    }

    /// Clock seconds for a walk, rounded up in whole numbers so that two walks never take less
    /// than their sum would.
    pub fn walking_seconds(&self, decimetres: u16) -> u32 {
        let milliseconds_each = (100.0 / self.walking_speed()) as u32;
        (u32::from(decimetres) * milliseconds_each).div_ceil(1000)
    }

    /// The roles that people can have, as against those that are only inherited from.
    pub fn peopled_roles(&self) -> impl Iterator<Item = (RoleId, &Role)> {
        self.roles.iter().filter(|(_, role)| role.share.is_some())
    }

    /// The youngest and oldest age of a role, in years.
    pub fn ages(&self, role: RoleId) -> (f32, f32) {
        self.roles[role].ages.unwrap_or(self.genetics.ages)
    }

    /// Whether `action` is the guests' part of some action.
    pub fn is_guest_part(&self, action: ActionId) -> bool {
        self.actions.iter().any(|(_, host)| host.with.is_some_and(|with| with.action == action))
    }

    /// The first venue at this kind of object that does not admit the role.
    pub fn closed_venue(&self, kind: KindId, role: RoleId) -> Option<VenueId> {
        let is_closed = |venue: &Venue| {
            venue.objects.contains(&kind) && !self.roles[role].is_among(&venue.admits)
        };
        self.venues.iter().find(|(_, venue)| is_closed(venue)).map(|(id, _)| id)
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
            buildings: site.required("buildings").names("kind of building"),
            cues: f.optional("cues").names("cue"),
            facts: f.optional("facts").names("fact"),
            emotions: f.optional("emotions").names("emotion"),
            skills: f.optional("skills").names("skill"),
            protocols: f.optional("protocols").names("protocol"),
            norms: f.optional("norms").names("norm"),
            venues: f.optional("venues").names("venue"),
            traits: f.optional("traits").names("trait"),
            goals: f.optional("goals").names("goal"),
            helpers: f.optional("helpers").names("helper"),
            answers: f.optional("answers").names("answer"),
            personalities: f.optional("personalities").names("personality"),
            players: f.optional("cast").names("member of the cast"),
            games: f.optional("games").names("game"),
            incidents: f.optional("events").names("event"),
        };
        let needs = names.needs.read(|f| Need::read(f, names));
        let facts = names.facts.read(|f| Fact::read(f, names));
        let facts =
            facts.map(|id, fact| Fact { implies: Fact::closure([id], &facts), ..fact.clone() });
        let traits = names.traits.read(|f| Trait::read(f, names, &facts));
        let (character, temperaments) = f.optional("character").record(|f| {
            let (character, pool) = Character::read(f, names, &facts, &traits);
            let (helpers, spread) = (
                Helpers::read(f.optional("scatter"), names),
                f.optional("spread").number(0.0..=1.0),
            );
            (character, Temperaments::new(pool, helpers, spread, names))
        });
        let script = script::read(f.optional("script"), names, &temperaments);
        let mut scene = Self {
            name: f.required("name").text(),
            seed: Seed(f.required("seed").whole(0..=u64::MAX)),
            population: f.required("population").whole(0..=MAX_POPULATION),
            compression: f.optional("compression").number_or(8.0, 1.0..=100.0),
            competition: Competition::read(f.optional("competition"), &needs, names),
            needs,
            items: names.items.read(|f| Item::read(f, names)),
            actions: names.actions.read(|f| Action::read(f, names)),
            objects: names.objects.read(|f| ObjectKind::read(f, names)),
            roles: names.roles.read(|f| Role::read(f, names)),
            cues: names.cues.entries.map(|_, &cue| Cue::read(cue, names)),
            goals: names.goals.entries.map(|_, about| about.text()),
            answers: names.answers.read(|f| Answer::read(f, names, &facts)),
            visitor: f.optional("visitor").record(|f| Visiting::read(f, names, &facts)),
            games: names.games.read(|f| Game::read(f, names)),
            cast: Cast::read(names, &temperaments),
            script: script.iter().map(|(beat, _)| beat.clone()).collect(),
            facts,
            traits,
            character,
            emotions: names.emotions.read(|f| Emotion::read(f, names)),
            skills: names.skills.read(|f| Skill::read(f, names)),
            protocols: names.protocols.entries.map(|id, protocol| {
                protocol.record(|f| Protocol::read(names.protocols.entries.name(id), f, names))
            }),
            norms: names.norms.entries.map(|_, &norm| Norm::read(norm, names)),
            venues: names.venues.read(|f| Venue::read(f, names)),
            incidents: names.incidents.read(|f| Incident::read(f, names)),
            speech: f.optional("speech").record(|f| Speech::read(f, names)),
            text: String::new(),
            behaviour: f.required("behaviour").record(|f| Behaviour::read(f, names)),
            genetics: Genetics::read(genetics, names, temperaments),
            site: Site::read(site, names),
        };
        add_trades(
            f.optional("trades"),
            names,
            &mut scene.actions,
            &mut scene.objects,
            &mut scene.roles,
        );
        scene.roles = roles::complete(&scene.roles, &scene.norms, names);
        if roles.all_sound() && scene.peopled_roles().all(|(_, role)| role.share == Some(0.0)) {
            roles.reject("at least one role needs a `share` above 0");
        }
        scene.complete_actions();
        scene.traits =
            scene.traits.map(|_, own| Trait { temptations: own.tempting(&scene), ..own.clone() });
        scene.character.opportunities = Character::opportunities(&scene);
        if f.whole.all_sound() {
            scene.check_across_tables(names);
            for (beat, written) in script {
                beat.objection(&scene).into_iter().for_each(|why| written.reject(why));
            }
        }
        scene
    }

    /// Fills in what an action leaves to its name and to the things that it eats.
    fn complete_actions(&mut self) {
        for id in self.actions.ids() {
            let spoken = self.actions.name(id).replace('_', " ");
            let action = self.actions.get_mut(id);
            for facts in [&mut action.states, &mut action.refusal_states] {
                *facts = Fact::closure(facts.clone(), &self.facts);
            }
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
