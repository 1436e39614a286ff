//! Each module imports only those above it in `src/lib.rs`, and the lowest know nothing of an ECS.

use std::fs;
use std::path::{Path, PathBuf};

const ORDER: [&str; 11] = [
    "content",
    "genetics",
    "settlement",
    "planner",
    "sim",
    "report",
    "run",
    "view",
    "capture",
    "panel",
    "cli",
];

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// The first name in each path from the crate's root, given the depth of the file's module.
fn roots_named(source: &str, depth: usize) -> Vec<&str> {
    let mut roots = Vec::new();
    for start in ["crate::".to_owned(), "super::".repeat(depth)] {
        for (at, _) in source.match_indices(&start) {
            let (rest, mut nesting) = (&source[at + start.len()..], 0);
            let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
            let first_word = |text| str::trim_start(text).split(|c| !is_word(c)).next().unwrap();
            roots.push(first_word(rest));
            for (place, letter) in rest.char_indices() {
                nesting += i32::from(letter == '{') - i32::from(letter == '}');
                match (nesting, letter) {
                    (0, _) => break,
                    (1, '{' | ',') => roots.push(first_word(&rest[place + 1..])),
                    _ => {}
                }
            }
        }
    }
    roots.retain(|root| !root.is_empty());
    roots
}

#[test]
fn every_form_of_import_is_found() {
    let source = "use crate::{a::{x, y}, b};\nuse super::super::c; let _ = crate::d::e(super::f);";
    assert_eq!(roots_named(source, 2), ["a", "b", "d", "c"]);
}

#[test]
fn imports_point_only_up_the_list() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let library = fs::read_to_string(root.join("lib.rs")).unwrap();
    let modules =
        library.lines().filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';'));
    assert_eq!(modules.collect::<Vec<_>>(), ORDER);
    let rank_of = |name| ORDER.iter().position(|&other| other == name).unwrap();
    for (rank, module) in ORDER.iter().enumerate() {
        for path in files_under(&root.join(module)) {
            let source = fs::read_to_string(&path).unwrap();
            let depth = path.strip_prefix(&root).unwrap().components().count()
                - usize::from(path.ends_with("mod.rs"));
            let roots = roots_named(&source, depth);
            let below = ORDER[rank + 1..].iter().find(|module| roots.contains(module));
            assert_eq!(below, None, "{}", path.display());
            assert!(rank >= rank_of("sim") || !source.contains("bevy"), "{}", path.display());
            assert!(rank >= rank_of("view") || !source.contains("bevy::"), "{}", path.display());
        }
    }
}
