//! Finished chunks on disk: an append-only log for each share.
//!
//! ```text
//! biomat share <format version> <the design's identity>
//! <xxh3 of the record> <bytes in the record>
//! {"chunk": ..., "measures": ...}
//! <the chunk's rows>
//! ...
//! ```
//!
//! A kill, a power cut or a full disk damages only recent records. A log counts up to its first bad
//! record, and its next writer cuts it off there.

use std::collections::HashMap;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Chunk, Design, Quantity, Replicate, Tally, tables};
use crate::output::file_names::sweep::SHARES;
use crate::output::{Transaction, checksum, is_taken, lock, parent_of, sync};
use sim::error::{Error, IoContext, Result};
use sim::message;
use sim::message::flag;
use sim::progress::Progress;
use sim::wording::{list, thousands};

/// Fixes the columns of the rows, the order of the moments, and the bounds of the chunks.
/// Version 2 is for sweeps with chances or a site, whose rows go on after the measures.
const VERSION: u32 = 2;
pub const MAX_SHARES: u32 = 100_000;
const LONGEST_RECORD: u64 = 1 << 24;

/// Share `index`, from 0, of `count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    pub index: u32,
    pub count: u32,
}

impl Share {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    pub fn path(self, out: &Path) -> PathBuf {
        out.join(SHARES).join(format!("{}-of-{}.log", self.index, self.count))
    }

    fn of_log(name: &str) -> Option<Self> {
        name.strip_suffix(".log")?.replace("-of-", "/").parse().ok()
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Share {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split_once('/').map(|(index, count)| (index.parse(), count.parse())) {
            Some((Ok(index), Ok(count @ ..=MAX_SHARES))) if index < count => Ok(Self { index, count }),
            _ => Err(Error::settings(format!(
                "write a share as I/N, with I from 0 to N-1 and N at most {MAX_SHARES}: \
                 four shares are 0/4, 1/4, 2/4 and 3/4"
            ))),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Summary {
    chunk: Chunk,
    measures: Tally,
}

fn heading(design: &Design) -> String {
    let version = if design.settings.records_deaths() { 2 } else { 1 };
    format!("biomat share {version} {}\n", checksum::of_text(&design.identity()))
}

fn read_line(log: &mut impl BufRead) -> io::Result<String> {
    let mut line = Vec::new();
    log.take(200).read_until(b'\n', &mut line)?;
    Ok(String::from_utf8_lossy(&line).into_owned())
}

/// The next record's summary and rows, unless it is damaged or the log has ended.
fn read_record(log: &mut impl BufRead, path: &Path) -> Result<Option<(Summary, Vec<u8>)>> {
    let line = read_line(log).trying_to("read", path)?;
    let fields = line.trim_end().split_once(' ').map(|(hash, length)| (hash, length.parse()));
    let Some((hash, Ok(length @ ..=LONGEST_RECORD))) = fields else { return Ok(None) };
    let mut record = Vec::with_capacity(length as usize);
    log.take(length).read_to_end(&mut record).trying_to("read", path)?;
    if format!("{:016x}", xxh3_64(&record)) != hash {
        return Ok(None);
    }
    // A sound record that cannot be understood is no damage, and must not be cut off.
    let rows =
        record.split_off(record.iter().position(|&byte| byte == b'\n').map_or(0, |newline| newline + 1));
    let summary = serde_json::from_slice::<Summary>(&record).ok();
    let summary = summary.filter(|summary| Quantity::lengths().contains(&summary.measures.0.len()));
    Ok(Some((summary.ok_or_else(|| Error::newer(path))?, rows)))
}

/// The shares that have a log in the folder.
fn logged(out: &Path) -> impl Iterator<Item = Share> {
    let names = fs::read_dir(out.join(SHARES)).into_iter().flatten().flatten().map(|item| item.file_name());
    names.filter_map(|name| Share::of_log(name.to_str()?))
}

/// A log's first line, or as much of it as there is.
fn heading_of(path: &Path) -> Option<String> {
    read_line(&mut BufReader::new(File::open(path).ok()?)).ok()
}

/// The format version of a log whose first line is whole.
fn version_in(heading: &str) -> Option<u32> {
    heading.strip_suffix('\n')?.strip_prefix("biomat share ")?.split(' ').next()?.parse().ok()
}

/// Refuses a folder that holds a share of a later format, which not even `--force` may move.
pub fn check_versions(out: &Path) -> Result<()> {
    let is_newer = |path: &PathBuf| heading_of(path).and_then(|found| version_in(&found)) > Some(VERSION);
    let newer = logged(out).map(|share| share.path(out)).filter(is_newer).min();
    newer.map_or(Ok(()), |path| Err(Error::newer(&path)))
}

/// Refuses a folder in which any share was computed with other settings.
pub fn check_logs(out: &Path, design: &Design) -> Result<()> {
    check_versions(out)?;
    let own = heading(design);
    let is_another = |found: String| found != own && found.len() == own.len() && version_in(&found).is_some();
    let mut paths = logged(out).map(|share| share.path(out));
    let Some(path) = paths.find(|path| heading_of(path).is_some_and(is_another)) else { return Ok(()) };
    Err(Error::shares(message!(
        "{} was computed with other settings than this sweep's; give the settings and {} that made it, \
         or move it away",
        path.display(),
        flag("seed")
    )))
}

/// Where each finished chunk is.
pub struct Index {
    out: PathBuf,
    places: HashMap<Chunk, (Share, u64)>,
    /// Each log that was read, and how many of its bytes are sound.
    logs: Vec<(Share, u64)>,
}

impl Index {
    /// Reads the logs that `wanted` picks. One of other settings counts for nothing.
    pub fn read(
        out: &Path,
        design: &Design,
        progress: &dyn Progress,
        wanted: impl Fn(Share) -> bool,
    ) -> Result<Self> {
        let mut index = Self { out: out.into(), places: HashMap::new(), logs: Vec::new() };
        let own_heading = heading(design);
        let shares = Vec::from_iter(logged(out).filter(|&share| wanted(share)));
        let bytes =
            shares.iter().filter_map(|share| share.path(out).metadata().ok()).map(|log| log.len()).sum();
        progress.begin("reading the finished work", bytes);
        for share in shares {
            let path = share.path(out);
            let mut log = BufReader::new(File::open(&path).trying_to("read", &path)?);
            let found = read_line(&mut log).trying_to("read", &path)?;
            let mut sound = 0;
            if found == own_heading {
                sound = found.len() as u64;
                while let Some((summary, _)) = read_record(&mut log, &path)? {
                    index.places.insert(summary.chunk, (share, sound));
                    let end = log.stream_position().trying_to("read", &path)?;
                    progress.advance(end - std::mem::replace(&mut sound, end))?;
                }
            }
            index.logs.push((share, sound));
        }
        Ok(index)
    }

    /// The finished chunks of the whole sweep, or an error that names each share that lacks some.
    pub fn of_whole_sweep(out: &Path, design: &Design, shares: u32, progress: &dyn Progress) -> Result<Self> {
        check_logs(out, design)?;
        let index = Self::read(out, design, progress, |_| true)?;
        let (damaged, missing): (Vec<Share>, Vec<Share>) =
            index.unfinished(design, shares).into_iter().partition(|share| share.path(out).exists());
        let mut faults = Vec::new();
        for (shares, state) in [(missing, "missing"), (damaged, "unfinished or damaged")] {
            match &Vec::from_iter(shares.iter().map(Share::to_string))[..] {
                [] => {}
                [only] => faults.push(format!("share {only} is {state}")),
                names => faults.push(format!("shares {} are {state}", list(names, "and"))),
            }
        }
        if faults.is_empty() {
            return Ok(index);
        }
        Err(Error::shares(format!(
            "cannot merge {}: {}. Run the same --shard or --slurm command again, \
             which computes only what is lacking",
            out.display(),
            faults.join("; ")
        )))
    }

    pub fn has(&self, chunk: Chunk) -> bool {
        self.places.contains_key(&chunk)
    }

    /// The shares, of `count`, that still have work to do.
    pub fn unfinished(&self, design: &Design, count: u32) -> Vec<Share> {
        let mut lacking = vec![false; count as usize];
        design.chunks(count).for_each(|(chunk, index)| lacking[index as usize] |= !self.has(chunk));
        (0..count).filter(|&index| lacking[index as usize]).map(|index| Share { index, count }).collect()
    }

    /// A finished chunk's moments and rows.
    pub fn fetch(&self, chunk: Chunk) -> Result<(Tally, Vec<u8>)> {
        let lost = || Error::shares("a share changed while it was being merged; run the same command again");
        let &(share, offset) = self.places.get(&chunk).ok_or_else(lost)?;
        let path = share.path(&self.out);
        let mut file = File::open(&path).trying_to("read", &path)?;
        file.seek(SeekFrom::Start(offset)).trying_to("read", &path)?;
        let record = read_record(&mut BufReader::new(file), &path)?;
        let (summary, rows) = record.filter(|(summary, _)| summary.chunk == chunk).ok_or_else(lost)?;
        Ok((summary.measures, rows))
    }
}

/// A share's log, which this process alone may extend.
pub struct Log {
    file: File,
    path: PathBuf,
    _guard: File,
}

impl Log {
    /// Takes the log, and finds what has been done already that the share can use.
    pub fn open(out: &Path, design: &Design, share: Share, progress: &dyn Progress) -> Result<(Self, Index)> {
        let path = share.path(out);
        fs::create_dir_all(out.join(SHARES)).trying_to("write in", out)?;
        // A lock of its own, because on Windows nobody else could read a locked log.
        let guard = lock::hold(&path.with_extension("lock"), progress)?;
        let is_own = |path: &Path| heading_of(path).is_some_and(|found| heading(design).starts_with(&found));
        if is_taken(&path) && !is_own(&path) {
            let mut transaction = Transaction::new(progress);
            transaction.back_up(path.clone());
            transaction.commit()?;
        }
        let mut file = lock::open_own(&path)?;
        // The other shares of the same division hold none of this one's chunks.
        let index = Index::read(out, design, progress, |other| other == share || other.count != share.count)?;
        let sound = index.logs.iter().find(|(log, _)| *log == share).map_or(0, |&(_, sound)| sound);
        file.set_len(sound).trying_to("write", &path)?;
        if sound == 0 {
            file.write_all(heading(design).as_bytes()).trying_to("write", &path)?;
            sync::file(file).trying_to("write", &path)?;
        }
        // Where no lock works, a second copy of this share then only repeats whole records.
        let file = File::options().append(true).open(&path).trying_to("write", &path)?;
        Ok((Self { file, path, _guard: guard }, index))
    }

    pub fn append(&mut self, chunk: Chunk, measures: Tally, rows: &[u8]) -> Result<()> {
        let mut record = serde_json::to_vec(&Summary { chunk, measures }).map_err(Error::report)?;
        record.push(b'\n');
        record.extend_from_slice(rows);
        let line = format!("{:016x} {}\n", xxh3_64(&record), record.len());
        self.file.write_all(&[line.as_bytes(), &record].concat()).trying_to("write", &self.path)
    }

    /// Only now is the share known to be on the disk.
    fn close(self) -> Result<()> {
        sync::file(self.file).trying_to("write", &self.path)?;
        sync::folder(parent_of(&self.path));
        Ok(())
    }
}

/// Computes whatever `share` still lacks, on all threads, unless the whole sweep's runs are `known`.
pub fn compute(
    out: &Path,
    design: &Design,
    share: Share,
    known: Option<&[Replicate]>,
    progress: &dyn Progress,
) -> Result<()> {
    let (log, done) = Log::open(out, design, share, progress)?;
    let own =
        || design.chunks(share.count).filter(|&(_, index)| index == share.index).map(|(chunk, _)| chunk);
    let lacking = || own().filter(|&chunk| !done.has(chunk));
    let all: u64 = own().map(|chunk| u64::from(chunk.count)).sum();
    let left: u64 = lacking().map(|chunk| u64::from(chunk.count)).sum();
    if left < all {
        let [done, all] = [all - left, all].map(thousands);
        progress.note(format!("resuming: {done} of {all} runs are done already"));
    }
    progress.begin("sweeping", left);
    // After a failed write nothing more may be appended, since it would follow a damaged record.
    let (log, table) = (Mutex::new(Some(log)), tables::replicates(&design.settings));
    lacking().par_bridge().try_for_each(|chunk| {
        let runs = match known {
            Some(all) => progress.advance(chunk.count.into()).map(|()| design.part(all, chunk))?,
            None => &design.compute(chunk, progress)?,
        };
        let (condition, tally, mut rows) =
            (&design.conditions[chunk.condition as usize], Tally::of(runs, design), Vec::new());
        table.write_rows(runs.iter().map(|&run| (condition, run)), &mut rows).map_err(Error::report)?;
        let mut log = log.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(mut open) = log.take() {
            open.append(chunk, tally, &rows)?;
            *log = Some(open);
        }
        Ok::<_, Error>(())
    })?;
    log.into_inner().unwrap_or_else(PoisonError::into_inner).map_or(Ok(()), Log::close)
}
