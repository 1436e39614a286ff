//! Makes a family of a household: everyone's sex and age, and who is whose child.
//!
//! It works from the youngest up. Children are given parents, and those parents their own; whoever
//! is left becomes a grown child of some couple, or has come into the house from outside.

use rand::RngExt;

use crate::content::{Seed, Sex, Stream};

/// The youngest age at which anyone is a parent.
pub const ADULTHOOD: u8 = 17;
/// A mother's and a father's age at a birth.
const MOTHERHOOD: Years = Years(ADULTHOOD as i32, 40);
const FATHERHOOD: Years = Years(18, 50);
/// By how much a husband is older than his wife.
const HUSBANDS_LEAD: Years = Years(-3, 10);
/// More young children than this are shared among couples, where the house has the adults.
const YOUNG_SIBLINGS: usize = 3;
/// A couple with this many children takes in no more grown ones.
const SIBLINGS: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub sex: Sex,
    /// Years.
    pub age: u8,
    /// The mother's and the father's places in the household.
    pub parents: Option<[usize; 2]>,
}

/// What a range of ages lets someone be in a family.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Too young to be a parent.
    Young,
    Grown,
    /// Too old to bear a child.
    Old,
}

impl Stage {
    pub fn of(ages: (f32, f32)) -> Self {
        Years::from(ages).stage()
    }
}

/// One member for each range of ages, in the same order. Parents are older than their children.
pub fn family(ages: impl IntoIterator<Item = (f32, f32)>, seed: Seed) -> Vec<Member> {
    let ages: Vec<_> = ages.into_iter().map(Years::from).collect();
    let mut youngest_first: Vec<_> = (0..ages.len()).collect();
    youngest_first.sort_by_key(|&place| ages[place].0 + ages[place].1);
    let (young, waiting): (Vec<_>, _) =
        youngest_first.into_iter().partition(|&place| ages[place].stage() == Stage::Young);
    let members = vec![Member { sex: Sex::Female, age: 0, parents: None }; ages.len()];
    let mut house = House { ages, members, waiting, couples: Vec::new(), random: seed.stream() };
    house.raise_the_young(&young);
    house.add_the_eldest();
    house.take_in_the_rest();
    house.members
}

/// The least and the most, both included.
#[derive(Clone, Copy)]
struct Years(i32, i32);

impl From<(f32, f32)> for Years {
    fn from((least, most): (f32, f32)) -> Self {
        Self(least.round() as i32, most.round() as i32)
    }
}

impl Years {
    fn exactly(age: u8) -> Self {
        Self(age.into(), age.into())
    }

    fn stage(self) -> Stage {
        if self.1 < MOTHERHOOD.0 {
            Stage::Young
        } else if self.0 > MOTHERHOOD.1 {
            Stage::Old
        } else {
            Stage::Grown
        }
    }

    fn overlap(self, other: Self) -> Option<Self> {
        Some(Self(self.0.max(other.0), self.1.min(other.1))).filter(|both| both.0 <= both.1)
    }

    fn plus(self, gap: Self) -> Self {
        Self(self.0 + gap.0, self.1 + gap.1)
    }

    fn minus(self, gap: Self) -> Self {
        Self(self.0 - gap.1, self.1 - gap.0)
    }
}

struct House {
    /// What each member's role allows.
    ages: Vec<Years>,
    members: Vec<Member>,
    /// The grown and the old who have no age yet, the youngest roles first.
    waiting: Vec<usize>,
    /// Wife and husband.
    couples: Vec<[usize; 2]>,
    random: Stream,
}

impl House {
    fn raise_the_young(&mut self, young: &[usize]) {
        for &child in young {
            self.settle(child, None, self.ages[child]);
        }
        let grown = self.ages.iter().filter(|ages| ages.stage() == Stage::Grown).count();
        let broods = young.len().div_ceil(YOUNG_SIBLINGS).min(grown / 2).max(1);
        for brood in young.chunks(young.len().div_ceil(broods).max(1)) {
            self.find_parents(brood, self.waiting.clone());
        }
    }

    /// One of each couple is of the house by birth, where ages allow. The other married into it.
    fn add_the_eldest(&mut self) {
        let mut heirs: Vec<Vec<_>> = self.couples.iter().map(|couple| couple.to_vec()).collect();
        if let (true, Some(&heir)) = (heirs.is_empty(), self.waiting.first()) {
            let Years(least, most) = self.ages[heir];
            self.settle(heir, None, Years(least, least.midpoint(most)));
            heirs.push(vec![heir]);
        }
        let parents_of_the_young = self.couples.len();
        for mut spouses in heirs {
            if self.random.random() {
                spouses.reverse();
            }
            for heir in spouses {
                let (age, oldest_first) = (self.age(heir), self.waiting.iter().rev().copied());
                let oldest_first = oldest_first.collect();
                let eldest = &self.couples[parents_of_the_young..];
                let parents = eldest.iter().find(|&&couple| self.could_bear(couple, age).is_some());
                self.members[heir].parents = parents.copied();
                if parents.is_some() || self.find_parents(&[heir], oldest_first) {
                    break;
                }
            }
        }
    }

    fn take_in_the_rest(&mut self) {
        for place in self.waiting.clone() {
            let ages = self.ages[place];
            let with_room = self.couples.iter().filter(|&&couple| {
                self.members.iter().filter(|one| one.parents == Some(couple)).count() < SIBLINGS
            });
            let mut homes = with_room
                .filter_map(|&couple| Some((Some(couple), self.could_bear(couple, ages)?)));
            let (parents, ages) = homes.next().unwrap_or((None, ages));
            self.settle(place, None, ages);
            self.members[place].parents = parents;
        }
    }

    /// Marries the first two candidates in a row who can be the parents of all these children.
    fn find_parents(&mut self, children: &[usize], candidates: Vec<usize>) -> bool {
        let fitting = |parent: usize, at_birth| {
            let mut ages = children.iter().map(|&child| self.age(child).plus(at_birth));
            ages.try_fold(self.ages[parent], Years::overlap)
        };
        let found = candidates.windows(2).find_map(|pair| {
            let his = fitting(pair[1], FATHERHOOD)?;
            let hers = fitting(pair[0], MOTHERHOOD)?.overlap(his.minus(HUSBANDS_LEAD))?;
            Some(([pair[0], pair[1]], hers, his))
        });
        let Some((couple @ [wife, husband], hers, his)) = found else { return false };
        self.settle(wife, Some(Sex::Female), hers);
        let his = his.overlap(self.age(wife).plus(HUSBANDS_LEAD));
        self.settle(husband, Some(Sex::Male), his.expect("her age was drawn to suit his"));
        self.couples.push(couple);
        for &child in children {
            self.members[child].parents = Some(couple);
        }
        true
    }

    /// Those of `ages` that a child of this couple can have.
    fn could_bear(&self, [wife, husband]: [usize; 2], ages: Years) -> Option<Years> {
        ages.overlap(self.age(wife).minus(MOTHERHOOD))?.overlap(self.age(husband).minus(FATHERHOOD))
    }

    fn age(&self, place: usize) -> Years {
        Years::exactly(self.members[place].age)
    }

    /// Draws someone's age, and their sex unless it is given.
    fn settle(&mut self, place: usize, sex: Option<Sex>, ages: Years) {
        let by_chance = if self.random.random() { Sex::Female } else { Sex::Male };
        self.members[place].sex = sex.unwrap_or(by_chance);
        self.members[place].age = self.random.random_range(ages.0..=ages.1) as u8;
        self.waiting.retain(|&other| other != place);
    }
}
