//! Files that one process holds at a time, where the disk has locks. They are freed when it dies.

use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::time::Duration;

use super::paths::parent_of;
use sim::error::{IoContext, Result};
use sim::progress::Progress;

/// Opens or creates a file for writing. A link of that name is removed, since its target is not ours.
pub fn open_own(path: &Path) -> Result<File> {
    let folder = parent_of(path);
    if path.is_symlink() {
        fs::remove_file(path).trying_to("write in", folder)?;
    }
    let opened = File::options().read(true).write(true).create(true).truncate(false).open(path);
    opened.trying_to("write in", folder)
}

/// Opens and locks a file, unless another process holds it.
pub fn try_hold(path: &Path) -> Result<Option<File>> {
    loop {
        let file = open_own(path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => return Ok(None),
            Ok(()) if !is_still_at(&file, path) => {}
            // Each cluster file system has its own error for having no locks.
            Ok(()) | Err(TryLockError::Error(_)) => return Ok(Some(file)),
        }
    }
}

/// Like [`try_hold`], but waits for its turn.
pub fn hold(path: &Path, progress: &dyn Progress) -> Result<File> {
    let mut tries = 0;
    loop {
        if let Some(file) = try_hold(path)? {
            return Ok(file);
        }
        tries += 1;
        if tries == 100 {
            progress.note(format!("waiting for another biomat that is using {}", parent_of(path).display()));
        }
        progress.check()?;
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// The last holder may have removed or renamed the file between our opening and locking it.
#[cfg(unix)]
fn is_still_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    matches!((file.metadata(), path.metadata()), (Ok(held), Ok(named)) if held.ino() == named.ino())
}

#[cfg(not(unix))]
fn is_still_at(_: &File, path: &Path) -> bool {
    path.exists()
}
