//! An output folder: which of its files are biomat's own, and the changes that replace them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::mem::take;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Serialize;

use super::draft::Draft;
use super::inventory::{Inventory, Listing};
use super::manifest::{Entry, JOURNAL, Layout};
use super::ownership::IsOwn;
use super::paths::{NewFolders, clear, folded, is_same_place, is_taken, parent_of};
use super::transaction::{Step, Transaction};
use super::{checksum, choices, lock};
use sim::error::{Error, IoContext, Result};
use sim::message;
use sim::message::flag;
use sim::progress::Progress;

const LOCK: &str = ".biomat-lock";
const STAGING: &str = ".biomat-staging";
/// Drafts are forced to disk this many at a time. Until then each is open, and macOS allows 256 open files.
const BATCH: usize = 64;

/// What to do about another biomat in the same folder.
#[derive(Clone, Copy, PartialEq)]
pub enum IfLocked {
    /// Refuse to go on. Any drafts in the folder are then a dead run's.
    Refuse,
    /// Wait for it, or where no lock works, go on beside it.
    Wait,
}

pub struct Folder<'a> {
    listing: Listing<'a>,
    progress: &'a dyn Progress,
    /// The names in subfolders that are about to be written. They follow the user's, so no list can hold them all.
    claimed: BTreeSet<String>,
    /// Earlier work, which the next commit keeps as numbered backups.
    set_aside: Vec<PathBuf>,
    /// A folder for the drafts of this process alone.
    staging: PathBuf,
    staged: Mutex<Staged>,
    _lock: File,
    _subfolders: Vec<NewFolders>,
    _folders: NewFolders,
}

#[derive(Default)]
struct Staged {
    synced: Vec<Draft>,
    unsynced: Vec<Draft>,
}

impl<'a> Folder<'a> {
    /// Takes the folder. Unless `force` is set, a file in the way is an error.
    pub fn open(
        path: &Path,
        layout: &'a Layout,
        force: bool,
        if_locked: IfLocked,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let _folders = NewFolders::down_to(path)?;
        let _lock = match if_locked {
            IfLocked::Wait => lock::hold(&path.join(LOCK), progress)?,
            IfLocked::Refuse => lock::try_hold(&path.join(LOCK))?.ok_or_else(|| {
                Error::conflict(message!(
                    "another biomat is writing in {}; wait for it, or choose another {}",
                    path.display(),
                    flag("out")
                ))
            })?,
        };
        let listing =
            Listing::read(path, layout, progress).inspect_err(|_| _ = fs::remove_file(path.join(LOCK)))?;
        let (claimed, set_aside, staging, staged, _subfolders) = Default::default();
        let mut folder =
            Self { listing, progress, claimed, set_aside, staging, staged, _lock, _subfolders, _folders };
        if !force {
            folder.listing.inventory(&folder.claimed)?.refuse()?;
        }
        folder.staging = new_staging(&path.join(STAGING), if_locked).trying_to("write in", path)?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.listing.path
    }

    /// Takes names in subfolders, such as `boards/a.png`. Unless `force` is set, a file in their way is an error.
    pub fn claim(&mut self, names: impl IntoIterator<Item = String>, force: bool) -> Result<()> {
        self.claimed.extend(names);
        if !force {
            let mut inventory = Inventory::default();
            let unlisted = &self.claimed - &self.listing.names_below();
            self.listing.survey_subfolders(&unlisted, &mut inventory)?;
            inventory.refuse()?;
        }
        for name in subfolders_of(&self.claimed) {
            self._subfolders.push(NewFolders::down_to(&self.path().join(name))?);
        }
        Ok(())
    }

    /// Room for what may be too large to keep in memory. Past a megabyte it is a file with no name on the folder's disk.
    pub fn scratch(&self) -> tempfile::SpooledTempFile {
        tempfile::spooled_tempfile_in(1 << 20, &self.staging)
    }

    fn draft(&self, name: &str, is_own: IsOwn) -> Draft {
        // Files of one name in two subfolders need two drafts.
        let staging = self.staging.join(name.rsplit_once('/').map_or("", |(subfolder, _)| subfolder));
        if name.contains('/') {
            let _ = fs::create_dir(&staging);
        }
        Draft::within(&staging, &self.path().join(name), is_own)
    }

    fn fill<T>(&self, draft: &mut Draft, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        draft.fill(self.progress, write).map_err(|error| match error {
            Error::Io { .. } if !is_taken(&self.staging) => Error::conflict(message!(
                "the drafts in {} are gone: another biomat took the folder over, or they were deleted; \
                 give each run its own {}",
                self.path().display(),
                flag("out")
            )),
            error => error,
        })
    }

    fn put_text(&self, name: &str, text: &str, is_own: IsOwn) -> Result<Step> {
        let mut draft = self.draft(name, is_own);
        self.fill(&mut draft, |out| {
            out.write_all(text.as_bytes()).trying_to("write", self.path().join(name))
        })?;
        Ok(Step::Put(draft))
    }

    /// Drafts a file that will appear under `name` on [`Self::commit`].
    pub fn stage<T>(&self, name: &str, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        let mut draft = self.draft(name, SURVEYED);
        let result = self.fill(&mut draft, write)?;
        let mut staged = self.staged();
        staged.unsynced.push(draft);
        if staged.unsynced.len() >= BATCH {
            let mut batch = take(&mut staged.unsynced);
            drop(staged);
            Draft::sync_all(&mut batch)?;
            self.staged().synced.append(&mut batch);
        }
        Ok(result)
    }

    fn staged(&self) -> MutexGuard<'_, Staged> {
        self.staged.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn stage_with(&self, name: &str, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.stage(name, |out| write(out).trying_to("write", self.path().join(name)))
    }

    pub fn stage_bytes(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.stage_with(name, |out| out.write_all(bytes))
    }

    /// Has the next commit keep all of the folder's work of this kind as numbered backups.
    pub fn set_aside(&mut self, layout: &Layout) -> Result<()> {
        let own = Listing::read(self.path(), layout, self.progress)?.inventory(&BTreeSet::new())?.own;
        let files = own.iter().map(|entry| entry.name.as_str());
        // The manifest goes last: until then a killed run still finds the old work described.
        for name in files.chain(layout.subfolders.iter().copied()).chain([layout.manifest]) {
            self.set_aside.push(self.path().join(name));
        }
        if layout.manifest == self.listing.layout.manifest {
            self.listing.known.clear();
        }
        Ok(())
    }

    fn back_up_earlier_work(&mut self, transaction: &mut Transaction) {
        for path in take(&mut self.set_aside) {
            if !(path.is_dir() && transaction.has_input_in(&path)) {
                transaction.back_up(path);
            }
        }
    }

    /// Commits `transaction` with a manifest that says `body`, and lists the same files as before.
    pub fn record(&mut self, body: &impl Serialize, mut transaction: Transaction) -> Result<()> {
        let layout = self.listing.layout;
        let text = layout.manifest_text(body, self.listing.known.clone())?;
        self.back_up_earlier_work(&mut transaction);
        transaction.reads(&self.path().join(layout.manifest))?;
        transaction.supersedes_inputs();
        transaction.steps.push(self.put_text(layout.manifest, &text, checksum::is_sealed)?);
        transaction.commit()
    }

    /// Commits `transaction` with the staged files in place of the old ones. Returns the new manifest.
    pub fn commit(mut self, body: &impl Serialize, mut transaction: Transaction) -> Result<String> {
        let layout = self.listing.layout;
        let Staged { synced: mut staged, unsynced } = take(&mut *self.staged());
        staged.extend(unsynced);
        staged.sort_by(|a, b| a.target.cmp(&b.target));
        let mut new: BTreeSet<Entry> = staged.iter().map(|draft| draft.entry(self.path())).collect();
        // A second look, because a file may have been edited while the work went on.
        let inventory = self.listing.inventory(&self.claimed)?;
        let unused = self.unused_names(&inventory, &new).into_iter();
        let (inputs, stale): (Vec<_>, Vec<_>) =
            unused.partition(|name| transaction.is_input(&self.path().join(name)));
        // An input stays. Under one of the fixed names it must stay listed, or it would be in the next run's way.
        for name in inputs.into_iter().filter(|name| !name.contains('/')) {
            new.extend(checksum::of_file(&self.path().join(&name)).map(|sha256| Entry { name, sha256 }));
        }
        let journal = layout.manifest_text(body, &inventory.own | &new)?;
        let manifest = layout.manifest_text(body, new)?;

        self.back_up_earlier_work(&mut transaction);
        inventory.in_the_way.into_iter().for_each(|path| transaction.back_up(path));
        transaction.steps.insert(0, self.put_text(JOURNAL, &journal, SURVEYED)?);
        transaction.steps.extend(staged.into_iter().map(Step::Put));
        transaction.steps.push(self.put_text(layout.manifest, &manifest, SURVEYED)?);
        transaction.steps.extend(stale.iter().map(|name| Step::Remove(self.draft(name, SURVEYED))));
        transaction.commit()?;
        self.tidy();
        choices::remove(self.path());
        Ok(manifest)
    }

    /// The names of old files that no new file takes.
    fn unused_names(&self, inventory: &Inventory, new: &BTreeSet<Entry>) -> Vec<String> {
        let layout = self.listing.layout;
        let used = new.iter().map(|entry| &*entry.name).chain([layout.manifest]);
        let used = BTreeMap::from_iter(used.map(|name| (folded(name.as_ref()), name)));
        let is_used = |name: &str| {
            let path = self.path().join(name);
            let is_the_same =
                |&new: &&str| new == name || is_same_place(&path, &self.path().join(new)).unwrap_or(true);
            used.get(&folded(name.as_ref())).is_some_and(is_the_same)
        };
        let in_the_way = inventory.in_the_way.iter().filter(|path| parent_of(path) == self.path());
        let in_the_way = in_the_way.filter_map(|path| layout.own_spelling(path.file_name()?));
        let own = inventory.own.iter().map(|entry| entry.name.clone());
        own.chain(in_the_way).filter(|name| !is_used(name)).collect()
    }

    fn tidy(&self) {
        for leftover in [JOURNAL, STAGING] {
            let _ = clear(&self.path().join(leftover));
        }
        for name in subfolders_of(&(&self.listing.names_below() | &self.claimed)) {
            let _ = fs::remove_dir(self.path().join(name));
        }
    }
}

fn subfolders_of(names: &BTreeSet<String>) -> BTreeSet<&str> {
    names.iter().filter_map(|name| Some(name.split_once('/')?.0)).collect()
}

/// What is still there once the survey's files in the way are backed up is biomat's own.
const SURVEYED: IsOwn = |_| true;

fn new_staging(shared: &Path, if_locked: IfLocked) -> io::Result<PathBuf> {
    if if_locked == IfLocked::Refuse || shared.is_symlink() {
        clear(shared)?;
    }
    let create = || fs::create_dir_all(shared).and_then(|()| tempfile::tempdir_in(shared));
    // Another process that is leaving may remove the shared folder between the two.
    let is_lost_race = |error: &io::Error| {
        use ErrorKind::{AlreadyExists, NotFound, StaleNetworkFileHandle};
        matches!(error.kind(), NotFound | AlreadyExists | StaleNetworkFileHandle)
    };
    let mut tries = std::iter::repeat_with(create).take(100);
    tries.find(|made| !made.as_ref().is_err_and(is_lost_race)).unwrap_or_else(create).map(|made| made.keep())
}

impl Drop for Folder<'_> {
    fn drop(&mut self) {
        // NFS cannot remove a folder that holds open files.
        self.staged().unsynced.clear();
        let _ = clear(&self.staging);
        let _ = fs::remove_dir(self.path().join(STAGING));
        let _ = fs::remove_file(self.path().join(LOCK));
    }
}
