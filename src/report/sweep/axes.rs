//! What a sweep ranges over, as it is written on a command line.

use std::str::FromStr;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// `PATH=A,B,C`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Vary {
    pub path: String,
    /// Each in RON.
    pub values: Vec<String>,
}

impl FromStr for Vary {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const FORM: &str = "write PATH=A,B,C, such as objects.fishing_spot.regrowth=4,8,16";
        let (path, list) = text.split_once('=').ok_or(FORM)?;
        let values: Vec<Box<ron::value::RawValue>> = ron::from_str(&format!("[{list}]"))
            .map_err(|error| format!("{}; {FORM}", error.code))?;
        let values = values.iter().map(|value| value.get_ron().trim().to_owned()).collect_vec();
        if let Some(value) = values.iter().duplicates().next() {
            return Err(format!(
                "{value} is given twice; write decimals with a point, not a comma"
            ));
        }
        (!values.is_empty()).then(|| Self { path: path.trim().into(), values }).ok_or(FORM.into())
    }
}

/// `A..B`, of which both ends count, or one seed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Seeds {
    pub first: u64,
    pub last: u64,
}

impl Seeds {
    pub fn count(self) -> u64 {
        (self.last - self.first).saturating_add(1)
    }
}

impl FromStr for Seeds {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        match (first.trim().parse(), last.trim().parse()) {
            (Ok(first), Ok(last)) if first <= last => Ok(Self { first, last }),
            _ => Err("write A..B with the lower first, such as 1..30; both ends count"),
        }
    }
}

/// `I/N`: every Nth run, from the Ith.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    number: usize,
    count: usize,
}

impl Shard {
    pub fn has(self, run: usize) -> bool {
        run % self.count + 1 == self.number
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('/').map(|(number, count)| (number.parse(), count.parse())) {
            Some((Ok(number), Ok(count))) if (1..=count).contains(&number) => {
                Ok(Self { number, count })
            }
            _ => Err("write I/N with I from 1 to N, such as 2/8"),
        }
    }
}
