//! SHA-256 checksums that tell biomat's unedited files from everything else.
//!
//! In text, carriage returns do not count, so a checkout with CRLF line ends is not an edit.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use sha2::{Digest, Sha256};

use sim::progress::Gauge;

const SEAL_MARK: &str = "biomat-sha256:";
const SEAL_DIGITS: usize = 64;

/// Passes bytes on to a writer while summing them.
pub struct Summing<W> {
    inner: W,
    hasher: Sha256,
    is_text: bool,
}

impl<W: Write> Summing<W> {
    pub fn new(inner: W, name: &Path) -> Self {
        let is_text =
            !name.extension().is_some_and(|ext| ["png", "gif", "npy"].iter().any(|binary| ext == *binary));
        Self { inner, hasher: Sha256::new(), is_text }
    }

    /// The writer, and the checksum.
    pub fn finish(self) -> (W, String) {
        (self.inner, self.hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
    }
}

impl<W: Write> Write for Summing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let bytes = &bytes[..self.inner.write(bytes)?];
        if self.is_text && bytes.contains(&b'\r') {
            bytes.split(|&byte| byte == b'\r').for_each(|piece| self.hasher.update(piece));
        } else {
            self.hasher.update(bytes);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

/// The checksum of what `write` would put in a file of this name.
pub fn of_output(name: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<String> {
    let mut summing = Summing::new(io::sink(), name);
    write(&mut summing)?;
    Ok(summing.finish().1)
}

pub fn of_text(text: &str) -> String {
    of_output(Path::new(""), |out| out.write_all(text.as_bytes())).unwrap_or_default()
}

/// The checksum of a regular file. A link or a folder has none.
pub fn of_file(path: &Path) -> Option<String> {
    const BLOCK: u64 = 1 << 22;
    let length = path.symlink_metadata().ok().filter(|metadata| metadata.is_file())?.len();
    let mut file = io::BufReader::with_capacity(1 << 16, File::open(path).ok()?);
    let mut blocks = Gauge::over("checking an old file", length, 0..(length / BLOCK) as usize + 1);
    of_output(path, |out| blocks.try_for_each(|_| io::copy(&mut file.by_ref().take(BLOCK), out).map(drop)))
        .ok()
}

/// `before`, a checksum of the whole text, then `after`.
pub fn sealed(before: &str, after: &str) -> String {
    format!("{before}{SEAL_MARK}{}{after}", of_text(&format!("{before}{}", after.trim_end())))
}

pub fn is_sealed(path: &Path) -> bool {
    read_text(path).is_some_and(|text| is_unbroken(&text))
}

/// Whether a file was sealed once, even if it has been edited since.
pub fn was_sealed(path: &Path) -> bool {
    read_text(path).is_some_and(|text| text.contains(SEAL_MARK))
}

pub fn is_unbroken(text: &str) -> bool {
    let parts = text
        .rsplit_once(SEAL_MARK)
        .and_then(|(before, rest)| Some((before, rest.split_at_checked(SEAL_DIGITS)?)));
    parts.is_some_and(|(before, (digits, after))| of_text(&format!("{before}{}", after.trim_end())) == digits)
}

/// The text of a regular file.
pub fn read_text(path: &Path) -> Option<String> {
    path.symlink_metadata().ok().filter(|metadata| metadata.is_file() && metadata.len() < 1 << 28)?;
    // On NFS a read fails if another machine replaces the file meanwhile, as shards do with a manifest.
    let bytes = (0..5).find_map(|_| std::fs::read(path).ok())?;
    Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn checksums_are_sha256() {
        assert_eq!(of_text("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    }

    #[test]
    fn a_seal_survives_line_ends_but_not_edits() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let intact = |text: String| {
            std::fs::write(&file, text).unwrap();
            is_sealed(file.path())
        };
        let text = sealed("one\ntwo\n<!-- ", " -->\n");
        assert!(intact(text.replace('\n', "\r\n")));
        assert!(!intact(text.replace("two", "too")));
        assert!(!intact(text + "a note\n"));
    }
}
