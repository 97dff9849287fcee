//! An output folder, whose contents are replaced as a whole and only if they are biomat's own.
//!
//! A manifest lists each file with its checksum. New files are staged, then renamed into place. A
//! journal lists the old and the new files during that moment, so after a kill all are still known.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::draft::{write_summed, write_whole};
use super::{back_up, checksum, in_the_way, is_taken, lock, make_way, parent_of, resolved};
use crate::error::{Error, IoContext, Result};
use crate::progress::Progress;

const LOCK: &str = ".biomat-lock";
const STAGING: &str = ".biomat-staging";
const JOURNAL: &str = ".biomat-journal";

/// What one kind of folder holds.
pub struct Layout {
    pub manifest: &'static str,
    /// The manifest's format version.
    pub version: u32,
    pub is_own_name: fn(&str) -> bool,
}

impl Layout {
    /// Whether `file` is in `folder` under a name that biomat keeps for itself.
    pub fn claims(&self, folder: &Path, file: &Path) -> Result<bool> {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let is_reserved = name == self.manifest || name.starts_with(".biomat-") || (self.is_own_name)(&name);
        Ok(is_reserved && resolved(parent_of(file))? == resolved(folder)?)
    }

    /// A manifest as it is stored: the versions, `body`, the files, and a seal.
    pub fn manifest_text(&self, body: &impl Serialize, files: BTreeSet<Entry>) -> Result<String> {
        let versions =
            Versions { format_version: self.version, biomat_version: env!("CARGO_PKG_VERSION").into() };
        let manifest = Manifest { versions, body, files };
        let json = serde_json::to_string_pretty(&manifest).map_err(Error::report)?;
        let open = json.strip_suffix("\n}").unwrap_or(&json);
        Ok(checksum::sealed(&format!("{open},\n  \"checksum\": \""), "\"\n}\n"))
    }

    /// The body of a folder's manifest, if it has one that is unedited.
    pub fn read<Body: DeserializeOwned>(&self, folder: &Path) -> Result<Option<Body>> {
        Ok(self.read_manifest(&folder.join(self.manifest))?.map(|manifest| manifest.body))
    }

    fn read_manifest<Body: DeserializeOwned>(&self, path: &Path) -> Result<Option<Manifest<Body>>> {
        // A later format may be sealed in another way, so its version is read first.
        let text = checksum::read_text(path).unwrap_or_default();
        if serde_json::from_str::<Versions>(&text).is_ok_and(|found| found.format_version > self.version) {
            return Err(Error::newer(path));
        }
        let read = || serde_json::from_str(&text).map_err(|_| Error::newer(path));
        checksum::is_unbroken(&text).then(read).transpose()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    pub sha256: String,
}

#[derive(Serialize, Deserialize)]
struct Versions {
    format_version: u32,
    biomat_version: String,
}

#[derive(Serialize, Deserialize)]
struct Manifest<Body> {
    #[serde(flatten)]
    versions: Versions,
    #[serde(flatten)]
    body: Body,
    files: BTreeSet<Entry>,
}

/// A folder that this process alone may write.
pub struct Folder<'a> {
    path: PathBuf,
    layout: &'a Layout,
    progress: &'a dyn Progress,
    known: BTreeSet<Entry>,
    staged: Mutex<BTreeSet<Entry>>,
    created: bool,
    _lock: File,
}

impl<'a> Folder<'a> {
    /// Takes the folder, waiting for it if `patient`. Unless `force` is set, a file that is not
    /// biomat's own but has one of its names is an error.
    pub fn open(
        path: &Path,
        layout: &'a Layout,
        force: bool,
        patient: bool,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let created = !path.exists();
        fs::create_dir_all(path).trying_to("create", path)?;
        let held = if patient {
            Some(lock::hold(&path.join(LOCK), progress)?)
        } else {
            lock::try_hold(&path.join(LOCK))?
        };
        let _lock = held.ok_or_else(|| {
            Error::Conflict(format!(
                "another biomat is writing in {}; wait for it, or choose another --out",
                path.display()
            ))
        })?;
        let (known, staged) = Default::default();
        let mut folder = Self { path: path.into(), layout, progress, known, staged, created, _lock };

        for record in [layout.manifest, JOURNAL] {
            folder.known.extend(
                layout
                    .read_manifest::<IgnoredAny>(&path.join(record))?
                    .into_iter()
                    .flat_map(|manifest| manifest.files),
            );
        }
        let foreign = folder.survey()?.1;
        if !force && !foreign.is_empty() {
            return Err(in_the_way(&foreign));
        }
        let staging = path.join(STAGING);
        ignoring_absence(fs::remove_dir_all(&staging))
            .and_then(|()| fs::create_dir(&staging))
            .trying_to("write in", path)?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The files under biomat's names: its own unedited ones, and the others.
    fn survey(&self) -> Result<(BTreeSet<Entry>, Vec<PathBuf>)> {
        let (mut own, mut foreign) = (BTreeSet::new(), Vec::new());
        for item in fs::read_dir(&self.path).trying_to("read", &self.path)? {
            let name = item.trying_to("read", &self.path)?.file_name().to_string_lossy().into_owned();
            let path = self.path.join(&name);
            if name == self.layout.manifest {
                foreign.extend((!checksum::is_sealed(&path)).then_some(path));
            } else if (self.layout.is_own_name)(&name) {
                let is_sealed_memo = || name.ends_with(".md") && checksum::is_sealed(&path);
                match checksum::of_file(&path).map(|sha256| Entry { name: name.clone(), sha256 }) {
                    Some(entry) if self.known.contains(&entry) || is_sealed_memo() => _ = own.insert(entry),
                    _ => foreign.push(path),
                }
            }
        }
        foreign.sort_by_key(|path| (!path.ends_with(self.layout.manifest), path.clone()));
        Ok((own, foreign))
    }

    /// Writes a file that will appear under `name` on [`Self::commit`].
    pub fn stage<T>(&self, name: &str, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        let shown = self.path.join(name);
        let file = File::create(self.path.join(STAGING).join(name)).trying_to("write", &shown)?;
        let (sha256, result) = write_summed(&file, &shown, write)?;
        self.staged
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(Entry { name: name.into(), sha256 });
        Ok(result)
    }

    pub fn stage_with(
        &self,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>,
    ) -> Result<()> {
        self.stage(name, |out| write(out).trying_to("write", self.path.join(name)))
    }

    pub fn stage_bytes(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.stage_with(name, |out| out.write_all(bytes))
    }

    /// Changes what the manifest says, and leaves the files as they are.
    pub fn record(&self, body: &impl Serialize) -> Result<()> {
        let path = self.path.join(self.layout.manifest);
        make_way(&path, checksum::is_sealed, self.progress)?;
        let text = self.layout.manifest_text(body, self.known.clone())?;
        write_whole(&path, |out| out.write_all(text.as_bytes()))
    }

    /// Renames the manifest, biomat's files and `others` to numbered backups.
    pub fn set_aside(&mut self, others: &[&str]) -> Result<()> {
        let own = self.survey()?.0;
        // The manifest goes last: until then a killed run still finds the old work described.
        let names = own
            .iter()
            .map(|entry| entry.name.as_str())
            .chain(others.iter().copied())
            .chain([self.layout.manifest]);
        names
            .map(|name| self.path.join(name))
            .filter(|path| is_taken(path))
            .try_for_each(|path| back_up(&path, self.progress))?;
        self.known.clear();
        Ok(())
    }

    /// Replaces the old files with the staged ones, and returns the new manifest. `elsewhere`
    /// publishes what lies outside the folder, while the folder is still held.
    pub fn commit(self, body: &impl Serialize, elsewhere: impl FnOnce() -> Result<()>) -> Result<String> {
        let staged = std::mem::take(&mut *self.staged.lock().unwrap_or_else(PoisonError::into_inner));
        let staging = self.path.join(STAGING);
        let text = self.layout.manifest_text(body, staged.clone())?;
        fs::write(staging.join(self.layout.manifest), &text)
            .trying_to("write", self.path.join(self.layout.manifest))?;

        // A second look, because a file may have been edited while the work went on.
        let (old, foreign) = self.survey()?;
        let journal = self.layout.manifest_text(&serde_json::Map::new(), &old | &staged)?;
        write_whole(&self.path.join(JOURNAL), |out| out.write_all(journal.as_bytes()))?;

        foreign.iter().try_for_each(|path| back_up(path, self.progress))?;
        for path in old.iter().map(|entry| self.path.join(&entry.name)) {
            ignoring_absence(fs::remove_file(&path)).trying_to("replace", path)?;
        }
        for name in staged.iter().map(|entry| entry.name.as_str()).chain([self.layout.manifest]) {
            fs::rename(staging.join(name), self.path.join(name)).trying_to("write", self.path.join(name))?;
        }
        fs::remove_file(self.path.join(JOURNAL)).trying_to("write in", &self.path)?;
        elsewhere().map(|()| text)
    }
}

impl Drop for Folder<'_> {
    fn drop(&mut self) {
        // Whatever cannot be tidied now, the next run tidies.
        let _ = fs::remove_dir_all(self.path.join(STAGING));
        let _ = fs::remove_file(self.path.join(LOCK));
        if self.created {
            let _ = fs::remove_dir(&self.path);
        }
    }
}

fn ignoring_absence(result: std::io::Result<()>) -> std::io::Result<()> {
    result.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
