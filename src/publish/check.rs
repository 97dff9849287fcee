//! The picture that `check --diff` writes.

use std::path::Path;

use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::report::figure::is_unedited;
use crate::store;

/// An earlier picture of differences may be replaced, since the command that made it remakes it.
fn is_own_picture(path: &Path) -> bool {
    !path.is_symlink() && std::fs::read(path).is_ok_and(|png| is_unedited(&png))
}

/// Refuses a picture's name before any work.
pub fn check_picture_path(path: &Path, force: bool) -> Result<()> {
    if path.is_dir() || !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        return Err(Error::settings(format!(
            "--diff writes a PNG file, so give a name such as diff.png, not {}",
            path.display()
        )));
    }
    store::protect(path, is_own_picture, force)
}

pub fn write_picture(path: &Path, png: &[u8], progress: &dyn Progress) -> Result<()> {
    store::make_way(path, is_own_picture, progress)?;
    store::write_whole(path, |out| out.write_all(png))
}
