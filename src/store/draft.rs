//! A file's next contents, under a hidden name.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::checksum::{self, Summing};
use super::lock;
use super::manifest::Entry;
use super::ownership::{IsOwn, is_in_the_way};
use super::paths::{NewFolders, clear, parent_of};
use crate::error::{Error, IoContext, Result};
use crate::progress::Progress;

pub const DRAFT: &str = "draft";
pub const SPARE: &str = "spare";

pub fn hidden_name(folder: &Path, target: &Path, role: &str) -> PathBuf {
    folder.join(format!(".{}.biomat-{role}", target.file_name().unwrap_or_default().to_string_lossy()))
}

pub struct Draft {
    pub target: PathBuf,
    pub hidden: PathBuf,
    /// Where the target's old contents are kept until the change is complete.
    pub spare: PathBuf,
    pub sha256: String,
    /// Once it is, the hidden name may be another process's.
    pub is_renamed: bool,
    is_own: IsOwn,
    /// Keeps other processes off a hidden name that they would choose too.
    held: Option<File>,
    _folders: NewFolders,
}

impl Draft {
    /// One in a folder that nobody else uses.
    pub fn within(staging: &Path, target: &Path, is_own: IsOwn) -> Self {
        Self {
            target: target.into(),
            hidden: hidden_name(staging, target, DRAFT),
            spare: hidden_name(staging, target, SPARE),
            sha256: String::new(),
            is_renamed: false,
            is_own,
            held: None,
            _folders: NewFolders::default(),
        }
    }

    /// One beside its target. The names are always the same, so it takes over what a killed run left.
    pub fn beside(target: &Path, is_own: IsOwn, progress: &dyn Progress) -> Result<Self> {
        let folder = parent_of(target);
        let folders = NewFolders::down_to(folder)?;
        let file = lock::hold(&hidden_name(folder, target, DRAFT), progress)?;
        let mut draft = Self::within(folder, target, is_own);
        file.set_len(0).and_then(|()| clear(&draft.spare)).trying_to("write", target)?;
        (draft.held, draft._folders) = (Some(file), folders);
        Ok(draft)
    }

    pub fn fill<T>(
        &mut self,
        progress: &dyn Progress,
        write: impl FnOnce(&mut dyn Write) -> Result<T>,
    ) -> Result<T> {
        let opened = self.held.as_ref().map_or_else(|| File::create(&self.hidden), File::try_clone);
        let file = Stoppable { file: opened.trying_to("write", &self.target)?, progress };
        let mut out = BufWriter::with_capacity(1 << 16, Summing::new(file, &self.target));
        let result = write(&mut out)?;
        let summing = out.into_inner().map_err(io::IntoInnerError::into_error);
        self.sha256 = summing.trying_to("write", &self.target)?.checksum();
        Ok(result)
    }

    /// How the manifest of a folder above it lists it.
    pub fn entry(&self, folder: &Path) -> Entry {
        let parts = self.target.strip_prefix(folder).unwrap_or(&self.target).iter();
        let name = Vec::from_iter(parts.map(|part| part.to_string_lossy())).join("/");
        Entry { name, sha256: self.sha256.clone() }
    }

    /// Whether renaming it over its target would lose anything.
    pub fn is_obstructed(&self) -> bool {
        let is_the_same = |path: &Path| checksum::of_file(path).as_ref() == Some(&self.sha256);
        is_in_the_way(&self.target, |path| (self.is_own)(path) || is_the_same(path))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = clear(&self.spare);
        if !self.is_renamed {
            let _ = clear(&self.hidden);
        }
    }
}

/// Lets Ctrl-C end the writing of a large file.
struct Stoppable<'a> {
    file: File,
    progress: &'a dyn Progress,
}

impl Write for Stoppable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.progress.check().map_err(Error::into_io)?;
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
