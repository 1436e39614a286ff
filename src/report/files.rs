//! Writing files so that a failure, such as a full disk, harms none that exists.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

type Contents<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

/// The folder that a file is in.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A file under a passing name, with the permissions of any new file.
pub fn unfinished_in(folder: &Path, suffix: &str) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix("unfinished-").suffix(suffix).make_in(folder, |path| File::create_new(path))
}

pub(super) fn write_aside(folder: &Path, contents: Contents) -> io::Result<NamedTempFile> {
    let file = unfinished_in(folder, "")?;
    let mut writer = BufWriter::new(file.as_file());
    contents(&mut writer)?;
    writer.into_inner()?.sync_all()?;
    Ok(file)
}

/// The file is either replaced whole or left as it was.
pub fn replace(path: &Path, contents: Contents) -> io::Result<()> {
    write_aside(folder_of(path), contents)?.persist(path)?;
    Ok(())
}

/// Calls `claim` with `STEM-001.EXTENSION` and so on, until one does not exist already. Returns
/// that path in full.
pub fn first_unused<T>(
    folder: &Path,
    (stem, extension): (&str, &str),
    mut claim: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<(PathBuf, T)> {
    let mut number = 1;
    loop {
        let path = std::path::absolute(folder.join(format!("{stem}-{number:03}.{extension}")))?;
        match claim(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            claimed => return Ok((path, claimed?)),
        }
    }
}

/// Writes a whole file under the first unused name.
pub fn add(folder: &Path, name: (&str, &str), contents: Contents) -> io::Result<PathBuf> {
    let mut aside = Some(write_aside(folder, contents)?);
    let (path, ()) = first_unused(folder, name, |path| {
        let file = aside.take().expect("it is put back after each failure");
        file.persist_noclobber(path).map(drop).map_err(|failure| {
            aside = Some(failure.file);
            failure.error
        })
    })?;
    Ok(path)
}
