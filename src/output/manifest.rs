//! The sealed record of which files in a folder are biomat's, and of the work that made them.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::checksum;
use super::paths::{folded, is_same_place, parent_of};
use sim::error::{Error, Result};

/// The manifest of a change that is under way, which lists the old files as well as the new.
pub(super) const JOURNAL: &str = ".biomat-journal";

/// What one kind of folder holds.
pub struct Layout {
    /// What a message calls it.
    pub work: &'static str,
    pub manifest: &'static str,
    /// The manifest's format version.
    pub version: u32,
    /// Such a name may lie one folder down, as `boards/a.png`. It is then biomat's only once it is claimed.
    pub is_own_name: fn(&str) -> bool,
    /// Folders of stored work, which the manifest does not list.
    pub subfolders: &'static [&'static str],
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
pub struct Manifest<Body> {
    #[serde(flatten)]
    versions: Versions,
    #[serde(flatten)]
    pub body: Body,
    pub files: BTreeSet<Entry>,
}

impl Layout {
    /// The name of the manifest or an output that `name` is, or would be on a disk that ignores case.
    pub(super) fn own_spelling(&self, name: &OsStr) -> Option<String> {
        let lower = folded(name);
        let capitals = lower.split_once('.').map(|(stem, ext)| format!("{}.{ext}", stem.to_uppercase()));
        [name.to_str().map(String::from), Some(lower), capitals]
            .into_iter()
            .flatten()
            .find(|name| name == self.manifest || (self.is_own_name)(name))
    }

    /// The name that biomat keeps for itself in `folder`, if `file` has it or lies below it.
    pub fn claim_on(&self, folder: &Path, file: &Path) -> Result<Option<String>> {
        for (path, name) in file.ancestors().filter_map(|path| Some((path, path.file_name()?))) {
            let is_reserved =
                |name: &String| name.starts_with(".biomat-") || self.subfolders.contains(&&**name);
            let Some(own) = self.own_spelling(name).or(Some(folded(name)).filter(is_reserved)) else {
                continue;
            };
            if is_same_place(parent_of(path), folder)? && is_same_place(path, &folder.join(&own))? {
                return Ok(Some(own));
            }
        }
        Ok(None)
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

    /// A folder's manifest, and the journal of a change that was cut short.
    pub fn records<Body: DeserializeOwned>(&self, folder: &Path) -> Result<Vec<Manifest<Body>>> {
        let read = |name| self.read_manifest(&folder.join(name)).transpose();
        [self.manifest, JOURNAL].into_iter().filter_map(read).collect()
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
