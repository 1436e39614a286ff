//! Finds a scene's files, and merges them and the overrides into one tree.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::str::FromStr;

use include_dir::{Dir, include_dir};

use super::diagnostics::{Origin, SceneError, Source, unknown};
use super::tree::{Node, Shape};

static SCENES: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenes");
static RULES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/rules");

/// The largest scene or rule file.
pub const MAX_FILE_BYTES: u64 = 16 << 20;
/// The most files that one scene may be made of.
const MAX_FILES: usize = 64;

/// The names of the scenes embedded in the binary.
pub fn built_in_scenes() -> impl Iterator<Item = &'static str> {
    let stories = SCENES.dirs().flat_map(Dir::files);
    SCENES.files().chain(stories).filter_map(|file| file.path().file_stem()?.to_str())
}

/// One `PATH=VALUE`, which replaces a value of the scene.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Override {
    /// Keys joined by dots, such as `needs.hunger.drain`.
    pub path: String,
    /// The value, in RON.
    pub value: String,
}

impl FromStr for Override {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (path, value) =
            text.split_once('=').ok_or("write PATH=VALUE, such as needs.hunger.drain=2")?;
        Ok(Self { path: path.trim().to_owned(), value: value.trim().to_owned() })
    }
}

impl std::fmt::Display for Override {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}={}", self.path, self.value)
    }
}

impl Override {
    fn apply(&self, tree: &mut Node) -> Result<(), SceneError> {
        let source = Rc::new(Source::new("--set".into(), self.to_string()));
        let mut start = 0;
        let keys = self.path.split('.').map(|key| {
            let bytes = start..start + key.len();
            start = bytes.end + 1;
            Origin { source: source.clone(), bytes }
        });
        let path: Vec<_> = keys.collect();
        Ok(tree.set(&path, Node::parse(source, self.path.len() + 1)?)?)
    }
}

pub(super) struct Assembled {
    /// With all that the scene extends beneath it, and the overrides on top.
    pub tree: Node,
    /// The same, without the overrides.
    pub unchanged: Node,
    /// In the order of merging.
    pub files: Vec<Merged>,
}

pub(super) struct Merged {
    pub identity: PathBuf,
    pub source: Rc<Source>,
    /// Where it names each file that it extends, and that file's identity.
    pub bases: Vec<(Range<usize>, PathBuf)>,
}

pub(super) fn assemble(scene: &str, overrides: &[Override]) -> Result<Assembled, SceneError> {
    let mut assembly = Assembly::default();
    assembly.start(scene)?;
    let unchanged = assembly.tree.expect("one file was added");
    let mut tree = unchanged.clone();
    for change in overrides {
        change.apply(&mut tree)?;
    }
    Ok(Assembled { tree, unchanged, files: assembly.merged })
}

/// The files on disk that a scene is made of, as far as they can be followed.
pub fn files_of(scene: &str) -> Vec<PathBuf> {
    let mut assembly = Assembly::default();
    assembly.start(scene).ok();
    assembly.sought
}

/// Whether a file has this among its outermost fields.
pub fn has_field(file: &str, field: &str) -> bool {
    let node =
        read_source(Path::new(file)).ok().and_then(|source| Node::parse(source.into(), 0).ok());
    node.is_some_and(
        |node| matches!(node.shape, Shape::Record { entries, .. } if entries.contains_key(field)),
    )
}

struct SceneFile {
    /// The same for every way of naming one file.
    identity: PathBuf,
    source: Source,
}

impl SceneFile {
    /// A built-in name, or else a path from `folder`.
    fn find(name: &str, folder: &Path, sought: &mut Vec<PathBuf>) -> Result<Self, String> {
        let built_in = match name.strip_prefix("rules/") {
            Some(rules) => RULES.get_file(format!("{rules}.ron")),
            None => SCENES
                .get_file(format!("{name}.ron"))
                .or(SCENES.get_file(format!("stories/{name}.ron"))),
        };
        if let Some(text) = built_in.and_then(|file| file.contents_utf8()) {
            let source = Source::new(format!("{name}.ron (built in)"), text.into());
            return Ok(Self { identity: name.into(), source });
        }
        let path = folder.join(name);
        sought.push(path.clone());
        let mut meant =
            [format!("{name}.ron"), format!("{}/scene.ron", name.trim_end_matches('/'))]
                .into_iter();
        if let Some(meant) = meant.find(|meant| !path.is_file() && folder.join(meant).is_file()) {
            return Err(format!("`{name}` is not a scene file; did you mean `{meant}`?"));
        } else if path.extension().is_none() && !path.exists() {
            let unknown = unknown("scene", name, built_in_scenes());
            return Err(format!(
                "{unknown} (a file of your own needs its path, such as {name}.ron)"
            ));
        }
        let source = read_source(&path)?;
        Ok(Self { identity: path.canonicalize().unwrap_or(path), source })
    }
}

/// A file's text, in UTF-8 or in whatever its byte-order mark says.
pub(super) fn read_source(path: &Path) -> Result<Source, String> {
    let unreadable =
        |cause: &dyn std::fmt::Display| format!("cannot read {}: {cause}", path.display());
    // Notepad adds this to a name, and Windows then hides it.
    let as_text = path.with_added_extension("txt");
    if !path.exists() && as_text.is_file() {
        return Err(unreadable(&format_args!(
            "it was saved as {}; give that name, or rename it",
            as_text.display()
        )));
    }
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(&error))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES >> 20;
        return Err(unreadable(&format_args!("the limit for a file is {limit} MiB")));
    }
    let (text, _, damaged) = encoding_rs::UTF_8.decode(&bytes);
    if damaged {
        let line = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or("").split('\n').count();
        return Err(unreadable(&format_args!(
            "line {line} is not UTF-8; save the file as UTF-8 (in Notepad: Save As, then Encoding)"
        )));
    }
    Ok(Source::new(path.display().to_string(), text.replace("\r\n", "\n").replace('\r', "\n")))
}

#[derive(Default)]
struct Assembly {
    tree: Option<Node>,
    /// The chain of files whose `extends` is being followed.
    open: Vec<PathBuf>,
    merged: Vec<Merged>,
    /// Every path that has been looked for on disk.
    sought: Vec<PathBuf>,
}

impl Assembly {
    fn start(&mut self, scene: &str) -> Result<(), SceneError> {
        let file = SceneFile::find(scene, Path::new(""), &mut self.sought)
            .map_err(SceneError::Unreadable)?;
        self.add(file)
    }

    fn add(&mut self, file: SceneFile) -> Result<(), SceneError> {
        let folder = Path::new(&file.source.name).parent().unwrap_or(Path::new("")).to_owned();
        let mut node = Node::parse(Rc::new(file.source), 0)?;
        let Shape::Record { entries, variant } = &mut node.shape else {
            return Err(node
                .origin
                .problem("a scene is a list of fields in brackets: `(name: ...)`")
                .into());
        };
        // RON allows a type's name before its fields.
        *variant = None;
        let bases = match entries.shift_remove("extends") {
            Some((_, Node { shape: Shape::List(bases), .. })) => bases,
            Some((_, base)) => vec![base],
            None => Vec::new(),
        };
        self.open.push(file.identity.clone());
        let bases =
            bases.iter().map(|base| Ok((base.origin.bytes.clone(), self.extend(base, &folder)?)));
        let bases = bases.collect::<Result<_, SceneError>>()?;
        self.open.pop();
        node.origin.source.layer.set(self.merged.len());
        self.merged.push(Merged {
            identity: file.identity,
            source: node.origin.source.clone(),
            bases,
        });
        match &mut self.tree {
            Some(tree) => {
                // A missing field is blamed on the scene that was asked for.
                tree.origin = node.origin.clone();
                tree.merge(node);
            }
            None => self.tree.insert(node).trust_removals(),
        }
        Ok(())
    }

    /// Returns the identity of the file.
    fn extend(&mut self, base: &Node, folder: &Path) -> Result<PathBuf, SceneError> {
        let problem = |message: String| SceneError::from(base.origin.problem(message));
        let name =
            base.name().ok_or_else(|| problem("a scene's name or path is expected".into()))?;
        let file = SceneFile::find(name, folder, &mut self.sought).map_err(problem)?;
        let identity = file.identity.clone();
        if self.open.contains(&file.identity) {
            Err(problem(format!("`{name}` leads back here: scenes cannot extend each other")))
        } else if self.merged.iter().any(|other| other.identity == identity) {
            Ok(identity)
        } else if self.open.len() + self.merged.len() >= MAX_FILES {
            Err(problem(format!("the limit is {MAX_FILES} files for one scene")))
        } else {
            self.add(file).map(|()| identity)
        }
    }
}
