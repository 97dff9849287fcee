//! What kind of values a raster holds, and the notes that say how they were taken.

use image::{DynamicImage, GrayImage};

use super::classes::{self, Values};
use super::pixels::{Pixels, WHITE};
use super::{Reading, Segmentation};
use crate::raster::Samples;
use crate::{Origin, Parsed, Pattern, ReadOptions, Topic, room_for};
use sim::grid::Grid;
use sim::message;
use sim::message::{Message, flag, switch};
use sim::wording::rounded;

/// A raster as a picture whose dark parts are alive, unless the options say otherwise.
pub struct InterpretedRaster {
    pub image: DynamicImage,
    pub inside: Option<Grid>,
    pub reading: Reading,
    /// Whether cells of no data were taken as empty, since all others are alive.
    marks_presence: bool,
}

impl InterpretedRaster {
    pub fn of(
        samples: Samples,
        inside: Option<Grid>,
        is_saved: bool,
        is_lossy: bool,
        options: &ReadOptions,
    ) -> Parsed<Self> {
        let (image, reading) = match samples {
            Samples::Numbers { size, values } => {
                match drawn(Values::Numbers(size, &values), inside.as_ref(), options)? {
                    Some(classes) => classes,
                    None => classes::as_shades(size, &values)
                        .map(|(image, [black, white])| (image, Reading::Measurements { black, white }))?,
                }
            }
            Samples::Picture(image) if is_saved => (image, Reading::Saved),
            Samples::Picture(image) => {
                let image =
                    if image.as_flat_samples_f32().is_some() { image.into_rgba16().into() } else { image };
                let pixels = Pixels::new(&image, inside.as_ref());
                let is_black_and_white = pixels.all(|pixel| pixel == [0; 3] || pixel == [WHITE; 3]);
                let is_exact = || !is_lossy && !is_faded(&image);
                let may_be_classes = options.alive.is_some()
                    || !is_black_and_white && options.threshold.is_none() && is_exact();
                if may_be_classes
                    && let Some(classes) = drawn(Values::Levels(pixels), inside.as_ref(), options)?
                {
                    classes
                } else if is_black_and_white {
                    (image, Reading::BlackAndWhite { black_is_alive: !options.invert })
                } else {
                    (image, Reading::Shades)
                }
            }
        };
        let mut interpreted = Self { image, inside, reading, marks_presence: false };
        if interpreted.inside.as_ref().is_some_and(|inside| inside.bounds().is_some())
            && interpreted.has_one_live_value()
        {
            interpreted.take_outside_as_empty()?;
        }
        Ok(interpreted)
    }

    /// Whether a threshold has to be found.
    pub fn has_shades(&self) -> bool {
        matches!(self.reading, Reading::Shades | Reading::Measurements { .. })
    }

    fn has_one_live_value(&self) -> bool {
        let pixels = Pixels::new(&self.image, self.inside.as_ref());
        match self.reading {
            Reading::BlackAndWhite { black_is_alive: false } => pixels.all(|pixel| pixel == [WHITE; 3]),
            Reading::BlackAndWhite { .. } | Reading::Classes { .. } => pixels.all(|pixel| pixel == [0; 3]),
            Reading::Shades => has_one_ink(&self.image),
            Reading::Measurements { .. } | Reading::Saved => false,
        }
    }

    /// What is transparent looks white, which is right for all but a drawing in white.
    fn take_outside_as_empty(&mut self) -> Parsed<()> {
        self.marks_presence = true;
        if let (Some(inside), Reading::BlackAndWhite { black_is_alive }) = (self.inside.take(), &self.reading)
        {
            let size = inside.size();
            let mut levels = room_for(size)?;
            let level = |is_inside: bool| if is_inside == *black_is_alive { 0 } else { u8::MAX };
            (0..size.rows).for_each(|row| levels.extend(inside.row_cells(row).map(level)));
            self.image =
                GrayImage::from_raw(size.cols as u32, size.rows as u32, levels).unwrap_or_default().into();
        }
        Ok(())
    }

    /// Says what was taken as alive, and which flags meant nothing.
    pub fn note(&self, pattern: &mut Pattern, options: &ReadOptions) {
        let for_shades = options.for_shades();
        let [_, colour, flatten, _] = for_shades.clone();
        let alive = (flag("alive"), options.alive.is_some());
        if self.marks_presence {
            pattern
                .note("its transparent cells, or those without data, are empty, since all others are alive");
        }
        match &self.reading {
            Reading::Saved => pattern.note_unused(&[colour, flatten, alive], "it is a saved board"),
            Reading::BlackAndWhite { black_is_alive } => {
                pattern.note(if *black_is_alive {
                    message!("black is alive and white is empty; give {} if white is alive", switch("invert"))
                } else {
                    message!("white is alive and black is empty, as {} asks", switch("invert"))
                });
                pattern.note_unused(&[colour, flatten], "it is black and white");
            }
            Reading::Classes { alive } => {
                if options.alive.is_none() {
                    pattern.note(message!("cells that hold {alive} are alive; see {}", flag("alive")));
                }
                pattern.note_unused(&for_shades, "it was read by its values");
            }
            Reading::Measurements { .. } => pattern.note_unused(&[colour], "it holds numbers"),
            Reading::Shades => {
                pattern.note_unused(&[alive], message!("it is in colour; see {}", flag("colour")));
                if options.colour.is_some() {
                    pattern.note_unused(&[flatten], message!("{} ignores brightness", flag("colour")));
                }
            }
        }
        if let Some(segmentation) = pattern.origin.image.as_ref().filter(|_| self.has_shades()) {
            let notes = &mut pattern.origin.notes;
            notes.push(Topic::Threshold.note(self.threshold_in_words(segmentation)));
            notes.extend(segmentation.warning.map(|warning| Topic::ThresholdWarning.note(warning.message())));
        }
    }

    fn threshold_in_words(&self, segmentation: &Segmentation) -> Message {
        let &Segmentation { threshold, dark_is_alive, .. } = segmentation;
        let side = |below, above| if dark_is_alive { below } else { above };
        let cells = match (&self.reading, segmentation.colour) {
            (Reading::Measurements { black, white }, _) => {
                let side = side("below", "of at least");
                format!("{side} {threshold}, on a scale from 0 at {black} to 1 at {white},")
            }
            (_, Some(colour)) => format!("{} {threshold} from {colour}", side("less than", "at least")),
            (_, None) => format!("{} {threshold}", side("darker than", "at least as light as")),
        };
        let light = if segmentation.flattened { " once the light is evened out" } else { "" };
        let source = match (segmentation.chosen_by_otsu, segmentation.colour) {
            (true, None) => {
                message!(" (Otsu's threshold; see {} and {})", flag("threshold"), switch("invert"))
            }
            (_, Some(_)) => {
                message!(" (from 0 for that colour to 1 for none of it; see {})", flag("threshold"))
            }
            (false, None) => Message::default(),
        };
        message!("cells {cells} are alive{light}{}", source)
    }
}

impl Origin {
    /// A threshold that is given for an index, such as one from -1 to 1, may be meant in the index's own units.
    pub fn threshold_units_warning(&self) -> Option<Message> {
        let given = self.image.as_ref().filter(|segmentation| !segmentation.chosen_by_otsu)?.threshold;
        let &Reading::Measurements { black, white } = self.reading.as_ref()? else { return None };
        let (cut, meant) = (black + given * (white - black), (given - black) / (white - black));
        (black < 0.0 && given < white).then(|| {
            message!(
                "{} is a share of the way from {black} to {white}, so {given} cuts its values at {}; \
                 to cut them at {given}, give {}",
                flag("threshold"),
                rounded(cut),
                flag("threshold").is((meant * 1e6).round() / 1e6)
            )
        })
    }
}

/// The live classes in black, if the values are classes. A threshold says that they are shades.
fn drawn(
    values: Values,
    inside: Option<&Grid>,
    options: &ReadOptions,
) -> Parsed<Option<(DynamicImage, Reading)>> {
    let alive = match options.alive.clone() {
        Some(alive) => alive,
        None => match values.codes().map(|codes| classes::usually_alive(&codes, inside).ok_or(codes)) {
            Some(Ok(alive)) => alive,
            Some(Err(codes)) if options.threshold.is_none() => return Err(classes::ask_for_alive(&codes)),
            _ => return Ok(None),
        },
    };
    Ok(values.drawn(&alive)?.map(|image| (image, Reading::Classes { alive })))
}

/// The bytes of each pixel's colour and of its alpha, if it has one.
fn inks(image: &DynamicImage) -> impl Iterator<Item = (&[u8], &[u8])> {
    let bytes = usize::from(image.color().bytes_per_pixel());
    let ink_bytes = bytes - bytes / usize::from(image.color().channel_count());
    let pixels = if image.color().has_alpha() { image.as_bytes() } else { &[] };
    pixels.chunks_exact(bytes).map(move |pixel| pixel.split_at(ink_bytes))
}

/// Whether some pixels are partly transparent.
fn is_faded(image: &DynamicImage) -> bool {
    inks(image).any(|(_, alpha)| ![0, u8::MAX].iter().any(|end| alpha.iter().all(|byte| byte == end)))
}

/// Whether all that shows is one colour, though its edges may fade, as in a drawing on a clear ground.
fn has_one_ink(image: &DynamicImage) -> bool {
    let mut shown = inks(image).filter(|(_, alpha)| alpha.iter().any(|&byte| byte > 0)).map(|(ink, _)| ink);
    shown.next().is_some_and(|first| shown.all(|ink| ink == first))
}
