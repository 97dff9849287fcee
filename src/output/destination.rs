//! Where a command's files go.

use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;

use super::{Folder, IfLocked, Layout, Transaction, file_names};
use crate::memo::{Heading, OutputPaths, PAGE};
use sim::error::{Error, Result};
use sim::message;
use sim::message::{Message, flag, switch};
use sim::progress::Progress;
use sim::wording::printable;

/// Where a command's files go.
pub struct Outputs {
    pub places: OutputPaths,
    pub heading: Heading,
    pub force: bool,
    /// Every file that the command reads, since it may lie among them.
    pub inputs: Vec<PathBuf>,
}

/// What may be printed afterwards.
pub struct Printout {
    pub summary: Message,
    pub json: String,
}

pub fn shown(path: &Path) -> PathBuf {
    printable(path.display()).into()
}

impl Outputs {
    pub fn out(&self) -> &Path {
        &self.places.out
    }

    /// A summary, closed by where its files are.
    pub fn printout(&self, summary: impl Into<Message>, has_memo: bool, json: String) -> Printout {
        let (summary, out, memo) = (summary.into(), shown(self.out()), shown(&self.places.memo));
        let memo = format!("Memo:  {} (or open {} in a browser)\n", memo.display(), out.join(PAGE).display());
        let places = format!("Files: {}\n{}", out.join("").display(), if has_memo { &memo } else { "" });
        Printout { summary: message!("{}\n{places}", summary), json }
    }

    pub fn transaction<'a>(&self, progress: &'a dyn Progress) -> Result<Transaction<'a>> {
        Transaction::reading(&self.inputs, progress)
    }

    /// Opens an output folder, unless it holds another kind of work, whose files share some names.
    pub fn open<'a>(
        &self,
        layout: &'a Layout,
        if_locked: IfLocked,
        progress: &'a dyn Progress,
    ) -> Result<Folder<'a>> {
        let (out, force, mut others) = (self.out(), self.force, Vec::new());
        for other in file_names::ALL {
            if other.manifest != layout.manifest && other.read::<IgnoredAny>(out)?.is_some() {
                if !force {
                    let (out, work) = (out.display(), other.work);
                    return Err(Error::conflict(message!(
                        "{out} holds {work}; choose another {}, or add {} to keep that as numbered backups",
                        flag("out"),
                        switch("force")
                    )));
                }
                others.push(other);
            }
        }
        let mut folder = Folder::open(out, layout, force, if_locked, progress)?;
        others.into_iter().try_for_each(|other| folder.set_aside(other))?;
        Ok(folder)
    }
}
