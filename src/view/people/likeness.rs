//! All that someone's looks come from, as the traits that the files of looks name.

use rand::RngExt;

use crate::{
    content::{Founder, Id, RoleId, Scene, Seed},
    genetics::{Genome, Sex},
    sim::{Newcomer, Simulation, Villager, VillagerId},
    view::{
        figure::{Outfit, Wardrobe},
        noise::ramp,
    },
};

/// The age at which founders are drawn.
const PRIME: u8 = 30;

#[derive(Clone, PartialEq)]
pub struct Likeness {
    pub genome: Genome,
    pub sex: Sex,
    /// Years.
    pub age: u8,
    pub role: Option<RoleId>,
    /// From 0 to 1.
    pub standing: f32,
    /// Decides their taste in dress.
    pub taste: Seed,
    /// Those before them in their house, whom they try not to look like.
    pub housemates: Vec<Likeness>,
}

fn taste(scene: &Scene, id: VillagerId) -> Seed {
    scene.seed.named("taste").numbered(id.0.into())
}

impl Likeness {
    pub fn of(villager: &Villager, simulation: &Simulation) -> Self {
        let earlier =
            (0..villager.id().0).rev().filter_map(|id| simulation.villager(VillagerId(id)));
        let housemates = earlier.take_while(|other| other.home() == villager.home());
        let housemates = housemates.map(|other| Self::alone(&other, simulation.scene())).collect();
        Self { housemates, ..Self::alone(villager, simulation.scene()) }
    }

    /// Standing comes with years, and in part by chance of birth that a household shares.
    fn alone(villager: &Villager, scene: &Scene) -> Self {
        let house = scene
            .seed
            .named("standing")
            .numbered(villager.home().house().map_or(u64::MAX, |house| house.0.into()));
        let years = ramp(15.0, 65.0, villager.age().into());
        Self {
            genome: villager.genome().clone(),
            sex: villager.sex(),
            age: villager.age(),
            role: Some(villager.role()),
            standing: years.midpoint(house.stream().random()),
            taste: taste(scene, villager.id()),
            housemates: Vec::new(),
        }
    }

    /// As they would look on joining the village next.
    pub fn of_newcomer(newcomer: &Newcomer, simulation: &Simulation) -> Self {
        let id = VillagerId::new(simulation.headcount());
        Self {
            genome: newcomer.person.genome.clone(),
            sex: newcomer.person.sex,
            age: newcomer.person.age,
            role: Some(newcomer.role),
            standing: 0.25,
            taste: taste(simulation.scene(), id),
            housemates: Vec::new(),
        }
    }

    pub fn of_founder(founder: &Founder, scene: &Scene) -> Self {
        Self {
            genome: Genome::of(founder),
            sex: founder.sex,
            age: PRIME,
            role: None,
            standing: 1.0,
            taste: scene.seed.named("taste").named(&founder.name),
            housemates: Vec::new(),
        }
    }

    /// Their own liking for something, from -1 to 1.
    pub(super) fn whim(&self, name: &str) -> f32 {
        self.taste.named(name).stream().random_range(-1.0..1.0)
    }

    pub(super) fn outfit(&self, scene: &Scene, wardrobe: &Wardrobe) -> Outfit {
        let choice = |who: &Self, taken| {
            wardrobe.choose(&|name| who.trait_named(scene, name), &|name| who.whim(name), taken)
        };
        let earlier = self.housemates.iter().rev();
        choice(
            self,
            earlier.fold(Outfit::default(), |taken, other| taken.and(choice(other, taken))),
        )
    }

    pub(super) fn gene(&self, scene: &Scene, name: &str) -> Option<f32> {
        scene.genetics.genes.id(name).map(|gene| self.genome.value(gene))
    }

    /// A trait by the name that the files of looks use: a gene from -1 to 1, or else from 0 to 1.
    pub(super) fn trait_named(&self, scene: &Scene, name: &str) -> f32 {
        let (age, male) = (f32::from(self.age), f32::from(self.sex == Sex::Male));
        match name {
            "always" => 1.0,
            "male" => male,
            "female" => 1.0 - male,
            "man" => male * ramp(12.0, 21.0, age),
            "woman" => (1.0 - male) * ramp(11.0, 19.0, age),
            "child" => ((17.0 - age) / 13.0).max(0.0),
            "old" => ramp(35.0, 76.0, age),
            "standing" => self.standing,
            _ => match name.strip_prefix("role:") {
                Some(role) => f32::from(self.role.is_some_and(|own| scene.roles.name(own) == role)),
                None => self.gene(scene, name).map_or(0.0, |at| (2.0 * at - 1.0).clamp(-1.0, 1.0)),
            },
        }
    }
}
