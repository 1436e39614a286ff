//! Notes on the evidence for each kind of building, object and role.

use ubaid::content::{self, Evidence, Grade};

use crate::support::{Installed, paper_scene};

#[test]
fn every_building_object_and_role_of_the_built_in_scenes_has_a_short_note() {
    for name in content::built_in_scenes() {
        let scene = content::load(name, &[]).unwrap();
        let check = |what: &str, evidence: &Option<Evidence>| {
            let length = evidence.as_ref().map_or(0, |evidence| evidence.note.len());
            assert!((20..=160).contains(&length), "`{what}` of `{name}` has {evidence:?}");
        };
        let buildings = &scene.site.buildings;
        buildings.iter().for_each(|(id, kind)| check(buildings.name(id), &kind.evidence));
        scene.objects.iter().for_each(|(id, kind)| check(scene.objects.name(id), &kind.evidence));
        scene.roles.iter().for_each(|(id, role)| check(scene.roles.name(id), &role.evidence));
    }
}

#[test]
fn an_author_can_replace_a_note_or_leave_it_out() {
    let scene = paper_scene(&[
        r#"roles.baker.evidence=Attested(note: "Loaves")"#,
        "roles.potter.evidence=None",
    ]);
    let evidence = |role| scene.roles[scene.roles.id(role).unwrap()].evidence.as_ref();
    assert_eq!(evidence("baker").unwrap().grade, Grade::Attested);
    assert_eq!(evidence("baker").unwrap().to_string(), "Attested: Loaves");
    assert!(evidence("potter").is_none());
}

#[test]
fn the_command_gives_one_note_or_all() {
    let ubaid = Installed::new();
    let one = ubaid.succeeds("evidence --of Oven");
    assert!(one.contains("Attested: Domed bread ovens") && !one.contains("kiln"));
    assert!(
        ["kiln", "shrine", "potter"].iter().all(|name| ubaid.succeeds("evidence").contains(name))
    );
    ubaid.refuses("evidence --of ovan", &["did you mean `oven`"]);
}
