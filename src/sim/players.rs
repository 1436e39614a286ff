//! A scene's cast takes its place in the first quarter, after everyone else.

use rand::RngExt;

use super::VillagerId;
use super::environment::Objects;
use super::founding::{conception, provision, settle_in, side, start_life};
use super::population::VillagerParts;
use super::rules::Rules;
use super::status::{Home, Identity, Parents, StoreId, Stores};
use crate::content::{Id, Player, Sex, Tick};
use crate::genetics::{Genome, Person};
use crate::settlement::{BuildingId, QuarterId};

/// Each is bred from the founders like anyone, and then made what the scene says.
pub(super) fn found_cast(
    rules: &Rules,
    objects: &mut Objects,
    stores: &mut Stores,
) -> Vec<VillagerParts> {
    let (scene, quarter) = (&rules.scene, QuarterId(0));
    let first_house = rules.settlement.quarters[0].homes.end - scene.cast.houses;
    let id_of = |index: usize| VillagerId::new(scene.population as usize + index);
    let mut cast: Vec<VillagerParts> = Vec::new();
    for (part, player) in scene.cast.players.iter() {
        let (id, Player { role, household, is_homeless, .. }) = (id_of(part.index()), player);
        let home = if *is_homeless {
            Home::Road(*household as u16)
        } else {
            Home::House(BuildingId::new(first_house + household))
        };
        let seed = conception(scene, id);
        let (mut genome, founders) = Genome::from_founders(&scene.genetics, seed);
        genome.personality = player.portrayal.over(genome.personality);
        let (mut random, (youngest, oldest)) = (seed.named("life").stream(), scene.ages(*role));
        let (sex, age) = (
            if random.random() { Sex::Female } else { Sex::Male },
            random.random_range(youngest..=oldest) as u8,
        );
        let mut person = Person::named(
            &scene.genetics,
            player.sex.unwrap_or(sex),
            player.age.unwrap_or(age),
            genome,
            seed.named("name"),
        );
        person.name = player.name.clone().unwrap_or(person.name);

        let housemate =
            cast.iter().find(|other| other.identity.home == home && scene.site.shared_stores);
        let shared = housemate.map(|other| other.identity.store);
        let store = shared.unwrap_or(StoreId::new(stores.own.len()));
        let parents = Parents::Founders(founders);
        let identity = Identity {
            id,
            role: *role,
            quarter,
            home,
            store,
            parents,
            conception: seed,
            side: side(scene, id),
            person,
        };
        let presence = settle_in(rules, objects, &identity);
        let mut parts = [start_life(rules, identity, presence, Tick(0))];
        if shared.is_some() {
            stores[store].count_mouth(rules.appetite(&parts[0].physis), 1);
            if let Some((need, provisions)) = rules.store_need {
                let level = housemate.map_or(0.0, |first| first.physis.level(need, Tick(0)));
                stores[store].restock(scene, scene.roles[*role].staple, provisions, level);
            }
        } else {
            stores.own.push(provision(rules, &mut parts, Tick(0)));
        }
        let [mut parts] = parts;
        player
            .relations
            .iter()
            .for_each(|&(other, relation)| parts.temper.relate(id_of(other.index()), relation));
        player
            .carries
            .iter()
            .for_each(|&(item, count)| parts.belongings.0.counts[item.index()] = count.into());
        cast.push(parts);
    }
    cast
}
