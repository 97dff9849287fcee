//! A file's next contents, under a hidden name.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::checksum::{self, Summing};
use super::manifest::Entry;
use super::ownership::{IsOwn, is_in_the_way};
use super::paths::{NewFolders, clear, parent_of};
use super::{lock, sync};
use sim::error::{Error, IoContext, Result};
use sim::progress::Progress;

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
    /// The handle that filled it, until it has been forced to disk.
    unsynced: Option<File>,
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
            unsynced: None,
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
        let (Stoppable { file, .. }, sha256) = summing.trying_to("write", &self.target)?.finish();
        (self.unsynced, self.sha256) = (Some(file), sha256);
        Ok(result)
    }

    /// Forces those that are not yet on the disk to it.
    pub fn sync_all<'a>(drafts: impl IntoIterator<Item = &'a mut Self>) -> Result<()> {
        let unsynced = |draft: &'a mut Self| Some((draft.unsynced.take()?, draft.target.as_path()));
        sync::files(drafts.into_iter().filter_map(unsynced).collect())
    }

    /// How the manifest of a folder above it lists it.
    pub fn entry(&self, folder: &Path) -> Entry {
        let parts = self.target.strip_prefix(folder).unwrap_or(&self.target).iter();
        let name = Vec::from_iter(parts.map(|part| part.to_string_lossy())).join("/");
        Entry { name, sha256: self.sha256.clone() }
    }

    /// Whether renaming it over its target would lose anything. A `precious` target is lost even if biomat wrote it.
    pub fn is_obstructed(&self, precious: bool) -> bool {
        let is_the_same = |path: &Path| checksum::of_file(path).as_ref() == Some(&self.sha256);
        is_in_the_way(&self.target, |path| !precious && (self.is_own)(path) || is_the_same(path))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // NFS cannot remove a file that is open.
        self.unsynced = None;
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
