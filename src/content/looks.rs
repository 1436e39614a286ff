//! The names of poses, shapes and props, so that a build with no renderer checks a scene as strictly.

use std::sync::LazyLock;

use ron2::ast::{Expr, parse_document};

use super::diagnostics::unknown;
use super::doubts::{Doubt, doubt};
use super::reader::Value;
use super::scene::Scene;

/// The look of whatever names none, so that new content needs no art.
const GENERAL: &str = "general";

static POSES: LazyLock<Vec<String>> =
    LazyLock::new(|| names_in(include_str!("../../assets/looks/poses.ron")));

fn names_in(file: &str) -> Vec<String> {
    let Some(Expr::Map(looks)) = parse_document(file).expect("the built-in looks are RON").value
    else {
        panic!("the built-in looks are maps from their names");
    };
    let names = looks.entries.iter().filter_map(|entry| match &entry.key {
        Expr::String(name) => Some(name.value.clone()),
        _ => None,
    });
    names.collect()
}

fn objection(what: &str, name: &str, known: &[String]) -> Option<String> {
    let known = known.iter().map(String::as_str);
    (!known.clone().any(|one| one == name)).then(|| unknown(what, name, known))
}

pub(super) fn read_pose(written: Value) -> String {
    let Some(name) = written.name() else { return GENERAL.into() };
    objection("pose", name, &POSES).into_iter().for_each(|why| written.reject(why));
    name.into()
}

/// Shapes and props with no entry, which are drawn as the general one.
pub(super) fn undrawn(scene: &Scene) -> Vec<Doubt> {
    let shapes = names_in(include_str!("../../assets/looks/objects.ron"));
    let props = names_in(include_str!("../../assets/looks/props.ron"));
    let objects = scene.objects.iter().filter(|(_, kind)| !kind.shape.is_empty());
    let objects = objects.map(|(id, kind)| {
        ("objects", scene.objects.name(id), objection("shape", &kind.shape, &shapes))
    });
    let prop = |name: &Option<String>| objection("prop", name.as_ref()?, &props);
    let items =
        scene.items.iter().map(|(id, item)| ("items", scene.items.name(id), prop(&item.prop)));
    let actions = scene
        .actions
        .iter()
        .map(|(id, action)| ("actions", scene.actions.name(id), prop(&action.prop)));
    (objects.chain(items).chain(actions))
        .filter_map(|(table, name, why)| {
            Some(doubt(table, name, format!("`{name}` gets the general look: {}", why?)))
        })
        .collect()
}
