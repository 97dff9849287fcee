//! The rule `surroundings`: each cell's chance of changing, by regression on what lies around it, and how a
//! forecast is judged. These are the loops over cells. biomat's `fit` decides what to fit and to run.

mod distance;
mod features;
mod noise;
mod odds;
mod rule;
mod score;
mod seasons;
mod whereabouts;

pub use features::{Ground, REMEMBERED};
pub use noise::Grain;
pub use odds::Odds;
pub use rule::{MOST_PAIRS, Rule, rates};
pub use score::Score;
pub use seasons::Seasons;
pub use whereabouts::Whereabouts;
