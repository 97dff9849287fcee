//! Thresholds for the photographs of a series that cannot find their own.
//!
//! One with both kinds of ground keeps its own, so a change of exposure is no change of cover. One with
//! a single kind would have its noise split in two, so it borrows, as if the light were the same.

use serde::Serialize;

use super::input::{self, Read};
use formats::{Input, ReadOptions};
use sim::error::{Error, Result};
use sim::question::Reason;

/// A threshold that leaves more than this on both sides of it runs through the one kind of ground.
const MOST_STRAYS: f64 = 0.1;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BorrowedThreshold {
    pub threshold: f64,
    /// The photograph that lent it.
    pub from: String,
}

impl BorrowedThreshold {
    pub(super) fn offered_by(read: &Result<Read>) -> Option<Self> {
        let origin = &read.as_ref().ok()?.origin;
        let threshold = origin.image.as_ref().filter(|photo| photo.chosen_by_otsu)?.threshold?;
        Some(Self { threshold, from: origin.name.clone() })
    }

    pub(super) fn is_needed_by(read: &Result<Read>) -> bool {
        matches!(read, Err(Error::Ambiguous(question)) if question.reason == Reason::OneKind)
    }

    /// The input under this threshold, if it is then plainly bare or plainly full.
    pub(super) fn read(&self, input: &Input, options: &ReadOptions) -> Option<Read> {
        let read =
            input::read(input, &ReadOptions { threshold: Some(self.threshold), ..options.clone() }).ok()?;
        read.quadrat.cover().is_some_and(|cover| cover.min(1.0 - cover) <= MOST_STRAYS).then_some(read)
    }
}
