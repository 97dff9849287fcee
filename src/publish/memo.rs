//! Where the Markdown memo goes: into the output folder with the rest, or on its own elsewhere.

use std::path::{Component, Path};

use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::report::memo::{MARKDOWN, Memo, PAGE, Places};
use crate::store::{self, Draft, Entry, Folder, Layout, checksum, parent_of, resolved};

pub struct MemoFile<'a> {
    path: &'a Path,
    in_folder: bool,
}

impl<'a> MemoFile<'a> {
    pub fn new(Places { memo: path, out, .. }: &'a Places, layout: &Layout) -> Result<Self> {
        let in_folder = layout.claims(out, path)?;
        if path.is_dir() && !in_folder
            || path.file_name().is_none()
            || resolved(out)?.starts_with(resolved(path)?)
        {
            return Err(Error::settings(format!(
                "the memo's path, {}, is a folder; give --memo a file name",
                path.display()
            )));
        }
        if in_folder && !path.ends_with(MARKDOWN) {
            return Err(Error::settings(format!(
                "{} is a name that biomat uses for another file; choose another for --memo",
                path.display()
            )));
        }
        Ok(Self { path, in_folder })
    }

    /// Fails now if writing it would fail later.
    pub fn check(&self, force: bool) -> Result<()> {
        if !self.in_folder {
            store::protect(self.path, checksum::is_sealed, force)?;
            Draft::new(self.path)?;
        }
        Ok(())
    }

    /// Stages both forms of the memo. One outside the folder comes back as a draft.
    pub fn stage(&self, memo: &Memo, folder: &Folder) -> Result<Option<(Draft, Entry)>> {
        folder.stage_bytes(PAGE, memo.page.as_bytes())?;
        let markdown = checksum::sealed(&format!("{}\n<!-- ", memo.markdown), " -->\n");
        if self.in_folder {
            return folder.stage_bytes(MARKDOWN, markdown.as_bytes()).map(|()| None);
        }
        let mut draft = Draft::new(self.path)?;
        let sha256 = draft.fill(|out| out.write_all(markdown.as_bytes()))?;
        Ok(Some((draft, Entry { name: self.path.display().to_string(), sha256 })))
    }

    pub fn publish(&self, draft: Option<Draft>, progress: &dyn Progress) -> Result<()> {
        let is_kept = draft.is_none() || !checksum::is_sealed(self.path);
        if !self.in_folder && is_kept && checksum::was_sealed(self.path) {
            let path = self.path.display();
            progress.note(&format!("the old {path} describes an earlier run, whose figures are gone; the command in its appendix remakes them"));
        }
        let Some(draft) = draft else { return Ok(()) };
        store::make_way(self.path, checksum::is_sealed, progress)?;
        draft.publish()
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
