//! Results to files, in a safe order. Nothing else uses `store`.

pub mod arrays;
pub mod check;
pub mod fit;
pub mod measure;
mod memo;
mod preview;
pub mod run;
mod save;
pub mod sweep;

use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;

pub use save::{would_replace, write_board};

use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::report::memo::{Heading, Places};
use crate::store::{Change, Folder, Layout, Turn};
use crate::words::printable;

/// Where a command's files go.
pub struct Outputs {
    pub places: Places,
    pub heading: Heading,
    pub force: bool,
    /// Every file that the command reads, since it may lie among them.
    inputs: Vec<PathBuf>,
}

/// What may be printed afterwards.
pub struct Printout {
    pub summary: String,
    pub json: String,
}

fn shown(path: &Path) -> PathBuf {
    printable(path.display()).into()
}

impl Outputs {
    pub fn new(
        out: PathBuf,
        memo: PathBuf,
        heading: Heading,
        force: bool,
        inputs: Vec<PathBuf>,
    ) -> Result<Self> {
        Ok(Self {
            places: Places { link_prefix: memo::link_prefix(&memo, &out)?, out, memo },
            heading,
            force,
            inputs,
        })
    }

    pub fn out(&self) -> &Path {
        &self.places.out
    }

    /// The places as a summary may name them.
    fn shown(&self) -> Places {
        let Places { out, memo, link_prefix } = &self.places;
        Places { out: shown(out), memo: shown(memo), link_prefix: link_prefix.clone() }
    }

    fn change<'a>(&self, progress: &'a dyn Progress) -> Result<Change<'a>> {
        Change::reading(&self.inputs, progress)
    }

    /// Opens an output folder, unless it holds another kind of work, whose files share some names.
    fn open<'a>(&self, layout: &'a Layout, turn: Turn, progress: &'a dyn Progress) -> Result<Folder<'a>> {
        let (out, force, mut others) = (self.out(), self.force, Vec::new());
        for (other, work) in [
            (&run::LAYOUT, "a single run"),
            (&sweep::LAYOUT, "a sweep"),
            (&measure::LAYOUT, "a measurement"),
            (&fit::LAYOUT, "a fit"),
        ] {
            if other.manifest != layout.manifest && other.read::<IgnoredAny>(out)?.is_some() {
                if !force {
                    let out = out.display();
                    return Err(Error::Conflict(format!(
                        "{out} holds {work}; choose another --out, or add --force to keep that as numbered backups"
                    )));
                }
                others.push(other);
            }
        }
        let mut folder = Folder::open(out, layout, force, turn, progress)?;
        others.into_iter().try_for_each(|other| folder.set_aside(other))?;
        Ok(folder)
    }
}
