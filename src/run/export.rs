//! A run's tweaks, as a scene.

use std::collections::BTreeMap;

use super::Run;
use crate::content::{Amendment, NeedId, RoleId, SceneError};
use crate::sim::{Edit, LEAST_GAP_BETWEEN_MARKS, NeedChange, StockChange, Who};

pub struct Export {
    /// A scene file. It extends the run's own scene where that can still be read.
    pub text: String,
    /// Edits that no scene can hold: levels, events, newcomers, and changes to one person.
    pub left_out: usize,
}

impl Run {
    pub fn export(&self) -> Result<Export, SceneError> {
        let scene = self.simulation.scene();
        let mut needs: Vec<_> = scene.needs.iter().map(|(_, need)| need.clone()).collect();
        let mut role_drains = BTreeMap::<(NeedId, RoleId), f32>::new();
        let mut left_out = 0;
        for (_, edit) in
            &self.simulation.edit_log()[self.simulation.first_edit_under_these_rules()..]
        {
            match *edit {
                Edit::Need { who, need, change } => match (who, change) {
                    (Who::Everyone, NeedChange::Drain(drain)) => {
                        needs[need.index()].drain = drain;
                        role_drains.retain(|&(other, _), _| other != need);
                    }
                    (Who::Everyone, NeedChange::Critical(mark)) => {
                        needs[need.index()].critical = mark;
                    }
                    (Who::Everyone, NeedChange::Satisfied(mark)) => {
                        needs[need.index()].satisfied = mark;
                    }
                    (Who::Role(role), NeedChange::Drain(drain)) => {
                        role_drains.insert((need, role), drain);
                    }
                    _ => left_out += 1,
                },
                // These are in the rules already.
                Edit::Stock { change: StockChange::Regrowth(_), .. }
                | Edit::Norm { .. }
                | Edit::Rules(_)
                | Edit::Breed(_) => {}
                _ => left_out += 1,
            }
        }

        let mut amendments = Vec::new();
        for ((id, was), need) in scene.needs.iter().zip(&needs) {
            let mut marks = [need.critical, need.satisfied];
            if marks != [was.critical, was.satisfied] {
                marks = [
                    marks[0].min(1.0 - LEAST_GAP_BETWEEN_MARKS),
                    marks[1].max(marks[0] + LEAST_GAP_BETWEEN_MARKS).min(1.0),
                ];
            }
            let values = [need.drain, marks[0], marks[1]];
            let old = [was.drain, was.critical, was.satisfied];
            for ((key, value), old) in
                ["drain", "critical", "satisfied"].iter().zip(values).zip(old)
            {
                let keys = ["needs", scene.needs.name(id), key];
                amendments.extend((value != old).then(|| Amendment::new(&keys, value)));
            }
        }
        for ((need, role), drain) in role_drains {
            // A factor of 0 would take the need away altogether.
            let factor = scene.roles[role].drain_factor(need) * drain / needs[need.index()].drain;
            if factor > 0.0 && factor <= 100.0 {
                let keys = ["roles", scene.roles.name(role), "needs", scene.needs.name(need)];
                amendments.push(Amendment::new(&keys, factor));
            } else {
                left_out += 1;
            }
        }
        let tweaked = scene.amended(&amendments)?;
        let short = self.base.as_ref().and_then(|base| tweaked.to_ron_extending(base).ok());
        Ok(Export { text: short.unwrap_or_else(|| tweaked.to_ron()) + "\n", left_out })
    }
}
