//! A file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::checksum::Summing;
use super::{lock, parent_of};
use crate::error::{IoContext, Result};

/// Written under a hidden name beside its target, and removed unless published. The name is always
/// the same, so what a killed run leaves behind the next one takes over.
pub struct Draft {
    file: File,
    hidden: Option<PathBuf>,
    target: PathBuf,
}

impl Draft {
    pub fn new(target: &Path) -> Result<Self> {
        let folder = parent_of(target);
        fs::create_dir_all(folder).trying_to("create", folder)?;
        let name = target.file_name().unwrap_or_default().to_string_lossy();
        let hidden = folder.join(format!(".{name}.biomat-draft"));
        let file = lock::hold(&hidden, &())?;
        file.set_len(0).trying_to("write", target)?;
        Ok(Self { file, hidden: Some(hidden), target: target.into() })
    }

    /// Writes the contents, and returns their checksum.
    pub fn fill(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<String> {
        write_summed(&self.file, &self.target, |out| write(out).trying_to("write", &self.target))
            .map(|(sum, ())| sum)
    }

    pub fn publish(mut self) -> Result<()> {
        if let Some(hidden) = &self.hidden {
            fs::rename(hidden, &self.target).trying_to("write", &self.target)?;
        }
        self.hidden = None;
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if let Some(hidden) = &self.hidden {
            let _ = fs::remove_file(hidden);
        }
    }
}

pub fn write_whole(target: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut draft = Draft::new(target)?;
    draft.fill(write)?;
    draft.publish()
}

/// Runs `write` on a buffer over `file`. Returns the checksum of what it wrote, and its result.
pub(super) fn write_summed<T>(
    file: &File,
    name: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<T>,
) -> Result<(String, T)> {
    let mut out = BufWriter::with_capacity(1 << 16, Summing::new(file, name));
    let result = write(&mut out)?;
    let summing = out.into_inner().map_err(io::IntoInnerError::into_error).trying_to("write", name)?;
    Ok((summing.checksum(), result))
}
