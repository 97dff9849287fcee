//! From boards to numbers.

mod connectivity;
mod counts;
pub mod cycle;
mod dispersion;
mod domain;
pub mod flood_fill;
mod measures;
mod moments;
pub mod patches;
pub mod quadrat;
pub mod regression;
mod run_lengths;
mod shuffle;
mod vicinity;

pub use connectivity::Connectivity;
pub use counts::Changes;
pub use dispersion::Dispersion;
pub use domain::Domain;
pub use measures::{Kind, Measure, Stats};
pub use moments::{Moments, quantile};
pub use shuffle::{ShuffleTest, shuffle_test};
pub use vicinity::Vicinity;
