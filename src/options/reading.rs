//! The options that say how a file is read.

use std::sync::Arc;

use clap::ValueHint::AnyPath;

use super::options;
use super::values::{Number, Whole};
use formats::{Alive, Colour, Crop, Format, Input, Lesson, ReadOptions};
use sim::error::{Error, Result};
use sim::grid::Size;
use sim::message;
use sim::message::{flag, switch};
use sim::progress::Progress;
use sim::wording::percent;

// A later flag replaces an earlier one, so that a choice can be pasted at the end of the command that was asked about.
options! {
    #[command(next_help_heading = "Reading files")]
    pub struct ReadingOptions {
        /// What is alive: dark or light in a picture, low or high in numbers, or values such as 1,2 or nonzero
        #[arg(long, value_name = "WHAT", allow_hyphen_values = true, overrides_with = "alive")]
        alive: Option<Alive>,

        /// Learn what is alive from MARKS: a copy of PHOTO with red strokes on it and blue on the rest, or a mask
        #[arg(long, num_args = 2, value_names = ["PHOTO", "MARKS"], value_hint = AnyPath)]
        teach: Vec<Input>,

        /// In a photograph, what is near this colour is alive: orange, green, brown... or '#RRGGBB'
        #[arg(long, alias = "color", value_name = "NAME", overrides_with = "colour")]
        colour: Option<Colour>,

        /// In a picture a share of white, 0 to 1, and in numbers a value [default: Otsu's threshold]
        #[arg(long, value_name = "T", allow_hyphen_values = true, overrides_with = "threshold")]
        threshold: Option<Number>,

        /// The light or high side of the threshold is alive
        #[arg(long, overrides_with = "invert")]
        invert: bool,

        /// Even out a photograph's light before the threshold
        #[arg(long, overrides_with = "flatten")]
        flatten: bool,

        /// Use only this part, in the file's pixels
        #[arg(long, value_name = "TOP,LEFT,ROWS,COLS", overrides_with = "crop")]
        crop: Option<Crop>,

        /// Remove patches, and fill holes, of fewer than N cells [default: 0]
        #[arg(long, value_name = "N")]
        min_patch: Option<Whole<u64, 0, { 1 << 32 }>>,

        /// matrix, coords, rle, cells, life105, life106, npy, image, asc or mtx [default: told by content]
        #[arg(long)]
        format: Option<Format>,

        /// A list of rows and columns counts from 1, as in R
        #[arg(long)]
        one_based: bool,
    }
}

impl ReadingOptions {
    /// Without any lesson, which [`Self::with_lesson`] adds. `size` is what an image is reduced to.
    pub fn options(&self, size: Option<Size>) -> ReadOptions {
        ReadOptions {
            format: self.format,
            one_based: self.one_based,
            threshold: self.threshold.map(|Number(threshold)| threshold),
            invert: self.invert,
            size,
            colour: self.colour,
            flatten: self.flatten,
            crop: self.crop,
            alive: self.alive.clone(),
            min_patch: self.min_patch.map_or(0, Whole::get),
            ..ReadOptions::default()
        }
    }

    /// Checks them, and learns from any marks.
    pub fn with_lesson(&self, options: ReadOptions, progress: &dyn Progress) -> Result<ReadOptions> {
        if let (Some(Alive::Side(side)), true) = (&self.alive, self.invert) {
            let alive = flag("alive").is(side);
            return Err(Error::settings(message!(
                "{} and {} both name a side; give one",
                alive,
                switch("invert")
            )));
        }
        if self.teach.is_empty() {
            return Ok(options);
        }
        let others = [
            (flag("alive"), self.alive.is_some()),
            (flag("colour"), self.colour.is_some()),
            (flag("threshold"), self.threshold.is_some()),
            (switch("invert"), self.invert),
        ];
        if let Some((other, _)) = others.iter().find(|(_, is_given)| *is_given) {
            return Err(Error::settings(message!(
                "{} says itself what is alive; leave out {}",
                flag("teach"),
                other
            )));
        }
        if self.teach.iter().any(|input| input.path().is_some_and(|path| path.exists() && !path.is_file()))
            || self.teach.iter().any(Input::is_standard_input)
        {
            return Err(Error::settings(message!(
                "{} takes two files, which are kept with the results",
                flag("teach")
            )));
        }
        progress.begin("learning", 0);
        let lesson = Lesson::learn(self.teach.as_chunks().0, &options)?;
        for mask in lesson.marked.iter().filter(|marked| marked.is_whole_mask) {
            progress.note(format!(
                "{}: it is a whole mask, whose white parts or live cells are alive",
                mask.marks
            ));
        }
        progress.note(format!("the lesson matches {} of the marks", percent(lesson.matched)));
        Ok(ReadOptions { lesson: Some(Arc::new(lesson)), ..options })
    }
}
