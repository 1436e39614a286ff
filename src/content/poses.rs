//! The names of the poses, so that a build with no renderer checks a scene as strictly.

use std::sync::LazyLock;

use ron2::ast::{Expr, parse_document};

use super::diagnostics::unknown;
use super::reader::Value;

/// The pose of an action that names none, so that new content needs no art.
const GENERAL: &str = "general";

static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let document = parse_document(include_str!("../../assets/looks/poses.ron"));
    let Some(Expr::Map(poses)) = document.expect("the built-in poses are RON").value else {
        panic!("the built-in poses are a map from their names");
    };
    let names = poses.entries.iter().filter_map(|entry| match &entry.key {
        Expr::String(name) => Some(name.value.clone()),
        _ => None,
    });
    names.collect()
});

pub(super) fn read(written: Value) -> String {
    let Some(name) = written.name() else { return GENERAL.into() };
    if !NAMES.iter().any(|known| known == name) {
        written.reject(unknown("pose", name, NAMES.iter().map(String::as_str)));
    }
    name.into()
}
