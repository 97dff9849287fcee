//! Lines up two photographs of one plot through a shift, a turn and a change of scale.
//!
//! Guesses come from keypoints and from a search of thumbnails. Each is refined from coarse to fine by block
//! matching, and is believed only on the votes that growth of the mat could not have cast.

mod blocks;
mod fit;
mod keypoints;
mod mat;
mod search;
mod similarity;
#[cfg(test)]
mod tests;
mod verdict;
mod view;

use fit::Fit;
pub use similarity::Similarity;
use verdict::Pair;
pub use view::View;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    /// The pixels show that the camera did not move.
    Still,
    Moved(Similarity),
    /// A move is likely, and this is the best guess at it.
    Unsure(Similarity),
    /// Nothing suggests a move.
    NoEvidence,
}

/// The similarity takes a point of `earlier` to where the same ground lies in `later`.
pub fn register(earlier: &View, later: &View) -> Outcome {
    if !earlier.has_features() || !later.has_features() {
        return Outcome::NoEvidence;
    }
    let unmoved = Fit::at(&earlier.levels[0], later, Similarity::IDENTITY);
    if verdict::is_clearly_still(earlier, &unmoved) {
        return Outcome::Still;
    }
    Pair::of(earlier, later).map_or(Outcome::NoEvidence, |pair| pair.outcome(unmoved))
}
