//! Files on disk: what may be replaced, and how to do so without ever leaving half a file.

pub mod checksum;
mod draft;
mod folder;
pub mod lock;

use std::path::{Component, Path, PathBuf};

pub use draft::{Draft, write_whole};
pub use folder::{Entry, Folder, Layout};

use crate::error::{Error, IoContext, Result};
use crate::progress::Progress;
use crate::words::count;

pub fn parent_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether anything has this name, even a link to nothing.
pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// The absolute form of a folder that need not exist yet, with links and `..` resolved.
pub fn resolved(folder: &Path) -> Result<PathBuf> {
    let mut path = PathBuf::new();
    for part in std::path::absolute(folder).trying_to("find", folder)?.components() {
        match part {
            Component::ParentDir => _ = path.pop(),
            Component::Normal(name) => {
                path = path.join(name).canonicalize().unwrap_or_else(|_| path.join(name))
            }
            _ => path.push(part),
        }
    }
    Ok(path)
}

/// Renames `MEMO.md` to the first of `MEMO.backup-1.md`, `MEMO.backup-2.md`... that is free.
pub fn back_up(path: &Path, progress: &dyn Progress) -> Result<()> {
    let extension = path.extension().map(|ext| format!(".{}", ext.to_string_lossy())).unwrap_or_default();
    let mut numbered = (1u64..).map(|number| path.with_extension(format!("backup-{number}{extension}")));
    let backup = numbered.find(|backup| !is_taken(backup)).unwrap_or_default();
    std::fs::rename(path, &backup).trying_to("back up", path)?;
    progress.note(&format!("kept {} as {}", path.display(), backup.display()));
    Ok(())
}

/// Refuses to go on, unless forced, while something that is not biomat's own has this name.
pub fn protect(path: &Path, is_own: impl Fn(&Path) -> bool, force: bool) -> Result<()> {
    if !force && is_taken(path) && !is_own(path) { Err(in_the_way(&[path.into()])) } else { Ok(()) }
}

/// Backs up whatever has this name, unless it is biomat's own.
pub fn make_way(path: &Path, is_own: impl Fn(&Path) -> bool, progress: &dyn Progress) -> Result<()> {
    if is_taken(path) && !is_own(path) { back_up(path, progress) } else { Ok(()) }
}

/// The refusal to replace files that are not biomat's own.
fn in_the_way(paths: &[PathBuf]) -> Error {
    let first = paths.first().map(|path| path.display().to_string()).unwrap_or_default();
    let others = match paths.len().saturating_sub(1) {
        0 => String::new(),
        others => format!(
            ", and so {} {}",
            if others == 1 { "is" } else { "are" },
            count(others as u64, "more file")
        ),
    };
    Error::Conflict(format!(
        "{first} is in the way{others}: biomat did not write it, or it has been edited or damaged since. \
         Nothing was changed. Move it, send the output elsewhere, or add --force to keep it as a numbered backup"
    ))
}
