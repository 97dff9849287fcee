//! Where the Markdown memo goes: into the output folder with the rest, or on its own elsewhere.

use std::path::{Component, Path};

use super::{Entry, Folder, Layout, Transaction, checksum, parent_of, resolved};
use crate::memo::{MARKDOWN, Memo, OutputPaths, PAGE};
use crate::output;
use sim::error::{Error, Result};
use sim::message;
use sim::message::flag;
use sim::progress::Progress;

pub struct MemoFile<'a> {
    path: &'a Path,
    in_folder: bool,
}

impl<'a> MemoFile<'a> {
    pub fn new(OutputPaths { memo: path, out, .. }: &'a OutputPaths, layout: &Layout) -> Result<Self> {
        let claim = layout.claim_on(out, path)?;
        let in_folder = claim.as_deref() == Some(MARKDOWN) && output::is_same_place(parent_of(path), out)?;
        // A folder under the usual name is merely in the way.
        if output::names_a_folder(path) && !(in_folder && path.is_dir()) || output::is_within(out, path)? {
            return Err(Error::settings(message!(
                "the memo's path, {}, is a folder; give {} a file name",
                path.display(),
                flag("memo")
            )));
        }
        if claim.is_some() && !in_folder {
            return Err(Error::settings(message!(
                "{} is a name that biomat uses for another file; choose another for {}",
                path.display(),
                flag("memo")
            )));
        }
        Ok(Self { path, in_folder })
    }

    /// Fails now if writing it would fail later.
    pub fn check(&self, force: bool, progress: &dyn Progress) -> Result<()> {
        if self.in_folder { Ok(()) } else { output::protect(self.path, checksum::is_sealed, force, progress) }
    }

    /// Drafts both forms of the memo, and returns the entry of one outside the folder.
    pub fn stage(
        &self,
        memo: &Memo,
        folder: &Folder,
        transaction: &mut Transaction,
    ) -> Result<Option<Entry>> {
        folder.stage_bytes(PAGE, memo.page.as_bytes())?;
        let markdown = checksum::sealed(&format!("{}\n<!-- ", memo.markdown), " -->\n");
        if self.in_folder {
            return folder.stage_bytes(MARKDOWN, markdown.as_bytes()).map(|()| None);
        }
        transaction.write(self.path, checksum::is_sealed, |out| out.write_all(markdown.as_bytes())).map(Some)
    }

    /// Runs `commit`, and says so if that leaves an old memo without its figures.
    pub fn watch<T>(
        &self,
        is_rewritten: bool,
        progress: &dyn Progress,
        commit: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let is_kept = !is_rewritten || output::is_in_the_way(self.path, checksum::is_sealed);
        let is_orphaned = !self.in_folder && is_kept && checksum::was_sealed(self.path);
        let committed = commit()?;
        if is_orphaned {
            let path = self.path.display();
            progress.note(format!(
                "the old {path} describes an earlier run, whose figures are gone; \
                 the command in its appendix remakes them"
            ));
        }
        Ok(committed)
    }
}

/// What goes before the name of a file in `folder` to link to it from `memo`.
pub fn link_prefix(memo: &Path, folder: &Path) -> Result<String> {
    let (from, to) = (resolved(parent_of(memo))?, resolved(folder)?);
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let mut prefix =
        if shared == 0 { "file:///".into() } else { "../".repeat(from.components().count() - shared) };
    for part in to.components().skip(shared).filter(|part| *part != Component::RootDir) {
        for &byte in part.as_os_str().as_encoded_bytes() {
            let plain = byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
            prefix += &if plain { char::from(byte).to_string() } else { format!("%{byte:02X}") };
        }
        prefix.push('/');
    }
    Ok(prefix)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_climb_and_are_encoded() {
        let prefix = |memo, folder| link_prefix(Path::new(memo), Path::new(folder)).unwrap();
        assert_eq!(prefix("MEMO.md", "output"), "output/");
        assert_eq!(prefix("a/MEMO.md", "./a"), "");
        assert_eq!(prefix("a/b/MEMO.md", "a/é (1)"), "../%C3%A9%20%281%29/");
    }
}
