//! Prose, pictures and tables, all made from results that are plain data.

pub mod check;
mod figure;
mod memo;
pub mod patterns;
pub mod run;
pub mod sweep;

use std::path::Path;

use unicode_width::UnicodeWidthStr;

pub use memo::{Heading, MARKDOWN};

use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::store::{Folder, Layout, checksum};
use crate::study::sweep::SHARES_FOLDER;

/// Opens an output folder, unless it holds the other kind of work, whose files share some names.
fn open_folder<'a>(
    out: &Path,
    layout: &'a Layout,
    force: bool,
    patient: bool,
    progress: &'a dyn Progress,
) -> Result<Folder<'a>> {
    for (other, work) in [(&run::LAYOUT, "a single run"), (&sweep::LAYOUT, "a sweep")] {
        if other.manifest != layout.manifest && checksum::is_sealed(&out.join(other.manifest)) {
            if !force {
                let out = out.display();
                return Err(Error::Conflict(format!(
                    "{out} holds {work}; choose another --out, or add --force to keep that as numbered backups"
                )));
            }
            Folder::open(out, other, force, patient, progress)?.set_aside(&[SHARES_FOLDER])?;
        }
    }
    Folder::open(out, layout, force, patient, progress)
}

/// Right-aligned columns for a terminal.
fn text_table(header: &[&str], mut rows: Vec<Vec<String>>) -> String {
    rows.insert(0, header.iter().map(|title| title.to_string()).collect());
    let widths: Vec<usize> = (0..header.len())
        .map(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0))
        .collect();
    let line = |row: &Vec<String>| {
        row.iter().zip(&widths).map(|(cell, width)| format!("{cell:>width$}")).collect::<Vec<_>>().join("  ")
            + "\n"
    };
    rows.iter().map(line).collect()
}
