//! Several iterations in one trip down a large board.
//!
//! The board is cut into bands of rows, and an iteration is a [`Pass`]: an iterator that takes
//! bands and yields them rewritten. Chained passes follow one another down the board, so a band
//! goes through them all while it is in the cache. Threads each take a stretch of the chain.

use std::iter::Peekable;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::thread;

use super::kernel::Kernel;
use crate::error::{Error, Result};
use crate::model::Update;

/// With this many passes and bands of this size, a thread's bands fit in a second-level cache.
const PASSES_PER_THREAD: u64 = 8;
const BAND_WORDS: usize = 1 << 13;

type Band<'a> = &'a mut [u64];
type Bands<'a, 'chain> = Box<dyn Iterator<Item = Band<'a>> + 'chain>;

/// What lies above the first band and below the last.
#[derive(Clone, Copy)]
pub enum Ends<'a> {
    Fixed {
        top: &'a [u64],
        bottom: &'a [u64],
    },
    /// Each other. Only synchronous passes can overlap then, since they may start anywhere.
    Joined,
}

struct Pass<'a, 'chain> {
    kernel: &'a Kernel,
    bands: Peekable<Bands<'a, 'chain>>,
    above: Vec<u64>,
    below_last: Vec<u64>,
    /// With joined ends the first band needs the last, so it is put off until then.
    put_off: Option<Band<'a>>,
}

impl<'a, 'chain> Pass<'a, 'chain> {
    fn new(kernel: &'a Kernel, ends: Ends, bands: Bands<'a, 'chain>) -> Self {
        let stride = kernel.columns.stride;
        let mut bands = bands.peekable();
        let (above, below_last, put_off) = match ends {
            Ends::Fixed { top, bottom } => (top.to_vec(), bottom.to_vec(), None),
            Ends::Joined => {
                let first = bands.next();
                let last_row = first.as_ref().map(|band| band[band.len() - stride..].to_vec());
                let row_after = bands.peek().map(|band| band[..stride].to_vec());
                (last_row.unwrap_or_default(), row_after.unwrap_or_default(), first)
            }
        };
        Self { kernel, bands, above, below_last, put_off }
    }
}

impl<'a> Iterator for Pass<'a, '_> {
    type Item = Band<'a>;

    fn next(&mut self) -> Option<Band<'a>> {
        let band = self.bands.next().or_else(|| self.put_off.take())?;
        let below = self.bands.peek().or(self.put_off.as_ref()).map_or(&self.below_last[..], |next| next);
        let last_row = band.len() - self.above.len()..;
        let old_last_row = band[last_row.clone()].to_vec();
        self.kernel.rewrite(&self.above, band, below);
        match self.kernel.model.update() {
            Update::Synchronous => self.above = old_last_row,
            Update::InPlace => self.above.copy_from_slice(&band[last_row]),
        }
        Some(band)
    }
}

/// The words in a band, if `rows` make enough bands for a pipeline to pay.
pub fn band_words(rows: &[u64], stride: usize) -> Option<usize> {
    let words = (BAND_WORDS / stride).max(16) * stride;
    (rows.len() >= 16 * words).then_some(words)
}

/// Takes `rows`, which must make two bands or more, through `iterations` iterations.
pub fn advance(
    kernel: &Kernel,
    ends: Ends,
    rows: &mut [u64],
    band_words: usize,
    mut iterations: u64,
    threads: usize,
) -> Result<()> {
    // A thread idles until the passes before its own are under way, so each needs many bands.
    let threads = threads.min(rows.len() / band_words / 32).max(1) as u64;
    while iterations > 0 {
        let passes = iterations.min(threads * PASSES_PER_THREAD);
        trip(kernel, ends, rows.chunks_mut(band_words), passes, threads.min(passes))?;
        iterations -= passes;
    }
    Ok(())
}

fn trip<'a>(
    kernel: &'a Kernel,
    ends: Ends,
    bands: impl Iterator<Item = Band<'a>>,
    passes: u64,
    threads: u64,
) -> Result<()> {
    let chain = |thread: u64, source: Receiver<Band<'a>>| {
        let source: Bands = Box::new(std::iter::from_fn(move || receive(&source)));
        (0..(passes + thread) / threads).fold(source, |bands, _| Box::new(Pass::new(kernel, ends, bands)))
    };
    let (feed, mut source) = channel();
    bands.for_each(move |band| _ = feed.send(band));
    thread::scope(|scope| {
        for thread in 0..threads - 1 {
            let (sink, next_source) = channel();
            let source = std::mem::replace(&mut source, next_source);
            let work = move || chain(thread, source).for_each(|band| _ = sink.send(band));
            thread::Builder::new().spawn_scoped(scope, work).map_err(Error::no_threads)?;
        }
        chain(threads - 1, source).for_each(drop);
        Ok(())
    })
}

/// The next band is microseconds away, which is sooner than a sleeping thread wakes.
fn receive<T>(source: &Receiver<T>) -> Option<T> {
    loop {
        match source.try_recv() {
            Ok(band) => return Some(band),
            Err(TryRecvError::Empty) => thread::yield_now(),
            Err(TryRecvError::Disconnected) => return None,
        }
    }
}
