//! The `.ubaid` file: gzip round two MessagePack maps with named fields, a header and a body.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Chronicle, Run};
use crate::content::{Scene, Tick};
use crate::settlement::Settlement;
use crate::sim::{Simulation, Snapshot, State};

pub const SAVE_EXTENSION: &str = "ubaid";
const FORMAT: &str = "ubaid village";
const VERSION: u32 = 1;
/// Unpacked. The largest population takes about half of it.
const MOST_BYTES: u64 = 4 << 30;

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
    /// The release that wrote it.
    program: String,
    scene: String,
    time_s: Tick,
    state_hash: String,
}

#[derive(Serialize, Deserialize)]
struct Body<Past> {
    /// As RON: before any edit, and now.
    original_rules: String,
    rules: String,
    /// The site is generated again from the rules, and must come out the same.
    site_hash: u64,
    /// With the edit log.
    state: State,
    chronicle: Past,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot open {path}: {cause}")]
pub struct LoadError {
    path: PathBuf,
    cause: String,
}

pub fn is_save(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(SAVE_EXTENSION))
}

pub(super) fn site_hash(settlement: &Settlement) -> u64 {
    let objects: Vec<_> = settlement.objects.iter().map(|one| (one.kind, one.position)).collect();
    xxh3_64(&postcard::to_stdvec(&objects).expect("places are plain data"))
}

impl Run {
    pub fn save(&self, file: &mut dyn Write) -> io::Result<()> {
        let simulation = &self.simulation;
        let header = Header {
            format: FORMAT.into(),
            version: VERSION,
            program: env!("CARGO_PKG_VERSION").into(),
            scene: simulation.scene().name.clone(),
            time_s: simulation.now(),
            state_hash: simulation.state_hash().to_string(),
        };
        let body = Body {
            original_rules: simulation.original_scene().to_ron(),
            rules: simulation.scene().to_ron(),
            site_hash: site_hash(simulation.settlement()),
            state: simulation.state(),
            chronicle: &self.chronicle,
        };
        let mut packer =
            BufWriter::with_capacity(1 << 16, GzEncoder::new(file, Compression::fast()));
        (rmp_serde::encode::write_named(&mut packer, &header))
            .and_then(|()| rmp_serde::encode::write_named(&mut packer, &body))
            .map_err(|error| match error {
                rmp_serde::encode::Error::InvalidValueWrite(cause) => cause.into(),
                other => io::Error::other(other),
            })?;
        packer.into_inner().map_err(io::IntoInnerError::into_error)?.finish().map(drop)
    }

    pub fn load(path: &Path) -> Result<Self, LoadError> {
        Self::read(path).map_err(|cause| LoadError { path: path.into(), cause })
    }

    fn read(path: &Path) -> Result<Self, String> {
        let damaged = |cause: &dyn std::fmt::Display| {
            format!("it is damaged, or is not a saved village ({cause})")
        };
        let mut bytes = Vec::new();
        let file = File::open(path).map_err(|error| error.to_string())?;
        (GzDecoder::new(file).take(MOST_BYTES).read_to_end(&mut bytes))
            .map_err(|error| damaged(&error))?;
        let mut rest = &bytes[..];
        let header: Header = rmp_serde::from_read(&mut rest).map_err(|error| damaged(&error))?;
        if header.format != FORMAT {
            return Err(damaged(&"its format is another"));
        }
        if header.version > VERSION {
            let Header { program, version, .. } = header;
            return Err(format!(
                "Ubaid {program} saved it in format {version}, and this one reads up to {VERSION}; upgrade"
            ));
        }
        let body: Body<Chronicle> = rmp_serde::from_slice(rest).map_err(|error| damaged(&error))?;
        drop(bytes);
        let [original, scene] = [&body.original_rules, &body.rules]
            .map(|text| Scene::from_ron("its rules", text).map_err(|error| error.to_string()));
        let simulation = Simulation::restore(Snapshot::new(original?, scene?, body.state))
            .map_err(|error| error.to_string())?;
        if site_hash(simulation.settlement()) != body.site_hash {
            return Err(format!(
                "its site is not laid out as Ubaid {} laid it out",
                header.program
            ));
        }
        Ok(Self { chronicle: body.chronicle, ..simulation.into() })
    }
}
