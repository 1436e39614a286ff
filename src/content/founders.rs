//! The founders, from whom everyone descends.

use serde::{Deserialize, Serialize};

use super::genes::Gene;
use super::links::Link;
use super::personality::{Personality, Portrayal, Temperaments};
use super::reader::{Fields, Value};
use super::scene::Vocabulary;
use super::table::{FounderId, GeneId, Table};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sex {
    Female,
    Male,
}

impl Sex {
    pub(super) fn read(value: Value) -> Option<Self> {
        value.variant(&[("Female", &|_| Self::Female), ("Male", &|_| Self::Male)])
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Female => "female",
            Self::Male => "male",
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Founder {
    pub name: String,
    pub sex: Sex,
    pub personality: Personality,
    /// The value shown for each gene, then the one carried for each gene that skips.
    pub(crate) values: Vec<f32>,
}

impl Founder {
    /// A gene that is left out takes the middle of its range, or the nearest value that its link
    /// allows, and is carried as it is shown.
    fn read(
        f: &mut Fields,
        vocabulary: &Vocabulary,
        genes: &Table<GeneId, Gene>,
        links: &[(Link, Value)],
        stock: &Temperaments,
    ) -> Self {
        let names = &vocabulary.genes;
        let personality = Portrayal::read(f, vocabulary, stock).over(stock.bland());
        let name = f.required("name").text();
        if name.trim().chars().all(|letter| letter.is_ascii_digit()) && f.whole.all_sound() {
            f.whole.reject("a founder's `name` cannot be empty, or a number as a villager's id is");
        }
        let sex = Sex::read(f.required("sex"));
        let mut values: Vec<_> =
            genes.iter().map(|(_, gene)| gene.low.midpoint(gene.high)).collect();
        let mut written = vec![f.whole; genes.len()];
        let mut is_given = vec![false; genes.len()];
        let in_range = |id: GeneId, value: Value| {
            let what = format!("for `{}`, a number", genes.name(id));
            value.number_called(&what, genes[id].low..=genes[id].high)
        };
        for (id, value) in f.optional("genes").keyed(names, |value| value) {
            (values[id.index()], written[id.index()]) = (in_range(id, value), value);
            is_given[id.index()] = true;
        }
        for (link, _) in links.iter().filter(|(link, _)| !is_given[link.gene.index()]) {
            let followed = values[link.follows.index()];
            let own = &mut values[link.gene.index()];
            *own = own.clamp(followed + link.within.0, followed + link.within.1);
        }

        let slots = || genes.iter().filter_map(|(id, gene)| Some((id, gene.skipping?.slot)));
        values.resize(genes.len() + slots().count(), 0.0);
        for (id, slot) in slots() {
            values[usize::from(slot)] = values[id.index()];
        }
        for (id, value) in f.optional("carries").keyed(names, |value| value) {
            match genes[id].skipping {
                Some(skipping) => values[usize::from(skipping.slot)] = in_range(id, value),
                None => value.reject(format!(
                    "`{}` is not among the `skipping` genes, so it cannot be carried unseen",
                    genes.name(id)
                )),
            }
        }

        let is_sound = f.whole.all_sound();
        for &(link, rule) in links.iter().filter(|_| is_sound) {
            let [own, followed] = [link.gene, link.follows].map(GeneId::index);
            if !link.allows(values[own], values[followed]) {
                let [low, high] = link.range(&genes[link.gene], values[followed]);
                written[own].or_newer(written[followed]).or_newer(rule).reject(format!(
                    "{name} breaks the link at {}: `{}` is {}, which is not within {:?} of `{}`, {}; give it a value from {low:.2} to {high:.2}",
                    rule.location(),
                    genes.name(link.gene),
                    values[own],
                    link.within,
                    genes.name(link.follows),
                    values[followed],
                ));
            }
        }
        Self { name, sex: sex.unwrap_or(Sex::Female), personality, values }
    }
}

pub(super) fn read(
    written: Value,
    vocabulary: &Vocabulary,
    genes: &Table<GeneId, Gene>,
    links: &[(Link, Value)],
    stock: &Temperaments,
) -> Table<FounderId, Founder> {
    let founders =
        written.names("founder").read(|f| Founder::read(f, vocabulary, genes, links, stock));
    let has = |sex| founders.iter().any(|(_, founder)| founder.sex == sex);
    let missing = match (has(Sex::Female), has(Sex::Male)) {
        (true, true) => None,
        (false, false) => Some("there are none"),
        (false, true) => Some("none has `sex: Female`"),
        (true, false) => Some("none has `sex: Male`"),
    };
    if let Some(cause) = missing.filter(|_| written.all_sound()) {
        written.reject(format!("a founder is missing: a woman and a man are needed, and {cause}"));
    }
    founders
}

/// The standard deviation of what the founders show of a gene.
pub(super) fn spread(founders: &Table<FounderId, Founder>, gene: GeneId) -> f32 {
    let values = || founders.iter().map(|(_, founder)| founder.values[gene.index()]);
    let count = founders.len() as f32;
    let mean = values().sum::<f32>() / count;
    libm::sqrtf(values().map(|value| (value - mean) * (value - mean)).sum::<f32>() / count)
}
