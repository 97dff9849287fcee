//! Files that are replaced together: all of them, or after a failure none.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::draft::{Draft, SPARE, hidden_name};
use super::manifest::Entry;
use super::ownership::IsOwn;
use super::paths::{clear, folded, is_same_place, is_taken, is_within, parent_of, resolved};
use super::{checksum, sync};
use sim::error::{Error, IoContext, Result};
use sim::progress::Progress;

pub struct Transaction<'a> {
    progress: &'a dyn Progress,
    /// By their folded file names.
    inputs: BTreeMap<Option<String>, Vec<PathBuf>>,
    backs_up_inputs: bool,
    in_the_way: Vec<PathBuf>,
    pub(super) steps: Vec<Step>,
}

pub(super) enum Step {
    Put(Draft),
    /// Takes away the draft's target. The draft has no contents.
    Remove(Draft),
}

impl Step {
    fn draft(&self) -> &Draft {
        let (Self::Put(draft) | Self::Remove(draft)) = self;
        draft
    }
}

/// What would undo each thing that has been done, in the order in which it was done.
#[derive(Default)]
struct WayBack(Vec<Undo>);

enum Undo {
    Rename { from: PathBuf, to: PathBuf },
    Remove(PathBuf),
}

impl<'a> Transaction<'a> {
    pub fn new(progress: &'a dyn Progress) -> Self {
        let (inputs, in_the_way, steps) = Default::default();
        Self { progress, inputs, backs_up_inputs: true, in_the_way, steps }
    }

    /// For a command that reads these files, and would read them again after a kill. None is moved or
    /// removed, and each is backed up before other contents replace it.
    pub fn reading(inputs: &[PathBuf], progress: &'a dyn Progress) -> Result<Self> {
        let mut transaction = Self::new(progress);
        inputs.iter().try_for_each(|input| transaction.reads(input))?;
        Ok(transaction)
    }

    pub(super) fn reads(&mut self, input: &Path) -> Result<()> {
        resolved(input).map(|input| self.inputs.entry(input.file_name().map(folded)).or_default().push(input))
    }

    /// Spares the inputs a backup, where the new files hold all that was read from them.
    pub fn supersedes_inputs(&mut self) {
        self.backs_up_inputs = false;
    }

    /// Drafts a file. Whatever has its name is backed up, unless it `is_own` or has the same contents.
    pub fn write(
        &mut self,
        target: &Path,
        is_own: IsOwn,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Entry> {
        let mut draft = Draft::beside(target, is_own, self.progress)?;
        draft.fill(self.progress, |out| write(out).trying_to("write", target))?;
        let entry = Entry { name: target.display().to_string(), sha256: draft.sha256.clone() };
        self.steps.push(Step::Put(draft));
        Ok(entry)
    }

    /// Has whatever has this name kept as a numbered backup.
    pub fn back_up(&mut self, path: PathBuf) {
        self.in_the_way.push(path);
    }

    pub fn commit(mut self) -> Result<()> {
        Draft::sync_all(self.steps.iter_mut().map(|(Step::Put(draft) | Step::Remove(draft))| draft))?;
        self.progress.check()?;
        let mut way_back = WayBack::default();
        match self.carry_out(&mut way_back) {
            Ok(notes) => notes.iter().for_each(|note| self.progress.note(note)),
            Err(error) if way_back.follow().is_ok() => return Err(error),
            Err(error) => {
                return Err(Error::conflict(format!("{error}. Until then, some files are old and some new")));
            }
        }
        Ok(())
    }

    /// Returns what to tell the user about backups.
    fn carry_out(&mut self, way_back: &mut WayBack) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        let is_precious = |draft: &Draft| self.backs_up_inputs && self.is_input(&draft.target);
        let obstructed =
            self.steps.iter().map(Step::draft).filter(|draft| draft.is_obstructed(is_precious(draft)));
        for path in self.in_the_way.iter().chain(obstructed.map(|draft| &draft.target)) {
            if is_taken(path) {
                let backup = back_up(path, self.is_input(path), way_back).trying_to("back up", path)?;
                notes.push(format!("kept {} as {}", path.display(), backup.display()));
            }
        }
        notes.dedup();
        if !notes.is_empty() {
            self.sync_folders();
        }

        let mut steps = std::mem::take(&mut self.steps);
        steps.sort_by_cached_key(|step| self.is_input(&step.draft().target));
        self.steps = steps;
        let last = self.steps.len().saturating_sub(1);
        for (index, step) in self.steps.iter_mut().enumerate() {
            match step {
                Step::Put(draft) => put(draft, index < last, way_back)?,
                Step::Remove(Draft { target, spare, .. }) if is_taken(target) => {
                    way_back.rename(target, spare).trying_to("remove", &target)?;
                }
                Step::Remove(_) => {}
            }
        }
        self.sync_folders();
        Ok(notes)
    }

    fn sync_folders(&self) {
        let names = self.in_the_way.iter().chain(self.steps.iter().map(|step| &step.draft().target));
        BTreeSet::from_iter(names.map(|name| parent_of(name))).into_iter().for_each(sync::folder);
    }

    pub(super) fn has_input_in(&self, folder: &Path) -> bool {
        self.inputs.values().flatten().any(|input| is_within(input, folder).unwrap_or(true))
    }

    pub(super) fn is_input(&self, path: &Path) -> bool {
        let mut namesakes = self.inputs.get(&path.file_name().map(folded)).into_iter().flatten();
        namesakes.any(|input| !path.is_symlink() && is_same_place(input, path).unwrap_or(false))
    }
}

impl WayBack {
    fn rename(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to).map(|()| self.add(to, from))
    }

    fn add(&mut self, from: &Path, to: &Path) {
        self.0.push(Undo::Rename { from: from.into(), to: to.into() });
    }

    /// Stops at the first failure, so that the journal outlasts any file that needs it.
    fn follow(&self) -> io::Result<()> {
        self.0.iter().rev().try_for_each(|undo| match undo {
            Undo::Rename { from, to } => fs::rename(from, to),
            Undo::Remove(path) => fs::remove_file(path),
        })
    }
}

/// The last step needs no spare, since nothing can fail after it.
fn put(draft: &mut Draft, needs_spare: bool, way_back: &mut WayBack) -> Result<()> {
    let Draft { target, hidden, spare, is_renamed, .. } = draft;
    let replaces = is_taken(target);
    if replaces && needs_spare {
        duplicate(target, spare).trying_to("replace", &target)?;
    }
    fs::rename(hidden, &target).trying_to(if replaces { "replace" } else { "write" }, &target)?;
    *is_renamed = true;
    if replaces {
        way_back.add(spare, target)
    } else {
        way_back.add(target, spare)
    }
    Ok(())
}

/// Keeps `MEMO.md` as the first of `MEMO.backup-1.md`, `MEMO.backup-2.md`... that is free.
fn back_up(path: &Path, is_input: bool, way_back: &mut WayBack) -> io::Result<PathBuf> {
    let extension = path.extension().map(|ext| format!(".{}", ext.to_string_lossy())).unwrap_or_default();
    let numbered = |number: usize| path.with_extension(format!("backup-{number}{extension}"));
    let earlier = (1..).take_while(|&number| is_taken(&numbered(number))).count();
    let (latest, backup) = (numbered(earlier), numbered(earlier + 1));
    if !is_input {
        return way_back.rename(path, &backup).map(|()| backup);
    }
    let copy = hidden_name(parent_of(path), path, SPARE);
    clear(&copy)?;
    // A killed run may have come this far.
    if checksum::of_file(&latest).is_some_and(|kept| checksum::of_file(path) == Some(kept)) {
        return Ok(latest);
    }
    duplicate(path, &copy).and_then(|()| fs::rename(&copy, &backup)).inspect_err(|_| _ = clear(&copy))?;
    way_back.0.push(Undo::Remove(backup.clone()));
    Ok(backup)
}

/// Gives a file a second name, or where the disk has no hard links, copies it.
fn duplicate(original: &Path, copy: &Path) -> io::Result<()> {
    fs::hard_link(original, copy).or_else(|_| {
        let (mut original, mut copy) = (File::open(original)?, File::create_new(copy)?);
        io::copy(&mut original, &mut copy)?;
        sync::file(copy)
    })
}
