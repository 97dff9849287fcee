//! The flags that say how a file is read.

use clap::Args;

use crate::formats::{Format, ReadOptions};
use crate::grid::Size;
use crate::model::Chance;

#[derive(Args)]
#[command(next_help_heading = "Reading files")]
pub struct ReadArgs {
    /// matrix, coords, rle, cells, life105, life106, npy or image [default: told by content]
    #[arg(long)]
    format: Option<Format>,

    /// A list of rows and columns counts from 1, as in R
    #[arg(long)]
    one_based: bool,

    /// In an image, darker than T (0 to 1) is alive [default: Otsu's threshold]
    #[arg(long, value_name = "T")]
    threshold: Option<Chance>,

    /// In an image, light is alive
    #[arg(long)]
    invert: bool,
}

impl ReadArgs {
    /// `size` is what an image is averaged down to.
    pub fn options(&self, size: Option<Size>) -> ReadOptions {
        let &Self { format, one_based, invert, .. } = self;
        ReadOptions { format, one_based, threshold: self.threshold.map(f64::from), invert, size }
    }

    /// The flags that were given, ready for a shell.
    pub fn flags(&self) -> Vec<String> {
        let given = [
            self.format.map(|format| format!("--format {format}")),
            self.one_based.then(|| "--one-based".into()),
            self.threshold.map(|threshold| format!("--threshold {threshold}")),
            self.invert.then(|| "--invert".into()),
        ];
        given.into_iter().flatten().collect()
    }
}
