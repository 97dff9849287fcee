//! What stands under biomat's names in a folder: its own files, and those in the way.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;

use super::checksum;
use super::manifest::{Entry, Layout};
use super::ownership::{is_in_the_way, is_read_only, refusal};
use super::paths::{folded, is_taken};
use sim::error::{IoContext, Result};
use sim::progress::Progress;

/// The files that a folder's manifest and journal list for one kind of work.
pub struct Listing<'a> {
    pub path: PathBuf,
    pub layout: &'a Layout,
    pub known: BTreeSet<Entry>,
    progress: &'a dyn Progress,
}

/// A sound manifest is in neither list.
#[derive(Default)]
pub struct Inventory {
    pub own: BTreeSet<Entry>,
    pub in_the_way: Vec<PathBuf>,
}

impl Inventory {
    pub fn refuse(&self) -> Result<()> {
        self.in_the_way.split_first().map_or(Ok(()), |(first, others)| Err(refusal(first, others)))
    }
}

impl<'a> Listing<'a> {
    pub fn read(path: &Path, layout: &'a Layout, progress: &'a dyn Progress) -> Result<Self> {
        let known = layout.records::<IgnoredAny>(path)?.into_iter().flat_map(|record| record.files).collect();
        Ok(Self { path: path.into(), layout, known, progress })
    }

    /// The names in subfolders that it lists.
    pub fn names_below(&self) -> BTreeSet<String> {
        let names = self.known.iter().map(|entry| &entry.name);
        names.filter(|name| name.contains('/') && (self.layout.is_own_name)(name)).cloned().collect()
    }

    /// Only the disk knows whether it finds `boards/A.png` under `boards/a.png`, so either may vouch for it.
    pub fn survey_subfolders(&self, names: &BTreeSet<String>, inventory: &mut Inventory) -> Result<()> {
        let known =
            BTreeSet::from_iter(self.known.iter().map(|entry| (folded(entry.name.as_ref()), &entry.sha256)));
        for name in names {
            let path = self.path.join(name);
            if !is_taken(&path) {
                continue;
            }
            self.progress.check()?;
            match checksum::of_file(&path).filter(|_| !is_read_only(&path)) {
                Some(sha256) if known.contains(&(folded(name.as_ref()), &sha256)) => {
                    inventory.own.insert(Entry { name: name.clone(), sha256 });
                }
                _ => inventory.in_the_way.push(path),
            }
        }
        Ok(())
    }

    /// `claimed` are more names in subfolders to look under.
    pub fn inventory(&self, claimed: &BTreeSet<String>) -> Result<Inventory> {
        let names =
            fs::read_dir(&self.path).and_then(|items| items.map(|item| Ok(item?.file_name())).collect());
        let names: BTreeSet<OsString> = names.trying_to("read", &self.path)?;
        let mut inventory = Inventory::default();
        for listed in &names {
            let Some(name) = self.layout.own_spelling(listed) else { continue };
            let path = self.path.join(&name);
            // Final.csv is final.csv only if the disk finds it under that name.
            if *listed != *name && (names.contains(OsStr::new(&name)) || !is_taken(&path)) {
                continue;
            }
            if name == self.layout.manifest {
                if is_in_the_way(&path, checksum::is_sealed) {
                    inventory.in_the_way.insert(0, self.path.join(listed));
                }
                continue;
            }
            self.progress.check()?;
            let is_sealed_memo = name.ends_with(".md") && checksum::is_sealed(&path);
            let sha256 = checksum::of_file(&path).filter(|_| !is_read_only(&path));
            match sha256.map(|sha256| Entry { name, sha256 }) {
                Some(entry) if is_sealed_memo || self.known.contains(&entry) => {
                    _ = inventory.own.insert(entry)
                }
                _ => inventory.in_the_way.push(self.path.join(listed)),
            }
        }
        self.survey_subfolders(&(&self.names_below() | claimed), &mut inventory)?;
        Ok(inventory)
    }
}
