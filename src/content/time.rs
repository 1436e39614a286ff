//! The village clock.

use std::fmt;
use std::ops::{Add, Sub};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Clock seconds in a minute.
pub const MINUTE: u64 = 60;
/// Clock seconds in an hour.
pub const HOUR: u64 = 60 * MINUTE;
/// Clock seconds in a day.
pub const DAY: u64 = 24 * HOUR;

/// Clock seconds since day 1, 00:00.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Tick(pub u64);

impl Tick {
    /// A moment on `day`, which counts from 1.
    pub fn at(day: u32, time: TimeOfDay) -> Self {
        Self(u64::from(day.saturating_sub(1)) * DAY + time.seconds)
    }

    /// The day, counted from 1.
    pub fn day(self) -> u64 {
        self.0 / DAY + 1
    }

    pub fn time_of_day(self) -> TimeOfDay {
        TimeOfDay { seconds: self.0 % DAY }
    }

    /// The first moment after this one at which the clock shows `time`.
    pub fn next(self, time: TimeOfDay) -> Tick {
        self + (time.seconds + DAY - 1 - self.0 % DAY) % DAY + 1
    }

    pub fn days_since(self, earlier: Tick) -> f32 {
        (self - earlier) as f32 / DAY as f32
    }
}

impl Add<u64> for Tick {
    type Output = Tick;

    fn add(self, seconds: u64) -> Tick {
        Tick(self.0.saturating_add(seconds))
    }
}

impl Sub for Tick {
    type Output = u64;

    /// Seconds since `earlier`; 0 if that is still to come.
    fn sub(self, earlier: Tick) -> u64 {
        self.0.saturating_sub(earlier.0)
    }
}

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "day {}, {}", self.day(), self.time_of_day())
    }
}

/// A time on the 24-hour clock, written `HH:MM`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct TimeOfDay {
    seconds: u64,
}

impl TimeOfDay {
    pub const fn new(hour: u8, minute: u8) -> Self {
        Self { seconds: (hour as u64 * HOUR + minute as u64 * MINUTE) % DAY }
    }

    /// Hours since midnight.
    pub fn hours(self) -> f32 {
        self.seconds as f32 / HOUR as f32
    }
}

impl FromStr for TimeOfDay {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once(':').map(|(hour, minute)| (hour.parse(), minute.parse())) {
            Some((Ok(hour @ 0..24), Ok(minute @ 0..60))) => Ok(Self::new(hour, minute)),
            _ => Err("write a time as HH:MM, from 00:00 to 23:59"),
        }
    }
}

impl fmt::Display for TimeOfDay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:02}:{:02}", self.seconds / HOUR, self.seconds % HOUR / MINUTE)
    }
}
