//! Photographs made to order, whose true cells are known.

use image::{GrayAlphaImage, GrayImage, ImageBuffer, Luma, LumaA, Rgb, Rgba, RgbaImage};

use super::*;
use crate::Crop;
use crate::raster::Samples;
use crate::tests::{options, read_with, says};

const SIZE: Size = Size::new(90, 120);
const GREY: [f64; 3] = [130.0, 130.0, 135.0];
const DARK: [f64; 3] = [75.0, 80.0, 70.0];
const ORANGE: [f64; 3] = [215.0, 120.0, 30.0];

/// Places run from 0 to 1, down and then across.
type Field<T> = fn(f64, f64) -> T;

const PATCHES: Field<bool> = |y, x| (17.0 * y + (9.0 * x).sin()).sin() + (23.0 * x).cos() > 0.3;
const EVEN: Field<f64> = |_, _| 1.0;
const HALVED: [Field<f64>; 4] = [
    |_, x| 1.0 - x / 2.0,
    |y, _| 0.5 + y / 2.0,
    |y, x| 1.0 - (x + y) / 4.0,
    |y, x| 1.0 - (x - 0.5).powi(2) - (y - 0.5).powi(2),
];

fn at<T>(field: Field<T>, x: u32, y: u32) -> T {
    field(f64::from(y) / SIZE.rows as f64, f64::from(x) / SIZE.cols as f64)
}

/// Bell-shaped, with a standard deviation of 3 levels.
fn noise(x: u32, y: u32) -> f64 {
    let bytes = xxhash_rust::xxh3::xxh3_64(&[x.to_le_bytes(), y.to_le_bytes()].concat()).to_le_bytes();
    (bytes.map(f64::from).iter().sum::<f64>() - 1020.0) / 70.0
}

fn photograph(truth: Field<bool>, mat: [f64; 3], light: Field<f64>) -> RgbImage {
    RgbImage::from_fn(SIZE.cols as u32, SIZE.rows as u32, |x, y| {
        let colour = if at(truth, x, y) { mat } else { GREY };
        Rgb(colour.map(|level| (level * at(light, x, y) + noise(x, y)).round() as u8))
    })
}

fn agreement(pattern: &Pattern, truth: Field<bool>) -> f64 {
    let right =
        SIZE.places().filter(|&(row, col)| pattern.cells.get(row, col) == at(truth, col as u32, row as u32));
    right.count() as f64 / SIZE.cells() as f64
}

fn try_picture(image: impl Into<image::DynamicImage>, flags: &str) -> Parsed<Pattern> {
    of_raster(Raster::new(Samples::Picture(image.into()))?, Format::Image, &options(flags))
}

fn picture(image: impl Into<image::DynamicImage>, flags: &str) -> Pattern {
    try_picture(image, flags).unwrap()
}

/// A raster of one row.
fn numbers(values: &[f64], flags: &str) -> Parsed<Pattern> {
    of_raster(
        Raster::of_numbers(Size::new(1, values.len()), values.to_vec())?,
        Format::Image,
        &options(flags),
    )
}

fn greys(levels: &[u8]) -> GrayImage {
    GrayImage::from_raw(levels.len() as u32, 1, levels.to_vec()).unwrap()
}

fn segmentation(pattern: &Pattern) -> &Segmentation {
    pattern.origin.image.as_ref().unwrap()
}

fn warning(pattern: &Pattern) -> Option<ThresholdWarning> {
    segmentation(pattern).warning
}

#[test]
fn an_ordinary_photograph_is_read_without_a_warning() {
    let shapes: [Field<bool>; 4] = [
        PATCHES,
        |_, x| x < 0.3,
        |y, x| (y - 0.5).hypot(x - 0.5) < 0.4,
        |y, x| (y - 0.3).hypot(x - 0.6) < 0.08,
    ];
    for (case, truth) in shapes.into_iter().enumerate() {
        for flags in ["", "flatten"] {
            let pattern = picture(photograph(truth, DARK, EVEN), flags);
            assert_eq!((agreement(&pattern, truth), warning(&pattern)), (1.0, None), "{case} {flags}");
        }
    }
}

#[test]
fn uneven_light_is_named_and_flattened_whatever_the_size_of_the_patches() {
    let shapes: [Field<bool>; 4] =
        [PATCHES, |_, x| x < 0.5, |_, x| x > 0.4, |y, x| (y - 0.5).hypot(x - 0.5) < 0.35];
    for (case, (truth, light)) in
        shapes.into_iter().flat_map(|truth| HALVED.map(|light| (truth, light))).enumerate()
    {
        let [plain, flat] = ["", "flatten"].map(|flags| picture(photograph(truth, DARK, light), flags));
        assert!(agreement(&flat, truth) > 0.995 && warning(&flat).is_none(), "{case}");
        let is_named = warning(&plain) == Some(ThresholdWarning::UnevenLight);
        assert!(agreement(&plain, truth) > 0.95 || is_named, "{case}");
    }
}

#[test]
fn colour_is_named_where_it_separates_better_and_ignores_the_light() {
    for light in HALVED {
        let image = photograph(PATCHES, ORANGE, light);
        assert!(says(&picture(image.clone(), ""), "try --colour orange"));
        for flags in ["colour=orange", "colour=#6b3c0f"] {
            assert_eq!(agreement(&picture(image.clone(), flags), PATCHES), 1.0);
        }
        assert_eq!(agreement(&picture(image, "colour=orange invert"), PATCHES), 0.0);
    }
}

#[test]
fn a_dull_orange_is_still_called_orange() {
    assert!(says(&picture(photograph(PATCHES, [200.0, 122.0, 44.0], EVEN), ""), "try --colour orange"));
}

#[test]
fn one_kind_of_ground_gets_a_warning_and_can_borrow_a_threshold() {
    let cases = [
        (DARK, EVEN, ""),
        (DARK, HALVED[0], "flatten"),
        (DARK, HALVED[3], "flatten size=60"),
        (ORANGE, HALVED[2], "colour=orange"),
    ];
    for (mat, light, flags) in cases {
        let threshold = segmentation(&picture(photograph(PATCHES, mat, light), flags)).threshold;
        for (truth, cover) in [((|_, _| false) as Field<bool>, 0), (|_, _| true, 1)] {
            let image = photograph(truth, mat, light);
            let pattern = picture(image.clone(), flags);
            assert_eq!(warning(&pattern), Some(ThresholdWarning::OneKind), "{flags} {cover}");
            let Pattern { cells, .. } = picture(image, &format!("{flags} threshold={threshold}"));
            assert_eq!(cells.population(), cover * cells.size().cells(), "{flags}");
        }
    }
    let bare = picture(photograph(|_, _| false, DARK, HALVED[0]), "");
    assert_eq!(warning(&bare), Some(ThresholdWarning::OneKind));
}

/// Patches at level 1000 on ground at 1050, in 16 bits.
fn faint() -> ImageBuffer<Luma<u16>, Vec<u16>> {
    let level = |x, y| if at(PATCHES, x, y) { 1000.0 } else { 1050.0 } + noise(x, y);
    ImageBuffer::from_fn(SIZE.cols as u32, SIZE.rows as u32, |x, y| Luma([level(x, y) as u16]))
}

#[test]
fn hot_and_dead_pixels_take_their_neighbours_part() {
    let mut image = faint();
    image.iter_mut().for_each(|level| *level += 20_000);
    // The first two lie within a patch, and the last on bare ground.
    for (x, y, level) in [(33, 4, u16::MAX), (1, 8, 50_000), (16, 23, 0)] {
        image[(x, y)] = Luma([level]);
    }
    let pattern = picture(image.clone(), "");
    assert!(agreement(&pattern, PATCHES) == 1.0 && says(&pattern, "3 cells of extreme shade"));
    assert_eq!(picture(image, "threshold=0.5 invert").cells.population(), 2);
}

#[test]
fn a_small_pattern_on_ruled_paper_is_not_taken_for_dead_pixels() {
    let level = |x, y| match (x, y) {
        (11..14, 5) => 0,
        _ if x % 10 == 0 => 225,
        _ => 255,
    };
    assert_eq!(picture(GrayImage::from_fn(30, 30, |x, y| Luma([level(x, y)])), "").cells.population(), 3);
}

#[test]
fn a_printed_threshold_gives_the_same_board() {
    let mut hot = faint();
    hot[(33, 4)] = Luma([u16::MAX]);
    let images: [image::DynamicImage; 4] = [
        faint().into(),
        hot.into(),
        photograph(PATCHES, ORANGE, HALVED[0]).into(),
        photograph(PATCHES, GREY, EVEN).into(),
    ];
    for image in images {
        for flags in ["", "flatten", "colour=orange", "size=50 invert", "crop=5,7,60,70 flatten size=33"] {
            let first = picture(image.clone(), flags);
            let mut notes = first.origin.notes.iter().map(|note| &note.message);
            let note = notes.find(|note| note.starts_with("cells")).unwrap();
            let printed = note.split(' ').find(|word| word.starts_with("0.")).unwrap();
            let again = picture(image.clone(), &format!("{flags} threshold={printed}"));
            assert_eq!(again.cells, first.cells, "{note}");
        }
    }
}

#[test]
fn a_frame_or_a_bar_is_named_with_the_crop_that_removes_it() {
    for (shade, rows, cols, top, left) in [(255, 110, 140, 8, 12), (0, 100, 130, 5, 5), (255, 110, 120, 0, 0)]
    {
        let mut framed = RgbImage::from_pixel(cols, rows, Rgb([shade; 3]));
        image::imageops::replace(&mut framed, &photograph(PATCHES, DARK, EVEN), left, top);
        let crop = Crop(SIZE.at(top, left));
        assert_eq!(warning(&picture(framed.clone(), "")), Some(ThresholdWarning::Frame { crop }));
        let cropped = picture(framed, &format!("crop={crop}"));
        assert_eq!((agreement(&cropped, PATCHES), warning(&cropped)), (1.0, None));
        assert_eq!(segmentation(&cropped).used, crop.0);
    }
}

#[test]
fn outside_pixels_take_no_part_in_averaging_flattening_or_the_threshold() {
    let cut_out = |hidden: u8| {
        let plot = photograph(PATCHES, DARK, HALVED[0]);
        RgbaImage::from_fn(plot.width(), plot.height(), |x, y| match plot[(x, y)] {
            Rgb([red, green, blue]) if x > 40 => Rgba([red, green, blue, 255]),
            _ => Rgba([hidden, hidden, hidden, 0]),
        })
    };
    let pattern = picture(cut_out(0), "flatten");
    assert_eq!(agreement(&pattern, |y, x| PATCHES(y, x) && x > 40.5 / 120.0), 1.0);
    assert_eq!(pattern.inside.unwrap().population(), 79 * 90);

    // Cells of two pixels: dark and clear, light and clear, all clear, all dark.
    let pixels = [[90, 255], [0, 0], [110, 255], [0, 0], [0, 0], [0, 0], [90, 255], [90, 255]];
    let reduced = picture(GrayAlphaImage::from_raw(8, 1, pixels.concat()).unwrap(), "size=4 threshold=0.4");
    assert_eq!((reduced.cells, reduced.inside), (Grid::drawn("#..#"), Some(Grid::drawn("##.#"))));
}

#[test]
fn cells_without_data_are_outside_unless_all_others_are_alive() {
    const GAP: f64 = f64::NAN;
    for (values, flags, cells, inside) in [
        ([1.0, GAP, 0.0], "", "#..", Some("#.#")),
        ([0.0, GAP, 0.0], "", "...", Some("#.#")),
        ([1.0, GAP, 1.0], "", "#.#", None),
        ([7.0, GAP, 7.0], "", "#.#", None),
        ([3.0, GAP, 4.0], "alive=nonzero", "#.#", None),
        ([3.0, GAP, -4.0], "alive=-4", "..#", Some("#.#")),
        ([1.0, GAP, 0.0], "crop=0,0,1,2", "#.", Some("#.")),
        ([0.2, GAP, 0.8], "", "#..", Some("#.#")),
    ] {
        let pattern = numbers(&values, flags).unwrap();
        assert!(says(&pattern, "without data"));
        assert_eq!(pattern.cells, Grid::drawn(cells), "{values:?}");
        assert_eq!(pattern.inside, inside.map(Grid::drawn), "{values:?}");
    }
    assert!(numbers(&[GAP; 3], "").unwrap_err().contains("no study area"));

    for (ink, flags) in [(0, ""), (90, ""), (255, "invert")] {
        let drawing = GrayAlphaImage::from_fn(4, 1, |x, _| LumaA([ink, [255, 0, 240, 0][x as usize]]));
        let pattern = picture(drawing, flags);
        assert_eq!((pattern.cells, pattern.inside), (Grid::drawn("#.#."), None), "{ink}");
    }
}

#[test]
fn arrays_masks_and_classes_are_told_from_shades() {
    for (levels, flags, cells, note) in [
        ([0, 1, 1, 0], "", ".##.", "hold 1 are alive"),
        ([0, 1, 1, 0], "invert", ".##.", "--invert had no effect"),
        ([0, 0, 1, 0], "crop=0,0,1,2", "..", "hold 1 are alive"),
        ([1, 1, 0, 0], "size=2", "#.", "averaged down"),
        ([0, 255, 255, 0], "", "#..#", "give --invert"),
        ([0, 255, 255, 0], "invert flatten", ".##.", "--flatten had no effect"),
        ([0, 1, 2, 3], "alive=1,3 colour=red", ".#.#", "--colour had no effect"),
        ([0, 1, 2, 3], "threshold=0.005", "##..", "darker than"),
        ([20, 200, 210, 30], "", "#..#", "darker than"),
    ] {
        let pattern = picture(greys(&levels), flags);
        assert_eq!(pattern.cells, Grid::drawn(cells), "{levels:?} {flags}");
        assert!(says(&pattern, note), "{levels:?} {flags}: {pattern:?}");
    }
    assert!(try_picture(greys(&[2, 0, 1]), "").unwrap_err().contains("(0, 1 and 2)"));
    assert!(try_picture(greys(&[255, 0, 1]), "").unwrap_err().contains("--alive"));
    assert!(numbers(&[11.0, 42.0, 90.0], "").unwrap_err().contains("--alive 11"));
    let numbered: Vec<u8> = (1..=200).flat_map(|patch| [patch, patch, 0]).collect();
    assert!(try_picture(greys(&numbered), "").unwrap_err().contains("189 more"));
    assert_eq!(picture(greys(&numbered), "alive=nonzero").cells.population(), 400);
    assert!(try_picture(greys(&Vec::from_iter(0..=255)), "").is_ok());
}

#[test]
fn measurements_lie_on_a_customary_scale() {
    for (values, black, white) in [
        ([0.2, 0.9], 0.0, 1.0),
        ([-0.2, 0.7], -1.0, 1.0),
        ([3.5, 200.0], 0.0, 255.0),
        ([-8.5, 400.0], -8.5, 400.0),
    ] {
        let pattern = numbers(&values, "threshold=0.5 invert").unwrap();
        assert_eq!(pattern.cells, Grid::drawn(".#"));
        assert_eq!(pattern.origin.reading, Some(Reading::Measurements { black, white }));
    }
}

#[test]
fn a_whole_board_is_cropped_and_a_pattern_is_not() {
    let read = |text: &str| read_with(text, "crop=1,1,2,2 flatten");
    let board = read("1,1,1,1\n0,1,0,1\n1,0,0,1\n");
    assert!(board.cells == Grid::drawn("#. ..") && says(&board, "--flatten had no effect"));
    assert!(says(&read("x = 3, y = 1\n3o!"), "--crop had no effect"));
}

#[test]
fn the_preview_is_the_used_part_at_the_size_asked_for() {
    let image = RgbImage::from_fn(40, 20, |x, _| Rgb(if x < 30 { [200, 100, 0] } else { [0, 50, 250] }));
    let raster = Raster::new(Samples::Picture(image.into())).unwrap();
    let pattern =
        of_raster(raster, Format::Image, &ReadOptions { preview_side: 2, ..options("crop=0,20,10,20") });
    assert_eq!(segmentation(&pattern.unwrap()).preview.as_raw(), &[200, 100, 0, 0, 50, 250]);
}

#[test]
fn no_shape_of_image_is_too_small_or_thin() {
    for (rows, cols) in [(1, 2), (2, 1), (1, 300), (300, 1), (2, 2), (3, 700), (9, 9)] {
        for flags in ["", "flatten", "colour=green", "flatten size=3"] {
            let image = RgbImage::from_fn(cols, rows, |x, y| {
                Rgb([0, if 2 * (x + y) < rows.max(cols) { 90 } else { 160 }, 40])
            });
            let cells = picture(image, flags).cells;
            assert!(cells.get(0, 0) || flags.contains("colour"), "{rows} x {cols} {flags}");
        }
    }
}
