//! An output folder: which of its files are biomat's own, and the changes that replace them.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use serde::de::IgnoredAny;

use super::change::{Change, Step};
use super::draft::{DRAFT, Draft, hidden_name};
use super::manifest::{Entry, JOURNAL, Layout};
use super::ownership::{IsOwn, is_in_the_way, is_read_only, refusal};
use super::paths::{NewFolders, clear, folded, is_same_place, is_taken, parent_of};
use super::{checksum, lock};
use crate::error::{Error, IoContext, Result};
use crate::progress::Progress;

const LOCK: &str = ".biomat-lock";
const STAGING: &str = ".biomat-staging";

/// What to do about another biomat in the same folder.
#[derive(Clone, Copy, PartialEq)]
pub enum Turn {
    /// Refuse to go on. Any drafts in the folder are then a dead run's.
    Now,
    /// Wait for it, or where no lock works, go on beside it.
    Wait,
}

pub struct Folder<'a> {
    path: PathBuf,
    layout: &'a Layout,
    progress: &'a dyn Progress,
    /// The files that the manifest and the journal list.
    known: BTreeSet<Entry>,
    /// The names in subfolders that are about to be written. They follow the user's, so no list can hold them all.
    claimed: BTreeSet<String>,
    /// A folder for the drafts of this process alone.
    staging: PathBuf,
    staged: Mutex<Vec<Draft>>,
    _lock: File,
    _subfolders: Vec<NewFolders>,
    _folders: NewFolders,
}

/// What stands under biomat's names, the manifest aside if it is sound.
#[derive(Default)]
struct Survey {
    own: BTreeSet<Entry>,
    in_the_way: Vec<PathBuf>,
}

impl Survey {
    fn refuse(&self) -> Result<()> {
        self.in_the_way.split_first().map_or(Ok(()), |(first, others)| Err(refusal(first, others)))
    }
}

impl<'a> Folder<'a> {
    /// Takes the folder. Unless `force` is set, a file in the way is an error.
    pub fn open(
        path: &Path,
        layout: &'a Layout,
        force: bool,
        turn: Turn,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let _folders = NewFolders::down_to(path)?;
        let _lock = match turn {
            Turn::Wait => lock::hold(&path.join(LOCK), progress)?,
            Turn::Now => lock::try_hold(&path.join(LOCK))?.ok_or_else(|| {
                Error::Conflict(format!(
                    "another biomat is writing in {}; wait for it, or choose another --out",
                    path.display()
                ))
            })?,
        };
        let (known, claimed, staging, staged, _subfolders) = Default::default();
        let mut folder = Self {
            path: path.into(),
            layout,
            progress,
            known,
            claimed,
            staging,
            staged,
            _lock,
            _subfolders,
            _folders,
        };
        folder.known.extend(layout.records::<IgnoredAny>(path)?.into_iter().flat_map(|record| record.files));
        if !force {
            folder.survey()?.refuse()?;
        }
        folder.staging = new_staging(&path.join(STAGING), turn).trying_to("write in", path)?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Takes names in subfolders, such as `boards/a.png`. Unless `force` is set, a file in their way is an error.
    pub fn claim(&mut self, names: impl IntoIterator<Item = String>, force: bool) -> Result<()> {
        self.claimed.extend(names);
        if !force {
            let mut survey = Survey::default();
            self.survey_subfolders(
                &self.claimed.difference(&self.listed_below()).cloned().collect(),
                &mut survey,
            )?;
            survey.refuse()?;
        }
        for name in subfolders_of(&self.claimed) {
            self._subfolders.push(NewFolders::down_to(&self.path.join(name))?);
        }
        Ok(())
    }

    /// Room for what may be too large to keep in memory. Past a megabyte it is a file with no name on the folder's disk.
    pub fn scratch(&self) -> tempfile::SpooledTempFile {
        tempfile::spooled_tempfile_in(1 << 20, &self.staging)
    }

    /// The names in subfolders that the manifest and the journal list.
    fn listed_below(&self) -> BTreeSet<String> {
        let names = self.known.iter().map(|entry| &entry.name);
        names.filter(|name| name.contains('/') && (self.layout.is_own_name)(name)).cloned().collect()
    }

    /// Only the disk knows whether it finds `boards/A.png` under `boards/a.png`, so either may vouch for it.
    fn survey_subfolders(&self, names: &BTreeSet<String>, survey: &mut Survey) -> Result<()> {
        let known =
            BTreeSet::from_iter(self.known.iter().map(|entry| (folded(entry.name.as_ref()), &entry.sha256)));
        for (name, path) in
            names.iter().map(|name| (name, self.path.join(name))).filter(|(_, path)| is_taken(path))
        {
            self.progress.check()?;
            match checksum::of_file(&path).filter(|_| !is_read_only(&path)) {
                Some(sha256) if known.contains(&(folded(name.as_ref()), &sha256)) => {
                    survey.own.insert(Entry { name: name.clone(), sha256 });
                }
                _ => survey.in_the_way.push(path),
            }
        }
        Ok(())
    }

    fn survey(&self) -> Result<Survey> {
        let names =
            fs::read_dir(&self.path).and_then(|items| items.map(|item| Ok(item?.file_name())).collect());
        let names: BTreeSet<OsString> = names.trying_to("read", &self.path)?;
        let mut survey = Survey::default();
        for listed in &names {
            let Some(name) = self.layout.own_spelling(listed) else { continue };
            let path = self.path.join(&name);
            // Final.csv is final.csv only if the disk finds it under that name.
            if *listed != *name && (names.contains(OsStr::new(&name)) || !is_taken(&path)) {
                continue;
            }
            if name == self.layout.manifest {
                if is_in_the_way(&path, checksum::is_sealed) {
                    survey.in_the_way.insert(0, self.path.join(listed));
                }
                continue;
            }
            self.progress.check()?;
            let is_sealed_memo = name.ends_with(".md") && checksum::is_sealed(&path);
            match checksum::of_file(&path)
                .filter(|_| !is_read_only(&path))
                .map(|sha256| Entry { name, sha256 })
            {
                Some(entry) if is_sealed_memo || self.known.contains(&entry) => _ = survey.own.insert(entry),
                _ => survey.in_the_way.push(self.path.join(listed)),
            }
        }
        self.survey_subfolders(&(&self.listed_below() | &self.claimed), &mut survey)?;
        Ok(survey)
    }

    fn draft(&self, name: &str, is_own: IsOwn) -> Draft {
        // Files of one name in two subfolders need two drafts.
        let staging = self.staging.join(name.rsplit_once('/').map_or("", |(subfolder, _)| subfolder));
        if name.contains('/') {
            let _ = fs::create_dir(&staging);
        }
        Draft::within(&staging, &self.path.join(name), is_own)
    }

    fn fill<T>(&self, draft: &mut Draft, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        draft.fill(self.progress, write).map_err(|error| match error {
            Error::Io { .. } if !is_taken(&self.staging) => Error::Conflict(format!(
                "the drafts in {} are gone: another biomat took the folder over, or they were deleted; \
                 give each run its own --out",
                self.path.display()
            )),
            error => error,
        })
    }

    fn put_text(&self, name: &str, text: &str, is_own: IsOwn) -> Result<Step> {
        let mut draft = self.draft(name, is_own);
        self.fill(&mut draft, |out| out.write_all(text.as_bytes()).trying_to("write", self.path.join(name)))?;
        Ok(Step::Put(draft))
    }

    /// Drafts a file that will appear under `name` on [`Self::commit`].
    pub fn stage<T>(&self, name: &str, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        let mut draft = self.draft(name, SURVEYED);
        let result = self.fill(&mut draft, write)?;
        self.staged.lock().unwrap_or_else(PoisonError::into_inner).push(draft);
        Ok(result)
    }

    pub fn stage_with(&self, name: &str, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.stage(name, |out| write(out).trying_to("write", self.path.join(name)))
    }

    pub fn stage_bytes(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.stage_with(name, |out| out.write_all(bytes))
    }

    /// A change that keeps all of the folder's work as numbered backups.
    pub fn set_aside(&mut self) -> Result<Change<'a>> {
        let (own, mut change) = (self.survey()?.own, Change::new(self.progress));
        let files = own.iter().map(|entry| entry.name.as_str());
        // The manifest goes last: until then a killed run still finds the old work described.
        for name in files.chain(self.layout.subfolders.iter().copied()).chain([self.layout.manifest]) {
            change.back_up(self.path.join(name));
        }
        self.known.clear();
        Ok(change)
    }

    /// Commits `change` with a manifest that says `body`, and lists the same files as before.
    pub fn record(&self, body: &impl Serialize, mut change: Change) -> Result<()> {
        let text = self.layout.manifest_text(body, self.known.clone())?;
        change.reads(&self.path.join(self.layout.manifest))?;
        change.steps.push(self.put_text(self.layout.manifest, &text, checksum::is_sealed)?);
        change.commit()
    }

    /// Commits `change` with the staged files in place of the old ones. Returns the new manifest.
    pub fn commit(self, body: &impl Serialize, mut change: Change) -> Result<String> {
        let mut staged = std::mem::take(&mut *self.staged.lock().unwrap_or_else(PoisonError::into_inner));
        staged.sort_by(|a, b| a.target.cmp(&b.target));
        let new: BTreeSet<Entry> = staged.iter().map(|draft| draft.entry(&self.path)).collect();
        // A second look, because a file may have been edited while the work went on.
        let survey = self.survey()?;
        let stale = self.stale_names(&survey, &new, &change);
        let journal = self.layout.manifest_text(body, &survey.own | &new)?;
        let manifest = self.layout.manifest_text(body, new)?;

        survey.in_the_way.into_iter().for_each(|path| change.back_up(path));
        change.steps.insert(0, self.put_text(JOURNAL, &journal, SURVEYED)?);
        change.steps.extend(staged.into_iter().map(Step::Put));
        change.steps.push(self.put_text(self.layout.manifest, &manifest, SURVEYED)?);
        change.steps.extend(stale.iter().map(|name| Step::Remove(self.draft(name, SURVEYED))));
        change.commit()?;
        self.tidy();
        Ok(manifest)
    }

    /// The names that no new file takes. One that is in the way is gone after its backup, unless it is the input.
    /// An input in a subfolder stays, and is the user's from now on.
    fn stale_names(&self, survey: &Survey, new: &BTreeSet<Entry>, change: &Change) -> Vec<String> {
        let kept = new.iter().map(|entry| &*entry.name).chain([self.layout.manifest]);
        let kept = BTreeMap::from_iter(kept.map(|name| (folded(name.as_ref()), name)));
        let is_kept = |name: &str| {
            let path = self.path.join(name);
            let is_the_same =
                |&new: &&str| new == name || is_same_place(&path, &self.path.join(new)).unwrap_or(true);
            kept.get(&folded(name.as_ref())).is_some_and(is_the_same)
                || name.contains('/') && change.is_input(&path)
        };
        let in_the_way = survey.in_the_way.iter().filter(|path| parent_of(path) == self.path);
        let in_the_way = in_the_way.filter_map(|path| self.layout.own_spelling(path.file_name()?));
        let own = survey.own.iter().map(|entry| entry.name.clone());
        own.chain(in_the_way).filter(|name| !is_kept(name)).collect()
    }

    fn tidy(&self) {
        // Release 1.0 drafted these two in the folder itself.
        let drafts =
            [JOURNAL, self.layout.manifest].map(|name| hidden_name(&self.path, name.as_ref(), DRAFT));
        for leftover in [JOURNAL, STAGING].map(|name| self.path.join(name)).iter().chain(&drafts) {
            let _ = clear(leftover);
        }
        subfolders_of(&(&self.listed_below() | &self.claimed))
            .iter()
            .for_each(|name| _ = fs::remove_dir(self.path.join(name)));
    }
}

fn subfolders_of(names: &BTreeSet<String>) -> BTreeSet<&str> {
    names.iter().filter_map(|name| Some(name.split_once('/')?.0)).collect()
}

/// What is still there once the survey's files in the way are backed up is biomat's own.
const SURVEYED: IsOwn = |_| true;

fn new_staging(shared: &Path, turn: Turn) -> io::Result<PathBuf> {
    if turn == Turn::Now || shared.is_symlink() {
        clear(shared)?;
    }
    let create = || fs::create_dir_all(shared).and_then(|()| tempfile::tempdir_in(shared));
    // Another process that is leaving may remove the shared folder between the two.
    let is_lost_race = |error: &io::Error| {
        matches!(
            error.kind(),
            ErrorKind::NotFound | ErrorKind::AlreadyExists | ErrorKind::StaleNetworkFileHandle
        )
    };
    let mut tries = std::iter::repeat_with(create).take(100);
    tries.find(|made| !made.as_ref().is_err_and(is_lost_race)).unwrap_or_else(create).map(|made| made.keep())
}

impl Drop for Folder<'_> {
    fn drop(&mut self) {
        let _ = clear(&self.staging);
        let _ = fs::remove_dir(self.path.join(STAGING));
        let _ = fs::remove_file(self.path.join(LOCK));
    }
}
