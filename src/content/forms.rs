//! The forms of PECS's functions F and H, in closed form. Equation numbers are Schmidt's.

use serde::{Deserialize, Serialize};

use super::reader::Value;

/// Equations 9 and 11 never leave 0 or 1, so a logistic level stays this far inside them.
const MARGIN: f32 = 0.02;

/// F for a level from 0 to 1, under a steady net `rate` a day.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Flow {
    /// `level' = rate`.
    #[default]
    Steady,
    /// `level' = rate * level * (1 - level)`: learning (9, 10) and social satisfaction (11, 12).
    Logistic,
}

impl Flow {
    /// The nearest level that this form allows.
    pub fn bound(self, level: f32) -> f32 {
        match self {
            Self::Steady => level.clamp(0.0, 1.0),
            Self::Logistic => level.clamp(MARGIN, 1.0 - MARGIN),
        }
    }

    /// The scale on which the level moves at a steady rate.
    fn straighten(self, level: f32) -> f32 {
        match self {
            Self::Steady => level,
            Self::Logistic => libm::logf(level / (1.0 - level)),
        }
    }

    #[inline]
    pub fn after(self, level: f32, rate: f32, days: f32) -> f32 {
        self.bound(match self {
            Self::Steady => level + rate * days,
            Self::Logistic => {
                level / (level + (1.0 - level) * libm::expf((-rate * days).min(40.0)))
            }
        })
    }

    /// Days until `mark` is reached; `None` if it never is.
    pub fn days_to(self, level: f32, rate: f32, mark: f32) -> Option<f32> {
        let days = (self.straighten(mark) - self.straighten(level)) / rate;
        (self.bound(mark) == mark && days >= 0.0 && days.is_finite()).then_some(days)
    }

    /// The level integrated over `days`, and how many of them were spent at 0.
    pub fn integral(self, level: f32, rate: f32, days: f32) -> (f32, f32) {
        let end = self.after(level, rate, days);
        let moving = if end == level {
            0.0
        } else {
            ((self.straighten(end) - self.straighten(level)) / rate).clamp(0.0, days)
        };
        let while_moving = match self {
            // Over a small change the closed form loses its digits, and the curve is as good as straight.
            Self::Logistic if (end - level).abs() > 0.01 => {
                libm::logf((1.0 - level) / (1.0 - end)) / rate
            }
            _ => moving * level.midpoint(end),
        };
        (while_moving + (days - moving) * end, if end == 0.0 { days - moving } else { 0.0 })
    }

    /// The most that a level can rise in a day at `rate`.
    pub fn fastest(self, rate: f32) -> f32 {
        match self {
            Self::Steady => rate,
            Self::Logistic => rate / 4.0,
        }
    }

    pub(super) fn read(value: Value) -> Self {
        value
            .variant(&[("Steady", &|_| Self::Steady), ("Logistic", &|_| Self::Logistic)])
            .unwrap_or_default()
    }
}

/// F for an emotion, from 0 to 1.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Fading {
    /// The most that it can be.
    pub max: f32,
    /// `value' = -decay * value`, a day.
    pub decay: f32,
}

impl Fading {
    /// Equation 7.
    pub fn stirred(self, value: f32, jump: f32) -> f32 {
        (value + jump).min(self.max)
    }

    /// Equation 8.
    pub fn after(self, value: f32, days: f32) -> f32 {
        if value == 0.0 { 0.0 } else { value * libm::expf(-self.decay * days) }
    }
}

/// H: the intensity of a motive, from a level at which 1 is content. For an emotion the level is
/// 1 less the emotion. Any of them serves as the desire for company (16).
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum MotiveCurve {
    /// Equation 13a: rises to `max` as the level falls through `midpoint`.
    Logistic { max: f32, steepness: f32, midpoint: f32 },
    /// Equation 13b: grows with the logarithm of the deficit.
    Logarithmic { gain: f32 },
    /// Equation 14, at its simplest: an emotion is felt in proportion.
    Proportional { gain: f32 },
    /// Equation 15b, turned over to agree with the paper's text: will grows as knowledge shrinks.
    Will { max: f32, increase: f32 },
}

impl MotiveCurve {
    #[inline]
    pub fn intensity(self, level: f32) -> f32 {
        let deficit = (1.0 - level).max(0.0);
        match self {
            Self::Logistic { max, steepness, midpoint } => {
                max / (1.0 + libm::expf(steepness * (level - midpoint)))
            }
            Self::Logarithmic { gain } => gain * libm::logf(1.0 + deficit),
            Self::Proportional { gain } => gain * deficit,
            Self::Will { max, increase } => {
                -max * libm::expm1f(-increase / level.max(f32::EPSILON))
            }
        }
    }

    pub(super) fn read(value: Value) -> Option<Self> {
        value.variant(&[
            ("Logistic", &|f| Self::Logistic {
                max: f.required("max").number(0.0..=100.0),
                steepness: f.required("steepness").number(0.0..=40.0),
                midpoint: f.required("midpoint").number(-1.0..=1.0),
            }),
            ("Logarithmic", &|f| Self::Logarithmic {
                gain: f.required("gain").number(0.0..=100.0),
            }),
            ("Proportional", &|f| Self::Proportional {
                gain: f.required("gain").number(0.0..=100.0),
            }),
            ("Will", &|f| Self::Will {
                max: f.required("max").number(0.0..=100.0),
                increase: f.required("increase").number(0.0..=100.0),
            }),
        ])
    }

    /// For a field that must be there, whose absence has been reported.
    pub(super) fn required(value: Value) -> Self {
        Self::read(value).unwrap_or(Self::Proportional { gain: 0.0 })
    }
}
