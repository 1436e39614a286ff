//! How well the archaeology supports a kind of building, object or role.

use serde::{Deserialize, Serialize};

use super::reader::{Fields, Value};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Evidence {
    pub grade: Grade,
    pub note: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Grade {
    /// Found at a site of the period.
    Attested,
    /// Follows from what was found, or from a close analogy.
    Inferred,
    /// A guess.
    Conjectural,
}

impl Evidence {
    /// `None` where it is left out.
    pub(super) fn read(value: Value) -> Option<Self> {
        let noted = |grade, f: &mut Fields| Self { grade, note: f.required("note").text() };
        value.variant(&[
            ("Attested", &|f| noted(Grade::Attested, f)),
            ("Inferred", &|f| noted(Grade::Inferred, f)),
            ("Conjectural", &|f| noted(Grade::Conjectural, f)),
        ])
    }
}

impl std::fmt::Display for Evidence {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?}: {}", self.grade, self.note)
    }
}
