//! A sweep's folder. Each finished run is a file of its own, moved into place whole, so processes
//! need no lock and a killed one loses only the runs that it had in hand.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde_json::json;
use xxhash_rust::xxh3::xxh3_64;

use super::{Outcome, Sweep};
use crate::content::Scene;
use crate::report::files::{folder_of, replace, write_aside};

const MANIFEST: &str = "sweep.json";

pub struct Folder {
    /// Named after the manifest, so that no other sweep's runs are ever taken for this one's.
    runs: PathBuf,
    manifest: (PathBuf, String),
}

impl Folder {
    /// `scenes` are those of the combinations, so that a change to a rule file makes another sweep.
    pub fn new<'a>(
        path: &Path,
        sweep: &Sweep,
        scenes: impl Iterator<Item = Option<&'a Scene>>,
    ) -> Self {
        let hashes: Vec<_> = scenes
            .flat_map(|scene| {
                xxh3_64(scene.map_or("", |scene| &scene.text).as_bytes()).to_le_bytes()
            })
            .collect();
        let rules = format!("{:016x}", xxh3_64(&hashes));
        let manifest = format!(
            "{:#}\n",
            json!({ "version": env!("CARGO_PKG_VERSION"), "rules_hash": rules, "sweep": sweep })
        );
        let runs = path.join(format!("runs-{:016x}", xxh3_64(manifest.as_bytes())));
        Self { runs, manifest: (path.join(MANIFEST), manifest) }
    }

    /// Whether this very sweep has been started here.
    pub fn is_ours(&self) -> bool {
        std::fs::read_to_string(&self.manifest.0).is_ok_and(|text| text == self.manifest.1)
    }

    /// Returns false if it holds another sweep, unless that is to be replaced.
    pub fn claim(&self, replaces: bool) -> io::Result<bool> {
        let (path, text) = &self.manifest;
        let file = write_aside(folder_of(path), &|file| file.write_all(text.as_bytes()))?;
        match if replaces { file.persist(path) } else { file.persist_noclobber(path) } {
            Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => Err(failure.error),
            _ if !self.is_ours() => Ok(false),
            _ => std::fs::create_dir_all(&self.runs).map(|()| true),
        }
    }

    fn path(&self, run: usize) -> PathBuf {
        self.runs.join(format!("{run}.json"))
    }

    /// `None` if the run is not finished, or its file is damaged, and so it is to be done.
    pub fn outcome(&self, run: usize) -> Option<Outcome> {
        serde_json::from_slice(&std::fs::read(self.path(run)).ok()?).ok()
    }

    pub fn keep(&self, run: usize, outcome: &Outcome) -> io::Result<()> {
        replace(&self.path(run), &|file| Ok(serde_json::to_writer(file, outcome)?))
    }
}
