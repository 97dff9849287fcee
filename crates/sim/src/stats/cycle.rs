//! Finds exactly when a deterministic sequence first repeats, in bounded memory.
//!
//! Fingerprints only suggest a repeat. Replaying the sequence and comparing states proves it.
//! When too many fingerprints are held, every second one is dropped. A repeat is then noticed
//! late, and two replays in step find where it began.

use std::collections::BTreeSet;

use crate::error::Result;

const MOST_FINGERPRINTS: usize = 1 << 17;

/// A position in a sequence in which each state decides the next.
pub trait Replay: Sized {
    fn position(&self) -> u64;
    fn step(&mut self) -> Result<()>;
    /// A fresh copy of the sequence, advanced to `position`.
    fn replayed_to(&self, position: u64) -> Result<Self>;
    /// Equal for equal states. `None` gives the search up.
    fn fingerprint(&mut self) -> Result<Option<u64>>;
    fn same_state(&self, other: &Self) -> Result<bool>;
}

/// The state at `first` comes back `period` steps later, and no earlier state does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycle {
    pub first: u64,
    pub period: u64,
}

/// Steps `sequence` from its start until it repeats, if it does so within `cap` steps.
pub fn find(sequence: &mut impl Replay, cap: u64) -> Result<Option<Cycle>> {
    find_holding(sequence, cap, MOST_FINGERPRINTS)
}

fn find_holding(sequence: &mut impl Replay, cap: u64, most_fingerprints: usize) -> Result<Option<Cycle>> {
    let mut seen = BTreeSet::new();
    let mut spacing = 1;
    loop {
        let (now, Some(fingerprint)) = (sequence.position(), sequence.fingerprint()?) else {
            return Ok(None);
        };
        for &(_, earlier) in seen.range((fingerprint, 0)..=(fingerprint, now)) {
            if sequence.replayed_to(earlier)?.same_state(sequence)? {
                let period = now - earlier;
                let first = first_on_cycle(sequence, earlier.saturating_sub(spacing - 1), earlier, period)?;
                return Ok((first + period <= cap).then_some(Cycle { first, period }));
            }
        }
        if now >= cap.saturating_add(spacing - 1) {
            return Ok(None);
        }
        if now.is_multiple_of(spacing) {
            seen.insert((fingerprint, now));
        }
        if seen.len() > most_fingerprints {
            spacing *= 2;
            seen.retain(|&(_, position)| position.is_multiple_of(spacing));
        }
        sequence.step()?;
    }
}

/// The first position from `earliest` whose state comes back, given that the one at `latest` does.
fn first_on_cycle(sequence: &impl Replay, earliest: u64, latest: u64, period: u64) -> Result<u64> {
    if earliest == latest {
        return Ok(latest);
    }
    let (mut behind, mut ahead) = (sequence.replayed_to(earliest)?, sequence.replayed_to(earliest + period)?);
    while !behind.same_state(&ahead)? {
        behind.step()?;
        ahead.step()?;
    }
    Ok(behind.position())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Counts up and then goes round, with fingerprints so weak that most matches are false.
    struct Lasso(Cycle, u64);

    impl Lasso {
        fn state(&self) -> u64 {
            let Self(Cycle { first, period }, position) = *self;
            if position < first { position } else { first + (position - first) % period }
        }
    }

    impl Replay for Lasso {
        fn position(&self) -> u64 {
            self.1
        }
        fn step(&mut self) -> Result<()> {
            self.1 += 1;
            Ok(())
        }
        fn replayed_to(&self, position: u64) -> Result<Self> {
            Ok(Self(self.0, position))
        }
        fn fingerprint(&mut self) -> Result<Option<u64>> {
            Ok(Some(self.state() % 3))
        }
        fn same_state(&self, other: &Self) -> Result<bool> {
            Ok(self.state() == other.state())
        }
    }

    #[test]
    fn cycles_are_exact_despite_collisions_and_little_memory() {
        for first in 0..40 {
            for period in 1..40 {
                for memory in [2, 5, 1000] {
                    let cycle = Cycle { first, period };
                    let within = |cap| find_holding(&mut Lasso(cycle, 0), cap, memory).unwrap();
                    assert_eq!(within(first + period), Some(cycle), "memory {memory}");
                    assert_eq!(within(first + period - 1), None, "{cycle:?}, memory {memory}");
                }
            }
        }
    }
}
