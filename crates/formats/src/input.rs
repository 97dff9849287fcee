//! What a flag names to be read: a file, standard input, or an array that stands in for a file.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{ArrayLayout, Layer, MAX_FILE_BYTES};
use sim::error::{Error, IoContext, Result};
use sim::wording::printable;

/// Bytes that stay wherever their owner has them.
pub type Bytes = Arc<dyn AsRef<[u8]> + Send + Sync>;

/// Something to read, with the name that it goes by.
#[derive(Clone)]
pub struct Input {
    given: PathBuf,
    location: Location,
    /// What it holds, if that is in memory already.
    bytes: Option<Bytes>,
    pub(super) layer: Option<Layer>,
}

#[derive(Clone, PartialEq)]
enum Location {
    File(PathBuf),
    StandardInput,
    Array(ArrayLayout),
    /// The bytes of a file that was never saved, with the extension that it would have.
    Unsaved(String),
}

impl From<OsString> for Input {
    fn from(given: OsString) -> Self {
        Self::named(given)
    }
}

impl Input {
    /// A file, or standard input for `-`.
    pub fn named(given: impl Into<PathBuf>) -> Self {
        let given = given.into();
        let location = if given == *"-" { Location::StandardInput } else { Location::File(given.clone()) };
        Self { given, location, bytes: None, layer: None }
    }

    /// The file that `given` meant when it was given, wherever the working directory is now.
    pub fn file(given: PathBuf, place: PathBuf, bytes: Option<Bytes>) -> Self {
        Self { given, location: Location::File(place), bytes, layer: None }
    }

    pub fn array(name: &str, layout: ArrayLayout, data: Bytes) -> Self {
        Self { given: name.into(), location: Location::Array(layout), bytes: Some(data), layer: None }
    }

    pub fn unsaved(name: &str, extension: String, bytes: Bytes) -> Self {
        Self { given: name.into(), location: Location::Unsaved(extension), bytes: Some(bytes), layer: None }
    }

    /// That of the file which [`Self::write_copy`] makes, if it has none of its own.
    pub fn copy_extension(&self) -> Option<&str> {
        match &self.location {
            Location::Array(_) => Some("npy"),
            Location::Unsaved(extension) => Some(extension),
            Location::File(_) | Location::StandardInput => None,
        }
    }

    /// Standard input and pipes can be read only once, so this reads them now.
    pub fn rereadable(&self) -> Result<Self> {
        let is_pipe = |path: &Path| path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir());
        if self.bytes.is_some() || !self.path().is_none_or(is_pipe) {
            return Ok(self.clone());
        }
        Ok(Self { bytes: Some(Arc::new(self.bytes()?.into_owned())), ..self.clone() })
    }

    /// An input for each of these layers. They share one copy of its bytes.
    pub fn split(&self, layers: impl Iterator<Item = Layer>) -> Result<Vec<Self>> {
        let bytes = match &self.bytes {
            Some(bytes) => bytes.clone(),
            None => Arc::new(self.bytes()?.into_owned()),
        };
        Ok(layers
            .map(|layer| Self { bytes: Some(bytes.clone()), layer: Some(layer), ..self.clone() })
            .collect())
    }

    /// As it was typed.
    pub fn given(&self) -> &Path {
        &self.given
    }

    /// As messages and tables name it.
    pub fn name(&self) -> String {
        let name =
            if self.is_standard_input() { "standard input".into() } else { printable(self.given.display()) };
        match self.layer {
            Some(Layer::Page(index) | Layer::Band(index)) => format!("{name}[{}]", index + 1),
            None => name,
        }
    }

    pub fn path(&self) -> Option<&Path> {
        if let Location::File(place) = &self.location { Some(place) } else { None }
    }

    pub fn is_standard_input(&self) -> bool {
        self.location == Location::StandardInput
    }

    pub fn is_array(&self) -> bool {
        self.layout().is_some()
    }

    pub(super) fn layout(&self) -> Option<&ArrayLayout> {
        if let Location::Array(layout) = &self.location { Some(layout) } else { None }
    }

    /// Writes it as a file that reads the same. An array becomes `.npy`.
    pub fn write_copy(&self, out: &mut dyn Write) -> io::Result<()> {
        if let Some(layout) = self.layout() {
            layout.write_header(out)?;
        }
        out.write_all(&self.bytes().map_err(Error::into_io)?)
    }

    /// Whether a name that might be built in is taken by a file.
    pub fn is_file(&self) -> bool {
        self.bytes.is_some() || self.path().is_some_and(Path::is_file)
    }

    pub(super) fn is_missing(&self) -> bool {
        self.bytes.is_none() && self.path().is_some_and(|path| matches!(path.try_exists(), Ok(false)))
    }

    pub fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        match (&self.bytes, self.path()) {
            (Some(bytes), _) => Ok((**bytes).as_ref().into()),
            (None, Some(path)) => {
                let file = File::open(path).trying_to("read", &self.given)?;
                let length = file.metadata().trying_to("read", &self.given)?.len();
                self.drained(file, length)
            }
            (None, None) => self.drained(io::stdin().lock(), 0),
        }
    }

    fn drained(&self, stream: impl Read, likely_length: u64) -> Result<Cow<'_, [u8]>> {
        let (name, mut bytes) = (self.name(), Vec::new());
        if likely_length <= MAX_FILE_BYTES {
            let room = bytes.try_reserve_exact(likely_length as usize);
            room.map_err(io::Error::from).trying_to("read", &name)?;
            stream.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).trying_to("read", &name)?;
        }
        if likely_length.max(bytes.len() as u64) > MAX_FILE_BYTES {
            let cause =
                "it is past the limit of 4 GiB for a file; save the board as .rle or .npy, or crop it";
            return Err(Error::input(name, cause));
        }
        Ok(bytes.into())
    }
}
