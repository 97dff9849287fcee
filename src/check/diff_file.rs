//! The picture that `check --diff` writes.

use std::path::{Path, PathBuf};

use crate::output::choices::is_own;
use crate::output::{self, Transaction};
use sim::error::{Error, Result};
use sim::message;
use sim::message::flag;
use sim::progress::Progress;

/// Refuses a picture's name before any work.
pub fn check_picture_path(path: &Path, force: bool, progress: &dyn Progress) -> Result<()> {
    let is_png = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    if output::names_a_folder(path) || !is_png {
        let path = path.display();
        let fault =
            message!("{} writes a PNG file, so give a name such as diff.png, not {path}", flag("diff"));
        return Err(Error::settings(fault));
    }
    output::protect(path, is_own, force, progress)
}

/// `inputs` are the files that were read.
pub fn write_picture(path: &Path, png: &[u8], inputs: &[PathBuf], progress: &dyn Progress) -> Result<()> {
    let mut transaction = Transaction::reading(inputs, progress)?;
    transaction.write(path, is_own, |out| out.write_all(png))?;
    transaction.commit()
}
