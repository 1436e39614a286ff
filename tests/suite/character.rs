//! Traits as conditionals. The first eight tests are Evans's desiderata, in his order.

use std::collections::BTreeSet;

use ubaid::content::{Id, MOST_TRAITS, Personality, Scene, Sex, Tick, TraitId};
use ubaid::run::Run;
use ubaid::sim::{Doing, Edit, Event, Goal, Happening, Setback, Simulation, VillagerId};

use crate::support::{days, diary, events_until, finished, load_files, scene, village};

/// `village` with more rules.
fn village_with(more: &str) -> Result<Scene, String> {
    load_files(&[("mine.ron", format!(r#"(extends: "village", {more})"#).as_bytes())])
}

fn ids(scene: &Scene, traits: &[&str]) -> Vec<TraitId> {
    traits.iter().map(|name| scene.traits.id(name).unwrap()).collect()
}

/// Gives each villager the traits for their number, and no others, and no other character.
fn cast<'a>(mut simulation: Simulation, traits: impl Fn(u32) -> &'a [&'a str]) -> Simulation {
    for villager in (0..simulation.headcount()).map(VillagerId::new) {
        let traits = ids(simulation.scene(), traits(villager.0));
        let priorities = vec![0.0; simulation.scene().goals.len()];
        let personality = Personality { traits, priorities, ..Personality::default() };
        simulation.edit(Edit::Personality { villager, personality }).unwrap();
    }
    simulation
}

/// Some days of a run, to be questioned.
struct Story {
    simulation: Simulation,
    events: Vec<Event>,
}

/// Who felt something, and toward whom.
type Felt = (VillagerId, Option<VillagerId>);

impl Story {
    fn of(mut simulation: Simulation, length: u64) -> Self {
        Self { events: events_until(&mut simulation, days(length)), simulation }
    }

    fn doers(&self, action: &str) -> Vec<VillagerId> {
        let is_it = |event: &&Event| finished(self.simulation.scene(), event) == Some(action);
        self.events.iter().filter(is_it).map(|event| event.villager).collect()
    }

    fn felt(&self, feeling: &str, fact: &str) -> Vec<Felt> {
        let scene = self.simulation.scene();
        let wanted = (scene.emotions.id(feeling).unwrap(), scene.facts.id(fact).unwrap());
        let felt = |event: &Event| match event.what {
            Happening::Emotion { emotion, target, cause } if (emotion, cause) == wanted => {
                Some((event.villager, target))
            }
            _ => None,
        };
        self.events.iter().filter_map(felt).collect()
    }
}

#[test]
fn a_personality_is_a_few_compatible_traits_and_they_run_in_families() {
    let simulation = village(&["population=600"]);
    let scene = simulation.scene();
    let (mut kinds, mut seen) = (BTreeSet::new(), BTreeSet::<TraitId>::new());
    let (mut with_parent, mut with_other) = (0, 0);
    for one in simulation.villagers() {
        let traits = &one.personality().traits;
        assert!((1..=MOST_TRAITS).contains(&traits.len()));
        assert_eq!(scene.genetics.temperaments.traits.objection(traits), None);
        kinds.insert(BTreeSet::from_iter(traits));
        seen.extend(traits);
        let Some([mother, _]) = one.parents() else { continue };
        let shared = |id| {
            let theirs = &simulation.villager(id).unwrap().personality().traits;
            traits.iter().filter(|own| theirs.contains(own)).count()
        };
        with_parent += shared(mother);
        with_other += shared(VillagerId((one.id().0 + 300) % 600));
    }
    assert!(seen.len() >= 40 && kinds.len() > 500, "{} and {}", seen.len(), kinds.len());
    assert!(with_parent > 2 * with_other, "{with_parent} against {with_other}");
}

#[test]
fn with_every_need_met_the_mean_insult_and_the_extroverted_seek_strangers() {
    let calm: Vec<_> = (scene("village", &[]).needs.names())
        .flat_map(|need| [format!("needs.{need}.critical=0"), format!("needs.{need}.drain=0")])
        .collect();
    let calm = village(&calm.iter().map(String::as_str).collect::<Vec<_>>());
    let traits = |number| [&["mean_spirited"][..], &["extroverted"], &[], &[]][number as usize % 4];
    let story = Story::of(cast(calm, traits), 2);

    let insulters = [story.doers("insult"), story.doers("play_trick")].concat();
    assert!(insulters.len() >= 30 && insulters.iter().all(|id| id.0 % 4 == 0));
    let talk = Goal::Pleasure(story.simulation.scene().actions.id("talk").unwrap());
    let seeks = |event: &&Event| matches!(event.what, Happening::Goal(goal) if goal == talk);
    assert!(story.events.iter().filter(seeks).all(|event| event.villager.0 % 4 == 1));
    let thrills = story.felt("excitement", "chat");
    assert!(thrills.len() >= 30);
    let home = |id| story.simulation.villager(id).unwrap().home();
    assert!(thrills.iter().all(|&(id, other)| home(id) != home(other.unwrap())));
}

#[test]
fn one_insult_upsets_most_angers_the_irascible_and_is_paid_back_by_the_vengeful() {
    let traits =
        |number| [&["mean_spirited"][..], &["irascible"], &["vengeful"], &[]][number as usize % 4];
    let story = Story::of(cast(village(&[]), traits), 3);
    for (emotion, fact, kinds) in [
        ("upset", "meanness", &[0, 3][..]),
        ("anger", "meanness", &[1]),
        ("vengefulness", "harm", &[2]),
    ] {
        let felt: BTreeSet<_> = story.felt(emotion, fact).iter().map(|(id, _)| id.0 % 4).collect();
        assert_eq!(Vec::from_iter(felt), kinds, "{emotion}");
    }

    let mut simulation = cast(village(&[]), traits);
    let grudge = simulation.scene().emotions.id("vengefulness").unwrap();
    let mut settled = 0;
    while simulation.now() < days(2) {
        let grudges: Vec<_> = (simulation.villagers())
            .filter_map(|one| Some((one.id(), one.feeling_toward(grudge)?, one.partner())))
            .collect();
        let until = simulation.now() + 30;
        let events = events_until(&mut simulation, until);
        for (id, enemy, partner) in grudges {
            if simulation.villager(id).unwrap().feeling_toward(grudge).is_none() {
                // Leaving an enemy to wait for help that was promised is revenge at a distance.
                let is_stood_up = diary(&events, enemy).iter().any(|event| {
                    matches!(event.what, Happening::PlanFailed { cause: Setback::TimedOut(by), .. } if by == id)
                });
                assert!(partner == Some(enemy) || is_stood_up, "{:?}", diary(&events, enemy));
                settled += 1;
            }
        }
    }
    assert!(settled >= 5, "{settled}");
}

#[test]
fn a_trait_written_in_one_place_changes_both_plans_and_feelings() {
    let more =
        r#"traits: {"gentle": (rules: [(when: ["bravery(me)"], feel: "repulsion", strength: 1)])}"#;
    let story = |traits: &'static [&str]| {
        Story::of(cast(Simulation::new(village_with(more).unwrap()).unwrap(), |_| traits), 4)
    };
    let (plain, gentle) = (story(&[]), story(&["gentle"]));
    let [before, after] =
        [&plain, &gentle].map(|story| ["wrestle", "swim"].map(|action| story.doers(action).len()));
    assert!(2 * after[0] < before[0] && after[1] > before[1], "{after:?} against {before:?}");
    let dared = after[0] + gentle.doers("quarrel").len();
    assert!(plain.felt("repulsion", "bravery").is_empty() && dared > 0);
    assert_eq!(gentle.felt("repulsion", "bravery").len(), dared);
}

#[test]
fn the_same_few_words_make_any_number_of_traits() {
    let (plain, mut more) = (scene("village", &[]), String::new());
    for (_, role) in plain.peopled_roles().map(|(id, _)| (id, plain.roles.name(id))) {
        for fact in plain.facts.names() {
            let rule = format!(r#"(when: ["{fact}(me, x)", "{role}(x)"], feel: "pride")"#);
            more += &format!(r#""{fact}_with_{role}": (rules: [{rule}]),"#);
        }
    }
    let scene = village_with(&format!("traits: {{{more}}}")).unwrap();
    assert!(scene.traits.len() > 256);
    let story = Story::of(cast(Simulation::new(scene).unwrap(), |_| &["chat_with_potter"]), 1);
    let pride = story.felt("pride", "chat");
    assert!(pride.len() > 10 && pride.len() < story.doers("talk").len());
}

#[test]
fn a_trait_can_be_as_narrow_as_meanness_to_women_and_a_narrow_rule_overrides_a_broad_one() {
    let traits = |number| [&["mean_to_women"][..], &[], &[]][number as usize % 3];
    let story = Story::of(cast(village(&[]), traits), 3);
    let hearers = [story.doers("hear_insult"), story.doers("be_tricked")].concat();
    let is_woman = |id: &&VillagerId| story.simulation.villager(**id).unwrap().sex() == Sex::Female;
    let women = hearers.iter().filter(is_woman).count();
    assert!(women >= 30 && 10 * women > 9 * hearers.len(), "{women} of {}", hearers.len());

    let traits = |number| [&["good_humoured"][..], &["humourless"], &[]][number as usize % 3];
    let story = Story::of(cast(village(&[]), traits), 3);
    let (bored, warmed) = (story.felt("boredom", "joke"), story.felt("warmth", "joke"));
    let heard = story.doers("hear_joke").iter().filter(|id| id.0 % 3 == 1).count();
    assert!(!bored.is_empty() && !warmed.is_empty());
    assert_eq!(bored.len() + warmed.len(), heard);
    let amused: BTreeSet<_> =
        story.felt("amusement", "joke").iter().map(|(id, _)| id.0 % 3).collect();
    assert_eq!(Vec::from_iter(amused), [0, 2]);
}

#[test]
fn which_traits_cannot_go_together_follows_from_their_rules() {
    let more =
        r#"traits: {"meek": (rules: [(when: ["insult(me, x)", "elder(x)"], feel: "shame")])}"#;
    let scene = village_with(more).unwrap();
    let clash = |pair: [&str; 2]| {
        scene.genetics.temperaments.traits.objection(&ids(&scene, &pair)).is_some()
    };
    assert!(clash(["open", "closed"]) && clash(["good_humoured", "humourless"]));
    assert!(clash(["meek", "mean_spirited"]));
    assert!(!clash(["meek", "mean_to_women"]) && !clash(["mean_spirited", "mean_to_women"]));

    let mut simulation = Simulation::new(scene).unwrap();
    let (before, traits) =
        (simulation.state_hash(), ids(simulation.scene(), &["shy", "extroverted"]));
    let personality = Personality { traits, ..simulation.scene().genetics.temperaments.bland() };
    let refusal =
        simulation.edit(Edit::Personality { villager: VillagerId(0), personality }).unwrap_err();
    assert!(refusal.to_string().contains("`shy` and `extroverted` are incompatible"));
    assert_eq!(simulation.state_hash(), before);
}

#[test]
fn someone_who_meets_a_boar_is_anxious_at_that_place_afterwards() {
    let traits = |number| [&["thrill_seeking"][..], &[], &[]][number as usize % 3];
    let [mut reminded, mut thrilled] = [0; 2];
    // Few go by the reeds, and those who were frightened keep away, so it takes several villages.
    for seed in 1..=4 {
        let simulation = village(&["objects.wallow.visits.per_day=10", &format!("seed={seed}")]);
        let story = Story::of(cast(simulation, traits), 8);
        let who =
            |emotion| BTreeSet::from_iter(story.felt(emotion, "boar").iter().map(|felt| felt.0));
        let haunted = story.simulation.villagers().filter(|one| one.haunts().next().is_some());
        let haunted: BTreeSet<_> = haunted.map(|one| one.id()).collect();
        assert_eq!(haunted, who("fear"));
        assert!(who("anxiety").is_subset(&haunted) && who("excitement").is_disjoint(&haunted));
        reminded += who("anxiety").len();
        thrilled += who("excitement").len();
    }
    assert!(reminded >= 3 && thrilled >= 3, "{reminded} and {thrilled}");
}

#[test]
fn the_sympathetic_foresee_that_an_insult_will_hurt() {
    let hearers = |pity: f32| {
        let more = format!(
            r#"facts: {{"meanness": (suits: None)}}, traits: {{
            "soft": (rules: [
                (when: ["insult(me, x)"], feel: "enjoyment", strength: 0.7),
                (when: ["meanness(me, x)", "will_feel(x, upset)"], feel: "pity", strength: {pity}),
            ]),
            "thick_skinned": (rules: [(when: ["meanness(x, me)"], feel: "amusement")]),
        }}"#
        );
        let traits = |number| [&["soft"][..], &["thick_skinned"], &[]][number as usize % 3];
        let simulation = Simulation::new(village_with(&more).unwrap()).unwrap();
        Story::of(cast(simulation, traits), 3).doers("hear_insult")
    };
    let (teased, spared) = (hearers(0.6), hearers(1.0));
    let unhurt = teased.iter().filter(|id| id.0 % 3 == 1).count();
    assert!(unhurt >= 30 && 3 * unhurt > 2 * teased.len(), "{unhurt} of {}", teased.len());
    assert_eq!(spared, []);
}

#[test]
fn the_manuals_trait_works() {
    let manual = include_str!("../../docs/character.md");
    let example = manual.split("```").nth(1).unwrap().strip_prefix("ron").unwrap();
    let simulation = Simulation::new(load_files(&[("mine.ron", example.as_bytes())]).unwrap());
    assert!(
        !Story::of(cast(simulation.unwrap(), |_| &["reverent"]), 1)
            .felt("warmth", "chat")
            .is_empty()
    );
}

#[test]
fn a_faulty_rule_or_cast_is_refused_with_its_reason() {
    for (rule, reason) in [
        (r#"when: ["jok(x, me)"], feel: "pride""#, "`joke`"),
        (r#"when: ["joke(x, me)", "female(y)"], feel: "pride""#, "`y` is unbound"),
        (r#"when: ["joke(x, me)"], feel: "pride", toward: "z""#, "`z` is unbound"),
        (r#"when: ["joke(x, me)"], feel: "prid""#, "`pride`"),
        (r#"when: ["joke(x, me"], feel: "pride""#, "closing bracket"),
        (r#"when: ["joke(x, me)", "gift(me, x)"], feel: "pride""#, "of one deed"),
        (r#"when: ["joke(x, me)", "kin(x, me)"], feel: "pride""#, "does not take these terms"),
        (r#"when: ["chat(me x)"], feel: "pride""#, "a comma between"),
        (r#"when: ["chat(me, x), elder(x)"], feel: "pride""#, "one condition in each"),
        (r#"when: ["chat(Me, x)"], feel: "pride""#, "`Me` would be a variable"),
        (r#"when: ["chat(me, elder)"], feel: "pride""#, "`elder` would be a variable"),
        (r#"when: ["chat(me, me)"], feel: "pride""#, "must differ"),
        (r#"when: ["chat"], feel: "pride""#, "`fact(doer)`"),
        (r#"when: ["chat(me, x)"], feel: "pride", toward: "me""#, "someone else"),
        (r#"when: ["elder(x)"], feel: "pride""#, "at least one fact"),
        (r#"when: ["dark"], feel: "pride""#, "at least one fact"),
        (r#"when: ["joke(x, me)"]"#, "either `feel` or `end`"),
    ] {
        let error =
            village_with(&format!(r#"traits: {{"odd": (rules: [({rule})])}}"#)).unwrap_err();
        assert!(error.contains(reason) && error.contains("mine.ron:1"), "{error}");
    }
    for (traits, reason) in [
        (r#""open", "closed""#, "`open` and `closed` are incompatible"),
        (r#""open", "open""#, "given twice"),
        (r#""open", "neat", "pious", "shy", "honest", "jealous""#, "more than 5"),
    ] {
        let founders = format!(r#"genetics: (founders: {{"ulumdu": (traits: [{traits}])}})"#);
        let error = village_with(&founders).unwrap_err();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn a_child_does_not_talk_like_a_householder() {
    let more = r#"speech: (by_role: {"child": {"talk": ["Look!"]}})"#;
    let mut run = Run::from(Simulation::new(village_with(more).unwrap()).unwrap());
    let scene = run.simulation.scene().clone();
    let (talk, child) = (scene.actions.id("talk").unwrap(), scene.roles.id("child").unwrap());
    let mut heard = [0; 2];
    for minute in 8 * 60..20 * 60 {
        run.advance_to(Tick(60 * minute));
        let is_talking =
            |doing| matches!(doing, Doing::Performing { action, .. } if action == talk);
        for one in run
            .simulation
            .villagers()
            .filter(|one| is_talking(one.body(60.0 * minute as f64).doing))
        {
            heard[usize::from(one.role() == child)] +=
                usize::from(run.speech(one).is_some_and(|line| line == "Look!"));
        }
    }
    assert!(heard[0] == 0 && heard[1] > 20, "{heard:?}");
}

#[test]
fn people_say_what_fits_their_deed_and_their_traits_and_mostly_in_turn() {
    let more =
        r#"speech: (doing: {"talk": ["So, {other}."]}, by_trait: {"shy": {"talk": ["Oh."]}})"#;
    let traits = |number| [&["shy"][..], &[]][number as usize % 2];
    let mut run = Run::from(cast(Simulation::new(village_with(more).unwrap()).unwrap(), traits));
    let talk = run.simulation.scene().actions.id("talk").unwrap();
    let (mut talking, mut lines) = (0, [0; 2]);
    for minute in 8 * 60..20 * 60 {
        run.advance_to(Tick(60 * minute));
        let now = run.simulation.now();
        for one in run.simulation.villagers() {
            let (doing, line) = (one.body(now.0 as f64).doing, run.speech(one));
            assert!(!line.as_ref().is_some_and(|line| line.contains('{')));
            if !matches!(doing, Doing::Performing { action, since } if action == talk && now - since > 60)
            {
                continue;
            }
            let partner = run.simulation.villager(one.partner().unwrap()).unwrap();
            let kind = one.id().0 as usize % 2;
            let fitting = [&"Oh.".into(), &format!("So, {}.", partner.name())]
                .map(|it| line.as_ref() == Some(it));
            assert!(!fitting[1 - kind]);
            lines[kind] += usize::from(fitting[kind]);
            talking += 1;
        }
    }
    assert!(
        lines[0] > 20 && lines[1] > 20 && 3 * (lines[0] + lines[1]) < talking,
        "{lines:?} of {talking}"
    );
}
