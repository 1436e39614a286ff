//! The `.ubaid` file: a run of gzip members, each holding one MessagePack value. The header comes
//! first and gives the lengths of the rest, so that a town's quarters are packed and unpacked side by side.

use std::fmt::Display;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use flate2::{Compression, bufread::GzDecoder, write::GzEncoder};
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Run;
use crate::content::{Scene, Tick};
use crate::settlement::Settlement;
use crate::sim::{Common, Simulation, Snapshot};

pub const SAVE_EXTENSION: &str = "ubaid";
const FORMAT: &str = "ubaid village";
const VERSION: u32 = 1;
/// Of one member, unpacked. The chronicle of the largest population takes about a quarter of it.
const MOST_BYTES: u64 = 1 << 30;

/// Its fields are saved by name, so that any release can tell which one it needs.
#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
    /// The release that wrote it.
    program: String,
    scene: String,
    time_s: Tick,
    /// In bytes: of the setting, the chronicle and each quarter.
    #[serde(default)]
    lengths: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
struct Setting {
    /// As RON: before any edit, and now.
    original_rules: String,
    rules: String,
    /// The site is generated again from the rules, and must come out the same.
    site_hash: u64,
    /// With the edit log.
    common: Common,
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
    let objects: Vec<_> =
        settlement.objects.iter().map(|one| (one.kind, one.position, one.anchor)).collect();
    xxh3_64(&postcard::to_vec(&objects).expect("places are plain data"))
}

fn zip(packed: Result<Vec<u8>, rmp_serde::encode::Error>) -> Vec<u8> {
    let mut member = GzEncoder::new(Vec::new(), Compression::fast());
    let written = member.write_all(&packed.expect("a run is plain data"));
    written.and_then(|()| member.finish()).expect("memory takes any write")
}

fn pack(value: &impl Serialize) -> Vec<u8> {
    zip(rmp_serde::to_vec(value))
}

fn damaged(cause: impl Display) -> String {
    format!("it is damaged, or is not a saved village ({cause})")
}

/// Takes one member off the front.
fn unpack<T: DeserializeOwned>(members: &mut &[u8]) -> Result<T, String> {
    let mut bytes = Vec::new();
    GzDecoder::new(members).take(MOST_BYTES).read_to_end(&mut bytes).map_err(damaged)?;
    rmp_serde::from_slice(&bytes).map_err(damaged)
}

impl Run {
    pub fn save(&self, file: &mut dyn Write) -> io::Result<()> {
        let Snapshot { original, scene, common, quarters } = self.simulation.snapshot();
        let setting = Setting {
            original_rules: original.to_ron(),
            rules: scene.to_ron(),
            site_hash: site_hash(self.simulation.settlement()),
            common,
        };
        let (shared, quarters): (_, Vec<_>) = rayon::join(
            || [pack(&setting), pack(&self.chronicle)],
            || quarters.into_par_iter().map(|quarter| pack(&quarter)).collect(),
        );
        let members = || shared.iter().chain(&quarters);
        let header = Header {
            format: FORMAT.into(),
            version: VERSION,
            program: env!("CARGO_PKG_VERSION").into(),
            scene: scene.name.clone(),
            time_s: self.simulation.now(),
            lengths: members().map(Vec::len).collect(),
        };
        file.write_all(&zip(rmp_serde::to_vec_named(&header)))?;
        members().try_for_each(|member| file.write_all(member))
    }

    pub fn load(path: &Path) -> Result<Self, LoadError> {
        let bytes = std::fs::read(path).map_err(|error| error.to_string());
        (bytes.and_then(|bytes| Self::read(&bytes)))
            .map_err(|cause| LoadError { path: path.into(), cause })
    }

    fn read(mut bytes: &[u8]) -> Result<Self, String> {
        let Header { format, version, program, lengths, .. } = unpack(&mut bytes)?;
        if format != FORMAT {
            return Err(damaged("its format is another"));
        }
        if version > VERSION {
            return Err(format!(
                "Ubaid {program} saved it in format {version}, and this one reads up to {VERSION}; upgrade"
            ));
        }
        let members: Option<Vec<_>> =
            lengths.into_iter().map(|length| bytes.split_off(..length)).collect();
        let Some(&[mut setting, mut chronicle, ref quarters @ ..]) = members.as_deref() else {
            return Err(damaged("it is cut short"));
        };
        let restore = || {
            let Setting { original_rules, rules, site_hash: expected, common } =
                unpack(&mut setting)?;
            let read = |text| Scene::from_ron("its rules", text).map_err(|error| error.to_string());
            let (original, scene) = rayon::join(|| read(&original_rules), || read(&rules));
            let quarters =
                quarters.par_iter().map(|&(mut one)| unpack(&mut one)).collect::<Result<_, _>>()?;
            let snapshot =
                Snapshot { original: original?.into(), scene: scene?.into(), common, quarters };
            let simulation = Simulation::restore(snapshot).map_err(|error| error.to_string())?;
            (site_hash(simulation.settlement()) == expected)
                .then_some(simulation)
                .ok_or_else(|| format!("its site is not laid out as Ubaid {program} laid it out"))
        };
        let (simulation, chronicle) = rayon::join(restore, || unpack(&mut chronicle));
        Ok(Self { chronicle: chronicle?, ..simulation?.into() })
    }
}
