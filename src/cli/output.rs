//! Where results go. A bad place for them is refused before the work starts.

use std::io::{ErrorKind, Write};
use std::path::Path;

use super::Failure;
use crate::report::files::folder_of;

/// A reader that stops early, such as `head`, is no failure.
pub fn print(text: &str) -> Result<(), Failure> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::running(format_args!("cannot print the result: {error}")))
        }
        _ => Ok(()),
    }
}

fn check_writable(folder: &Path) -> Result<(), Failure> {
    tempfile::tempfile_in(folder).map(drop).map_err(|error| {
        Failure::input(format_args!(
            "cannot write in the folder {}: {}",
            folder.display(),
            error.kind()
        ))
    })
}

/// The file's folder must take new files, and the file may be there only with `force`.
pub fn check_file(path: &Path, force: bool) -> Result<(), Failure> {
    if path.is_dir() {
        return Err(Failure::input(format_args!(
            "{} is a folder; a file is wanted there",
            path.display()
        )));
    }
    if path.exists() && !force {
        return Err(Failure::input(format_args!(
            "{} exists; add --force to replace it",
            path.display()
        )));
    }
    check_writable(folder_of(path))
}

/// Makes the folder if it is not there.
pub fn make_folder(path: &Path) -> Result<(), Failure> {
    std::fs::create_dir_all(path).map_err(|error| {
        Failure::input(format_args!("cannot make the folder {}: {error}", path.display()))
    })?;
    check_writable(path)
}

/// Makes a folder for files whose names are not known yet, so it may hold others only with `force`.
#[cfg(feature = "view")]
pub fn check_folder(path: &Path, force: bool) -> Result<(), Failure> {
    if !force && path.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Failure::input(format_args!(
            "{} is not empty; add --force to write in it",
            path.display()
        )));
    }
    make_folder(path)
}

pub fn unwritten(path: &Path, cause: impl std::fmt::Display) -> Failure {
    Failure::running(format_args!("cannot write {}: {cause}", path.display()))
}

/// Moves a bar on. A log has no bar, so a long job gets a line in it at each tenth.
pub fn count_step(progress: &indicatif::ProgressBar, unit: &str) {
    progress.inc(1);
    let (done, all) = (progress.position(), progress.length().unwrap_or(0));
    if progress.is_hidden()
        && all >= 10
        && done.is_multiple_of(all / 10)
        && progress.elapsed().as_secs() >= 2
    {
        tell!("{unit} {done} of {all}, {} s left", progress.eta().as_secs());
    }
}
