//! The options that say how a file is read.

use super::options;

use formats::{Alive, Colour, Crop, Format, ReadOptions};
use sim::grid::Size;
use sim::model::Chance;

options! {
    #[command(next_help_heading = "Reading files")]
    pub struct ReadingOptions {
        /// matrix, coords, rle, cells, life105, life106, npy, image, asc or mtx [default: told by content]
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

        /// In a photograph, what is near this colour is alive: orange, green, brown... or '#RRGGBB'
        #[arg(long, alias = "color", value_name = "NAME")]
        colour: Option<Colour>,

        /// Even out a photograph's light before the threshold
        #[arg(long)]
        flatten: bool,

        /// Use only this part, in the file's pixels
        #[arg(long, value_name = "TOP,LEFT,ROWS,COLS")]
        crop: Option<Crop>,

        /// In a table or raster of classes, the values that are alive: 1,2 or nonzero
        #[arg(long, value_name = "VALUES", allow_hyphen_values = true)]
        alive: Option<Alive>,
    }
}

impl ReadingOptions {
    /// `size` is what an image is averaged down to.
    pub fn options(&self, size: Option<Size>) -> ReadOptions {
        ReadOptions {
            format: self.format,
            one_based: self.one_based,
            threshold: self.threshold.map(f64::from),
            invert: self.invert,
            size,
            colour: self.colour,
            flatten: self.flatten,
            crop: self.crop,
            alive: self.alive.clone(),
            ..ReadOptions::default()
        }
    }
}
