//! Thresholds for the photographs of a series that cannot find their own.
//!
//! One with both kinds of ground keeps its own, so a change of exposure is no change of cover. One with
//! a single kind would have its noise split in two, so it borrows, as if the light were the same.

use image::{Pixel, Rgb};
use serde::Serialize;

use super::input::{self, Read};
use formats::{Input, ReadOptions, Reading, ThresholdWarning};
use sim::error::Result;

/// Photographs of one kind each are of different kinds if their shades differ by this share of the range.
const LEAST_CONTRAST: f64 = 0.15;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BorrowedThreshold {
    pub threshold: f64,
    /// The photograph that lent it. Unset if none could, and it lies half way between the extremes.
    pub from: Option<String>,
}

/// What a file can do for the others.
pub enum ThresholdRole {
    Lends(BorrowedThreshold),
    /// It shows one kind of ground, of about this shade.
    Borrows(f64),
    Neither,
}

impl ThresholdRole {
    /// `read` is what came of reading `input` with `options`.
    pub fn of(input: &Input, read: &Result<Read>, options: &ReadOptions) -> Self {
        let Ok(Read { origin, .. }) = read else {
            return flat_shade(input, options).map_or(Self::Neither, Self::Borrows);
        };
        let Some(photo) = &origin.image else { return Self::Neither };
        match photo.warning {
            Some(ThresholdWarning::OneKind) => Self::Borrows(photo.threshold),
            Some(ThresholdWarning::UnevenLight) if is_only_light(input, options) => {
                Self::Borrows(photo.threshold)
            }
            _ if photo.chosen_by_otsu => {
                Self::Lends(BorrowedThreshold { threshold: photo.threshold, from: Some(origin.name.clone()) })
            }
            _ => Self::Neither,
        }
    }
}

/// Whether a photograph's two kinds of ground are one, once its light is evened out.
fn is_only_light(input: &Input, options: &ReadOptions) -> bool {
    let flattened = input::read(input, &ReadOptions { flatten: true, preview_side: 1, ..options.clone() });
    flattened.is_ok_and(|read| {
        read.origin.image.is_some_and(|photo| photo.warning == Some(ThresholdWarning::OneKind))
    })
}

/// The shade of a photograph that has only one, and so cannot be read without a threshold.
fn flat_shade(input: &Input, options: &ReadOptions) -> Option<f64> {
    let given = ReadOptions { threshold: Some(0.5), ..options.clone() };
    let origin = input::read(input, &given).ok()?.origin;
    let photo = origin.image.filter(|_| origin.reading == Some(Reading::Shades))?;
    let Rgb(first) = *photo.preview.pixels().next()?;
    photo.preview.pixels().all(|pixel| pixel.0 == first).then(|| f64::from(Rgb(first).to_luma()[0]) / 255.0)
}

/// The first loan on offer, or else one between the shades if those are of two kinds.
pub fn first_offer(roles: impl Iterator<Item = Result<ThresholdRole>>) -> Result<Option<BorrowedThreshold>> {
    let (mut lowest, mut highest) = (f64::MAX, f64::MIN);
    for role in roles {
        match role? {
            ThresholdRole::Lends(loan) => return Ok(Some(loan)),
            ThresholdRole::Borrows(shade) => (lowest, highest) = (lowest.min(shade), highest.max(shade)),
            ThresholdRole::Neither => {}
        }
    }
    Ok((highest - lowest >= LEAST_CONTRAST)
        .then(|| BorrowedThreshold { threshold: (lowest + highest) / 2.0, from: None }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_a_lender_only_a_clear_contrast_gives_a_threshold() {
        use ThresholdRole::*;
        let offer =
            |roles: Vec<_>| first_offer(roles.into_iter().map(Ok)).unwrap().map(|loan| loan.threshold);
        let lender = Lends(BorrowedThreshold { threshold: 0.3, from: Some("a".into()) });
        assert_eq!(offer(vec![Borrows(0.1), Borrows(0.9), lender]), Some(0.3));
        assert_eq!(offer(vec![Borrows(0.65625), Neither, Borrows(0.5)]), Some(0.578125));
        assert_eq!(offer(vec![Borrows(0.64), Borrows(0.5)]), None);
    }
}
