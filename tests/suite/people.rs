//! Bodies, dress and movement, checked on their geometry with nothing drawn.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::LazyLock,
};

use glam::{Mat3, Vec2, Vec3};
use rand::RngExt;
use ubaid::{
    content::{self, Scene, Seed},
    genetics::Sex,
    sim::Simulation,
    view::{
        Looks,
        figure::{Bone, Figure, Level, Outfit, Place, Side, Skeleton, Stuff, Tailoring},
        people::{Activity, Appearance, Cue, Holding, Likeness, Motion},
    },
};

static FIGURE: LazyLock<Figure> = LazyLock::new(|| Figure::built_in().unwrap());

/// Seconds between frames.
const FRAME: f32 = 1.0 / 30.0;

fn scene() -> Scene {
    content::load("village", &[]).unwrap()
}

fn villagers() -> Vec<(Likeness, Appearance)> {
    let simulation = Simulation::new(scene()).unwrap();
    let people = simulation.villagers().map(|who| Likeness::of(&who, &simulation));
    people.map(|who| (who.clone(), Appearance::new(&who, simulation.scene(), &FIGURE))).collect()
}

/// Someone with every gene at one end of its range or the other.
fn extreme(scene: &Scene, number: u64) -> Likeness {
    let mut random = Seed(number).stream();
    let ends = scene
        .genetics
        .genes
        .iter()
        .map(|(_, gene)| if random.random() { gene.low } else { gene.high });
    Likeness {
        genome: serde_json::from_value(serde_json::json!([
            ends.collect::<Vec<_>>(),
            ubaid::content::Personality::default()
        ]))
        .unwrap(),
        sex: if number.is_multiple_of(2) { Sex::Female } else { Sex::Male },
        age: [0, 4, 13, 30, 74, 120][number as usize / 2 % 6],
        role: None,
        standing: 0.5,
        taste: Seed(number),
        housemates: Vec::new(),
    }
}

fn aged(age: u8, sex: Sex) -> Appearance {
    let scene = scene();
    let founder = Likeness::of_founder(scene.genetics.founders.iter().next().unwrap().1, &scene);
    Appearance::new(&Likeness { age, sex, ..founder }, &scene, &FIGURE)
}

#[test]
fn the_skin_is_one_closed_piece() {
    for level in 0..Level::DISTANT.0 {
        let skin = FIGURE.assemble(Tailoring::Own(Level(level), Outfit::default()));
        let mut sides = HashMap::<_, i32>::new();
        let mut neighbours = BTreeMap::<_, Vec<_>>::new();
        for &[a, b, c] in &skin.triangles {
            for (from, to) in [(a, b), (b, c), (c, a)] {
                *sides.entry((from.min(to), from.max(to))).or_default() +=
                    if from < to { 1 } else { -1 };
                neighbours.entry(from).or_default().push(to);
            }
        }
        assert!(sides.values().all(|&unmatched| unmatched == 0), "level {level} has a hole");
        let mut waiting = vec![skin.triangles[0][0]];
        while let Some(vertex) = waiting.pop() {
            waiting.extend(neighbours.remove(&vertex).unwrap_or_default());
        }
        assert!(neighbours.is_empty(), "level {level} has a loose piece");
    }
}

#[test]
fn each_level_of_detail_is_lighter_down_to_a_few_dozen_triangles() {
    for (_, appearance) in villagers().iter().step_by(7) {
        let counts: Vec<_> = (0..=Level::COARSEST.0)
            .map(|level| FIGURE.assemble(appearance.tailoring(Level(level))).triangles.len())
            .collect();
        println!("Triangles at each level: {counts:?}");
        assert!(counts.windows(2).all(|pair| pair[0] > 3 * pair[1]), "{counts:?}");
        assert!((24..=48).contains(counts.last().unwrap()), "{counts:?}");
    }
}

/// Skin, hair and cloth are moved by one map of space. Where that map keeps volume positive,
/// nothing can turn inside out or pass through what lies on it.
#[test]
fn no_genome_folds_the_body_or_what_it_wears() {
    let scene = scene();
    for number in 0..48 {
        let appearance = Appearance::new(&extreme(&scene, number), &scene, &FIGURE);
        let shape = |point| FIGURE.shaping.shape(point, &appearance.strengths);
        for vertex in FIGURE.assemble(appearance.tailoring(Level(1))).vertices.iter().step_by(2) {
            let at = vertex.point.position;
            let [x, y, z] = Vec3::AXES.map(|axis| (shape(at + axis * 0.001) - shape(at)) * 1000.0);
            let volume = Mat3::from_cols(x, y, z).determinant();
            assert!((0.02..8.0).contains(&volume), "genome {number} scales {at} by {volume}");
        }
    }
}

#[test]
fn sex_and_age_shape_the_body() {
    let heights = [4, 8, 13, 30].map(|age| aged(age, Sex::Male).height());
    assert!(heights.is_sorted() && heights[0] < 0.7 * heights[3], "{heights:?}");
    let heads_tall = |who: Appearance| who.height() / who.head().1;
    assert!((6.5..7.6).contains(&heads_tall(aged(30, Sex::Male))));
    assert!(heads_tall(aged(4, Sex::Male)) < 6.0);

    let (man, woman) = (aged(30, Sex::Male), aged(30, Sex::Female));
    let shoulders =
        |who: &Appearance| who.frame.joint(Bone::UPPER_ARM).x / who.frame.joint(Bone::THIGH).x;
    assert!(woman.height() < man.height() && shoulders(&woman) < 0.9 * shoulders(&man));

    let old = aged(74, Sex::Male);
    assert!(old.head().0.z > man.head().0.z + 0.05, "the old do not stoop");
    assert!(old.colour(Stuff::Hair).y > 5.0 * man.colour(Stuff::Hair).y, "the old are not grey");
}

#[test]
fn a_village_is_decently_and_variously_dressed() {
    let mut worn = BTreeSet::new();
    for (who, appearance) in villagers() {
        worn.extend(appearance.outfit.articles());
        let bare = FIGURE.assemble(appearance.tailoring(Level(1)));
        let (vertices, _) = bare.compacted();
        for vertex in vertices.iter().filter(|vertex| vertex.stuff == Stuff::Skin) {
            let at = vertex.point.position;
            let is_hips = (0.6..0.94).contains(&at.y) && at.x.abs() < 0.3;
            let is_chest = (1.1..1.25).contains(&at.y) && at.x.abs() < 0.11;
            let must_be_covered = is_hips || is_chest && who.sex == Sex::Female;
            assert!(!must_be_covered || vertex.pattern.x > 0.0, "bare at {at}, aged {}", who.age);
        }
    }
    for (place, least) in
        [(Place::Garment, 6), (Place::Hair, 6), (Place::Beard, 3), (Place::Ornament, 3)]
    {
        let articles = worn.iter().map(|&index| &FIGURE.wardrobe.articles[index]);
        let count = articles.filter(|it| it.place == place && !it.pieces.is_empty()).count();
        assert!(count >= least, "{count} kinds of {place:?}");
    }
}

/// A point of a bone, in the world.
type Locate = Box<dyn Fn(Bone, Vec3) -> Vec3>;

/// Follows cues frame by frame, as the picture does.
fn film(appearance: &Appearance, cues: impl Iterator<Item = Cue>) -> Vec<Locate> {
    let (looks, mut motion) = (Looks::built_in().unwrap(), None);
    let frames = cues.map(|cue| {
        let motion = motion.get_or_insert_with(|| Motion::settled(&cue, appearance));
        let (stance, turn) = motion.follow(&cue, appearance, &looks, FRAME);
        let frame = appearance.frame.clone();
        let bones = Skeleton::new(&stance, &frame, cue.holding.holds(&looks, frame.scale)).bones;
        Box::new(move |bone: Bone, offset: Vec3| {
            let posed = bones[bone.index()].transform_point(frame.joint(bone) + offset);
            cue.feet + turn * Vec3::from(posed) * frame.scale
        }) as Locate
    });
    frames.collect()
}

/// Three seconds along a path that bends by `curve` radians a metre.
fn walk(speed: f32, curve: f32, tiredness: f32) -> impl Iterator<Item = Cue> {
    (0..90).scan(Vec3::ZERO, move |feet, frame| {
        let metres = speed * FRAME * frame as f32;
        let facing = Vec2::from_angle(curve * metres);
        *feet += Vec3::new(facing.x, 0.0, facing.y) * speed * FRAME;
        let activity = Activity::Moving { metres, speed };
        Some(Cue { tiredness, ..Cue::plain(Level(0), *feet, facing, activity, 0.0) })
    })
}

#[test]
fn a_foot_on_the_ground_does_not_slide() {
    let mut worst = 0.0_f32;
    for (age, sex) in [(4, Sex::Male), (10, Sex::Female), (30, Sex::Male), (74, Sex::Female)] {
        let who = aged(age, sex);
        for (speed, curve, tiredness) in
            [(1.3, 0.0, 0.0), (1.3, 0.0, 1.0), (1.3, 0.5, 0.0), (2.9, 0.0, 0.0)]
        {
            let frames = film(&who, walk(speed, curve, tiredness));
            let mut contacts = 0;
            for (pair, side) in
                frames.windows(2).flat_map(|pair| Side::BOTH.map(|side| (pair, side)))
            {
                for sole in [Vec3::new(0.0, -0.07, -0.04), Vec3::new(0.0, -0.07, 0.12)] {
                    let [was, is] = [0, 1].map(|at| pair[at](Bone::FOOT.on(side), sole));
                    assert!(is.y > -0.008, "aged {age} at {speed}, a foot sinks to {}", is.y);
                    if was.y.max(is.y) < 0.002 {
                        contacts += 1;
                        worst = worst.max(was.distance(is));
                        assert!(
                            worst < 0.006,
                            "aged {age} at {speed} on {curve}, it slid {worst} m"
                        );
                    }
                }
            }
            assert!(contacts > 20, "aged {age} at {speed}, feet were down {contacts} times");
        }
    }
    println!("A foot on the ground moves at most {:.1} mm in a frame", 1000.0 * worst);
}

#[test]
fn the_old_and_the_tired_take_shorter_steps_with_a_lower_head() {
    let strides = |who: &Appearance, tiredness| who.gait(1.3, tiredness).phase(0.5);
    let head = |who: &Appearance, tiredness| {
        let frames = film(who, walk(1.3, 0.0, tiredness));
        frames.iter().map(|at| at(Bone::HEAD, Vec3::Y * 0.1).y).sum::<f32>() / 90.0 / who.height()
    };
    let (young, old) = (aged(30, Sex::Male), aged(74, Sex::Male));
    assert!(strides(&old, 0.0) > 1.1 * strides(&young, 0.0));
    assert!(strides(&young, 1.0) > 1.1 * strides(&young, 0.0));
    assert!(head(&old, 0.0) < head(&young, 0.0) - 0.01);
    assert!(head(&young, 1.0) < head(&young, 0.0) - 0.005);
}

#[test]
fn one_pose_blends_into_the_next() {
    let looks = Looks::built_in().unwrap();
    let cues = (0..40).map(|frame| {
        let pose = looks.pose_named(if frame < 5 { "stand" } else { "sit" });
        Cue::plain(Level(0), Vec3::ZERO, Vec2::Y, Activity::Posed(pose), 0.0)
    });
    let frames = film(&aged(30, Sex::Female), cues);
    let heights: Vec<_> = frames.iter().map(|at| at(Bone::HEAD, Vec3::ZERO).y).collect();
    assert!(heights[0] - heights[39] > 0.5);
    assert!(heights.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.07), "{heights:?}");
}

#[test]
fn the_head_turns_to_a_sight_unless_its_owner_sleeps() {
    let (looks, who) = (Looks::built_in().unwrap(), aged(30, Sex::Male));
    let gaze = |pose, aside: f32| {
        let cue =
            Cue::plain(Level(0), Vec3::ZERO, Vec2::Y, Activity::Posed(looks.pose_named(pose)), 0.0);
        let cue = Cue { looking_at: Some(Vec3::new(aside, 1.5, 2.0)), ..cue };
        let at = &film(&who, [cue].into_iter())[0];
        (at(Bone::HEAD, Vec3::Z) - at(Bone::HEAD, Vec3::ZERO)).normalize().x
    };
    assert!(gaze("stand", 2.0) > 0.4 && gaze("stand", -2.0) < -0.4);
    assert_eq!(gaze("sleep", 2.0), gaze("sleep", -2.0));
}

#[test]
fn in_every_action_the_tool_is_in_the_hand_and_the_body_above_the_ground() {
    let (scene, looks) = (scene(), Looks::built_in().unwrap());
    for who in
        [aged(6, Sex::Female), aged(30, Sex::Female), aged(30, Sex::Male), aged(74, Sex::Male)]
    {
        for (_, action) in scene.actions.iter() {
            let pose = looks.pose(looks.pose_named(&action.pose));
            let prop = action.prop.as_deref().map(|name| looks.prop_named(name));
            let holds = Holding::using(prop).holds(&looks, who.frame.scale);
            for moment in 0..12 {
                let stance = pose.at(f64::from(pose.seconds) * f64::from(moment) / 12.0);
                let skeleton = Skeleton::new(&stance, &who.frame, holds);
                let at = |bone: Bone| {
                    skeleton.bones[bone.index()].transform_point(who.frame.joint(bone))
                };
                for bone in (0..Bone::COUNT as u8).map(Bone) {
                    assert!(at(bone).y > -0.03, "{} sinks {bone:?} to {}", action.pose, at(bone).y);
                }
                if let Some(hold) = holds[1] {
                    let gap =
                        skeleton.held[1].translation.distance(at(Bone::FINGERS.on(Side::Right)));
                    assert!(gap < 0.07 + 1.3 * hold.half_width, "{} is {gap} m off", action.label);
                }
            }
        }
    }
}

#[test]
fn a_second_load_goes_in_the_other_hand_and_nothing_is_held_twice() {
    let looks = Looks::built_in().unwrap();
    let [spear, fish] = ["spear", "fish"].map(|name| looks.prop_named(name));
    let held = |goods: &[_]| Holding::carrying(goods.iter().copied(), &looks).props;
    assert_eq!(held(&[]), [None, None]);
    assert_eq!(held(&[fish, fish]), [None, Some(fish)]);
    assert_eq!(held(&[spear, fish]), [Some(fish), Some(spear)]);
}
