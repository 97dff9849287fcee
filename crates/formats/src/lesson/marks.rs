//! Finds the marks in what a paint program saved: a copy of the photograph, a layer of its own, or a whole mask.

use image::DynamicImage;
use image::metadata::Orientation;

use crate::raster::{Raster, Samples};
use crate::segment::pixel_sample::{PixelSample, spaced};
use crate::segment::pixels::{Pixel, Pixels};
use crate::{Parsed, map};
use sim::grid::{Grid, Size};
use sim::message;
use sim::stats::Connectivity;
use sim::stats::quadrat::Quadrat;

/// Smaller marks are left by compression.
const LEAST_MARK: u64 = 4;
const FEWEST_MARKS: u64 = 12;
/// On the longer side of the copies by which two pictures are compared.
const COMPARED: usize = 96;

type Rgb = [i32; 3];

#[derive(Clone, Copy)]
enum Paint {
    Blue,
    Red,
}

impl Paint {
    /// How far a colour leans this way, in levels. Programs' blues run from indigo to turquoise.
    fn strength(self, [red, green, blue]: Rgb) -> i32 {
        match self {
            Self::Red => red - green.max(blue),
            Self::Blue => blue - red.max(green * 3 / 5 + (green - blue).max(0)).max((red + green) / 2),
        }
    }

    /// That of the paint itself, in the weakest of the usual palettes.
    fn full(self) -> i32 {
        match self {
            Self::Red => 180,
            Self::Blue => 130,
        }
    }

    /// Whether `seen` is at least about two fifths paint, over this ground. Thin strokes lose the rest to compression.
    fn covers(self, seen: Rgb, ground: Rgb) -> bool {
        let (seen, ground) = (self.strength(seen), self.strength(ground));
        seen >= 10 && seen - ground >= (2 * (self.full() - ground) / 5).max(25)
    }

    /// Well within ground as vivid as the paint, whether `seen` is that colour too, but not the ground's.
    fn replaces(self, seen: Rgb, ground: Rgb) -> bool {
        4 * self.strength(seen) >= 3 * self.full()
            && 2 * self.strength(ground) >= self.full()
            && difference(seen, ground) >= 24
    }
}

pub struct Marks {
    /// What is not alive, and what is.
    kinds: [Grid; 2],
    pub is_whole_mask: bool,
    /// Whether nothing but how well they fit shows that they belong to the photograph.
    pub is_layer: bool,
}

impl Marks {
    pub fn of(raster: Raster, photograph: Pixels, name: &str) -> Parsed<Self> {
        let (size, own) = (raster.samples.size(), photograph.size());
        let another = |how: String| {
            message!(
                "{how}, so these seem to be marks of another picture; paint in red and blue on a whole copy of {name}"
            )
        };
        let misfit = || another(format!("it is {size} pixels, and the photograph is {own}"));
        let image = match &raster.samples {
            Samples::Picture(image) if !is_black_and_white(Pixels::new(image, raster.inside.as_ref())) => {
                image
            }
            _ if has_shape_of(size, own) => return Self::of_mask(raster),
            _ => return Err(misfit()),
        };
        let pixels = Pixels::new(image, None);
        if has_shape_of(size, own) && is_copy(pixels, photograph) {
            return Self::painted(pixels, Some(photograph), raster.is_lossy);
        }
        if has_shape_of(size, own) && is_layer(pixels) {
            return Self::painted(pixels, None, raster.is_lossy);
        }
        // Some programs show a photograph as it is stored, and drop the note that says to turn it.
        for turn in [Orientation::Rotate90, Orientation::Rotate270, Orientation::Rotate180] {
            let mut turned = DynamicImage::clone(image);
            turned.apply_orientation(turn);
            let pixels = Pixels::new(&turned, None);
            if has_shape_of(pixels.size(), own) && is_copy(pixels, photograph) {
                return Self::painted(pixels, Some(photograph), raster.is_lossy);
            }
        }
        Err(if has_shape_of(size, own) {
            another(
                "between the marks it differs from the photograph, as a screenshot or a cropped copy would"
                    .into(),
            )
        } else {
            misfit()
        })
    }

    fn of_mask(raster: Raster) -> Parsed<Self> {
        let map = map::of_raster(raster)?;
        let half = map.white.map_or(0.0, |white| white / 2.0);
        let cells = |test: &dyn Fn(f64) -> bool| {
            Grid::from_fn(map.size, |row, col| test(map.values[row * map.size.cols + col]))
        };
        let (alive, mut bare) = (cells(&|value| value > half)?, cells(&|value| value <= half)?);
        if bare.population() == 0 {
            bare = alive.inverted()?;
        }
        Ok(Self { kinds: [bare, alive], is_whole_mask: true, is_layer: false })
    }

    /// `under` is the photograph, if the paint lies on a copy of it.
    fn painted(marks: Pixels, under: Option<Pixels>, is_lossy: bool) -> Parsed<Self> {
        let size = marks.size();
        let find = |paint: Paint, test: fn(Paint, Rgb, Rgb) -> bool| -> Parsed<Grid> {
            let (mut cells, mut line) = (Grid::new(size)?, vec![Pixel::default(); size.cols]);
            let mut below = vec![[u16::MAX; 3]; under.map_or(size.cols, |under| under.size().cols)];
            let cols = Vec::from_iter((0..size.cols).map(|col| spaced(col, size.cols, below.len())));
            for row in cells.watched_rows("its marks") {
                marks.read(row, 0, &mut line);
                let middle = under.map_or(0, |under| spaced(row, size.rows, under.size().rows));
                under.iter().for_each(|under| under.read(middle, 0, &mut below));
                for (col, &seen) in line.iter().enumerate() {
                    let is_paint = |ground: Pixel| test(paint, narrow(seen), narrow(ground));
                    // Shrinking and compression smear the photograph's own colours, so paint must beat all that are near.
                    if is_paint(below[cols[col]])
                        && under
                            .is_none_or(|under| near(under, size, is_lossy, middle, cols[col]).all(is_paint))
                    {
                        cells.set(row, col, true);
                    }
                }
            }
            let (tidy, _) =
                Quadrat::new(cells, None)?.without_specks(LEAST_MARK, Connectivity::Eight)?.into_parts();
            Ok(if tidy.population() < FEWEST_MARKS { Grid::new(size)? } else { tidy })
        };
        let [blue, red] = [Paint::Blue, Paint::Red].map(|paint| match find(paint, Paint::covers)? {
            cells if cells.population() == 0 => find(paint, Paint::replaces),
            cells => Ok(cells),
        });
        Ok(Self { kinds: [blue?, red?], is_whole_mask: false, is_layer: under.is_none() })
    }

    /// Up to `most` marks of one kind, evenly spread, by their places in a photograph of that size.
    pub fn sample(&self, is_alive: bool, most: usize, whole: Size) -> impl Iterator<Item = (usize, usize)> {
        let cells = &self.kinds[usize::from(is_alive)];
        let (size, step) = (cells.size(), (cells.population() as usize).div_ceil(most).max(1));
        let place =
            move |(row, col)| (spaced(row, size.rows, whole.rows), spaced(col, size.cols, whole.cols));
        cells.live_cells().step_by(step).map(place)
    }

    pub fn is_alive(&self, (row, col): (usize, usize), whole: Size) -> bool {
        let (alive, size) = (&self.kinds[1], self.kinds[1].size());
        alive.get(spaced(row, whole.rows, size.rows), spaced(col, whole.cols, size.cols))
    }
}

pub fn of_one_colour(has_live_marks: bool, are_masks: bool) -> String {
    match (are_masks, has_live_marks) {
        (true, _) => "it is all one colour; a mask is white where alive and black where not, and strokes are red and blue".into(),
        (false, true) => format!("its marks are of one colour, red, and none is blue; {HOW}"),
        (false, false) => format!("it has no red marks, so its marks are of one colour at most; {HOW}"),
    }
}

const HOW: &str = "paint both strong red on what is alive and strong blue on what is not, and name the photograph before its marks";

fn narrow(pixel: Pixel) -> Rgb {
    pixel.map(|level| i32::from(level >> 8))
}

fn difference(one: Rgb, other: Rgb) -> i32 {
    (0..3).map(|band| (one[band] - other[band]).abs()).max().unwrap_or(0)
}

/// The photograph's pixels within about one pixel of a copy of that size, and what a JPEG smears in from further off.
fn near(
    photograph: Pixels,
    copy: Size,
    is_lossy: bool,
    row: usize,
    col: usize,
) -> impl Iterator<Item = Pixel> {
    let reach = photograph.size().cols.div_ceil(copy.cols) as isize;
    let own = photograph.get(row, col).unwrap_or_default();
    let ring = move |&radius: &isize| {
        let steps = [-radius * reach, 0, radius * reach];
        steps.into_iter().flat_map(move |down| steps.map(|right| (down, right, radius as u16)))
    };
    let places = if is_lossy { &[1, 3][..] } else { &[1] }.iter().flat_map(ring);
    places.filter_map(move |(down, right, radius)| {
        let other = photograph.get(row.checked_add_signed(down)?, col.checked_add_signed(right)?)?;
        Some([0, 1, 2].map(|band| other[band] / radius + own[band] / radius * (radius - 1)))
    })
}

/// To within a fiftieth, or the rounding of a small copy.
fn has_shape_of(copy: Size, photograph: Size) -> bool {
    let rows = photograph.rows as f64 * copy.cols as f64 / photograph.cols as f64;
    (rows - copy.rows as f64).abs() <= 1.0 + rows / 50.0
}

/// Apart from soft edges and the ringing of a JPEG.
fn is_black_and_white(pixels: Pixels) -> bool {
    let sample = PixelSample::of(pixels).pixels;
    let is_grey = |pixel: Pixel| difference(narrow(pixel), [narrow(pixel)[1]; 3]) < 40;
    let is_plain = |pixel: &&Pixel| !(24..232).contains(&narrow(**pixel)[1]);
    4 * sample.iter().filter(is_plain).count() >= 3 * sample.len() && pixels.all(is_grey)
}

/// Whether nearly all of it is clear, white, black or paint.
fn is_layer(pixels: Pixels) -> bool {
    let sample = PixelSample::of(pixels).pixels;
    let is_plain = |pixel: &&Pixel| {
        let seen = narrow(**pixel);
        [[255; 3], [0; 3]].iter().any(|&ground| difference(seen, ground) < 12)
            || leans_to_paint(seen, [255; 3])
    };
    let is_ground =
        |pixel: &&Pixel| [[255; 3], [0; 3]].iter().any(|&ground| difference(narrow(**pixel), ground) < 12);
    let is_paint = |pixel: &&Pixel| {
        [Paint::Red, Paint::Blue].iter().any(|paint| paint.strength(narrow(**pixel)) >= paint.full())
    };
    let count = |test: &dyn Fn(&&Pixel) -> bool| sample.iter().filter(test).count();
    20 * count(&is_plain) >= 19 * sample.len() && 2 * (count(&is_ground) + count(&is_paint)) > sample.len()
}

fn leans_to_paint(seen: Rgb, ground: Rgb) -> bool {
    let change = [0, 1, 2].map(|band| seen[band] - ground[band]);
    change[0] - change[1].max(change[2]) > 6 || change[2] - change[0].max(change[1] - 6) > 6
}

/// Whether, away from any paint, it shows what the photograph does.
fn is_copy(marks: Pixels, photograph: Pixels) -> bool {
    let small = crate::downsampling::shrunk_to_fit(marks.size(), Size::new(COMPARED, COMPARED));
    let small = crate::downsampling::shrunk_to_fit(small, photograph.size());
    let [copy, own] = [marks, photograph].map(|pixels| pixels.averaged_to(small));
    let pairs = copy
        .pixels()
        .zip(own.pixels())
        .map(|(seen, ground)| (seen.0.map(i32::from), ground.0.map(i32::from)));
    let shown = small.places().map(|(row, col)| {
        photograph.is_inside(
            spaced(row, small.rows, photograph.size().rows),
            spaced(col, small.cols, photograph.size().cols),
        )
    });
    let pairs = Vec::from_iter(pairs.zip(shown).filter(|(_, is_shown)| *is_shown).map(|(pair, _)| pair));
    let bare = Vec::from_iter(pairs.iter().filter(|&&(seen, ground)| !leans_to_paint(seen, ground)));
    // A few may hold writing, or paint that leans less than the ground does.
    let spread = |of: &dyn Fn(Rgb, Rgb, usize) -> i32, kept: f64| {
        let means = [0, 1, 2].map(|band| {
            bare.iter().map(|&&(seen, ground)| f64::from(of(seen, ground, band))).sum::<f64>()
                / bare.len() as f64
        });
        let square = |&&(seen, ground): &&(Rgb, Rgb)| {
            (0..3).map(|band| (f64::from(of(seen, ground, band)) - means[band]).powi(2)).sum::<f64>() / 3.0
        };
        let mut squares = Vec::from_iter(bare.iter().map(square));
        squares.sort_by(f64::total_cmp);
        squares.truncate((kept * squares.len() as f64).ceil() as usize);
        (squares.iter().sum::<f64>() / squares.len() as f64).sqrt()
    };
    4 * bare.len() >= pairs.len()
        && spread(&|seen, ground, band| seen[band] - ground[band], 0.97)
            <= 1.0 + 0.35 * spread(&|_, ground, band| ground[band], 1.0)
}
