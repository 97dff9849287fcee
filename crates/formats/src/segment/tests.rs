//! Photographs made to order, whose true cells are known.

use image::{GrayAlphaImage, GrayImage, ImageBuffer, Luma, LumaA, Rgb, Rgba, RgbaImage};

use super::*;
use crate::raster::Samples;
use crate::tests::{options, read_with, says};
use sim::question::Reason;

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

fn try_picture(image: impl Into<image::DynamicImage>, flags: &str) -> Result<Pattern, Refusal> {
    of_raster(&Raster::new(Samples::Picture(image.into()))?, Format::Image, &options(flags))
}

fn picture(image: impl Into<image::DynamicImage>, flags: &str) -> Pattern {
    try_picture(image, flags).unwrap()
}

/// A raster of one row.
fn numbers(values: &[f64], flags: &str) -> Result<Pattern, Refusal> {
    of_raster(
        &Raster::of_numbers(Size::new(1, values.len()), values.to_vec())?,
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

#[track_caller]
fn doubt(read: Result<Pattern, Refusal>) -> Doubt {
    match read {
        Err(Refusal::Doubt(doubt)) => doubt,
        other => panic!("{other:?}"),
    }
}

#[test]
fn an_ordinary_photograph_is_read_once_a_side_is_named() {
    let shapes: [Field<bool>; 4] = [
        PATCHES,
        |_, x| x < 0.3,
        |y, x| (y - 0.5).hypot(x - 0.5) < 0.4,
        |y, x| (y - 0.3).hypot(x - 0.6) < 0.08,
    ];
    for (case, truth) in shapes.into_iter().enumerate() {
        for (flags, right) in
            [("alive=dark", 1.0), ("alive=low flatten", 1.0), ("alive=light", 0.0), ("invert", 0.0)]
        {
            assert_eq!(
                agreement(&picture(photograph(truth, DARK, EVEN), flags), truth),
                right,
                "{case} {flags}"
            );
        }
        for flags in ["", "flatten", "alive=1"] {
            assert_eq!(doubt(try_picture(photograph(truth, DARK, EVEN), flags)).reason, Reason::Unsaid);
        }
    }
}

#[test]
fn uneven_light_is_harmless_or_asked_about_and_flattened_whatever_the_size_of_the_patches() {
    let shapes: [Field<bool>; 4] =
        [PATCHES, |_, x| x < 0.5, |_, x| x > 0.4, |y, x| (y - 0.5).hypot(x - 0.5) < 0.35];
    for (case, (truth, light)) in
        shapes.into_iter().flat_map(|truth| HALVED.map(|light| (truth, light))).enumerate()
    {
        let image = photograph(truth, DARK, light);
        assert!(agreement(&picture(image.clone(), "alive=dark flatten"), truth) > 0.995, "{case}");
        match try_picture(image, "alive=dark") {
            Ok(plain) => assert!(agreement(&plain, truth) > 0.97, "{case}"),
            doubted => assert!(doubt(doubted).remedies[0].flatten, "{case}"),
        }
    }
}

#[test]
fn colour_ignores_the_light_and_is_offered_by_its_name() {
    for light in HALVED {
        let image = photograph(PATCHES, ORANGE, light);
        for flags in ["colour=orange", "colour=#6b3c0f"] {
            assert_eq!(agreement(&picture(image.clone(), flags), PATCHES), 1.0);
        }
        assert_eq!(agreement(&picture(image, "colour=orange invert"), PATCHES), 0.0);
    }
    for (mat, name) in [(ORANGE, "orange"), ([200.0, 122.0, 44.0], "orange"), ([150.0, 175.0, 50.0], "green")]
    {
        let image = photograph(PATCHES, mat, EVEN).into();
        assert_eq!(striking_colours(pixels::Pixels::new(&image, None))[0].to_string(), name);
    }
}

#[test]
fn one_kind_of_ground_is_asked_about_and_can_borrow_a_threshold() {
    for (light, flags) in
        [(EVEN, "alive=dark"), (HALVED[0], "alive=dark flatten"), (HALVED[3], "alive=dark flatten size=60")]
    {
        let threshold = segmentation(&picture(photograph(PATCHES, DARK, light), flags)).threshold.unwrap();
        for (truth, cover) in [((|_, _| false) as Field<bool>, 0), (|_, _| true, 1)] {
            let image = photograph(truth, DARK, light);
            assert_eq!(doubt(try_picture(image.clone(), flags)).reason, Reason::OneKind, "{flags} {cover}");
            let Pattern { cells, .. } = picture(image, &format!("{flags} threshold={threshold}"));
            assert_eq!(cells.population(), cover * cells.size().cells(), "{flags}");
        }
    }
    let bare = try_picture(photograph(|_, _| false, DARK, HALVED[0]), "alive=dark");
    assert_eq!(doubt(bare).reason, Reason::OneKind);
}

#[test]
fn a_picture_with_none_of_a_colour_is_bare_and_one_with_nothing_else_is_full() {
    let cover = |truth, mat| picture(photograph(truth, mat, HALVED[2]), "colour=orange").cells.population();
    assert_eq!([cover(PATCHES, DARK), cover(PATCHES, [60.0, 140.0, 50.0])], [0, 0]);
    assert_eq!(cover(|_, _| true, ORANGE), SIZE.cells());
}

#[test]
fn a_third_kind_of_ground_is_asked_about_with_both_thresholds() {
    for (shade, rows) in [(255, 40..44), (255, 30..45), (0, 20..24), (0, 10..50)] {
        let mut image = photograph(PATCHES, DARK, EVEN);
        image
            .enumerate_pixels_mut()
            .filter(|(_, y, _)| rows.contains(y))
            .for_each(|(.., pixel)| pixel.0 = [shade; 3]);
        let Doubt { cause, remedies, .. } = doubt(try_picture(image, "alive=dark"));
        let parts_the_ground = |remedy: &ReadOptions| (0.35..0.47).contains(&remedy.threshold.unwrap());
        assert!(cause.contains("three groups") && remedies.iter().any(parts_the_ground), "{shade} {rows:?}");
    }
}

#[test]
fn blurred_edges_are_no_third_kind() {
    for blur in [1.0, 2.0, 3.0] {
        let image = image::imageops::blur(&photograph(PATCHES, DARK, EVEN), blur);
        assert!(agreement(&picture(image, "alive=dark"), PATCHES) > 0.95, "{blur}");
    }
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
    let pattern = picture(image.clone(), "alive=dark");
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
    let paper = GrayImage::from_fn(30, 30, |x, y| Luma([level(x, y)]));
    let remedies = doubt(try_picture(paper.clone(), "alive=dark")).remedies;
    let counted =
        |remedy: &ReadOptions| picture(paper.clone(), &format!("threshold={}", remedy.threshold.unwrap()));
    assert_eq!(Vec::from_iter(remedies.iter().map(|remedy| counted(remedy).cells.population())), [93, 3]);
}

#[test]
fn a_printed_threshold_gives_the_same_board() {
    let mut hot = faint();
    hot[(33, 4)] = Luma([u16::MAX]);
    let images: [image::DynamicImage; 3] =
        [faint().into(), hot.into(), photograph(PATCHES, [140.0, 70.0, 15.0], EVEN).into()];
    for image in images {
        for flags in [
            "alive=dark",
            "alive=dark flatten",
            "colour=orange",
            "size=50 invert",
            "invert crop=5,7,60,70 flatten size=33",
        ] {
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
        assert_eq!(doubt(try_picture(framed.clone(), "alive=dark")).remedies[0].crop, Some(crop));
        let cropped = picture(framed, &format!("alive=dark crop={crop}"));
        assert_eq!(agreement(&cropped, PATCHES), 1.0);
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
    let pattern = picture(cut_out(0), "alive=dark flatten");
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
        ([7.0, GAP, 7.0], "alive=7", "#.#", None),
        ([3.0, GAP, 4.0], "alive=nonzero", "#.#", None),
        ([3.0, GAP, 4.0], "alive=3,4", "#.#", Some("#.#")),
        ([3.0, GAP, -4.0], "alive=-4", "..#", Some("#.#")),
        ([1.0, GAP, 0.0], "crop=0,0,1,2", "#.", Some("#.")),
        ([0.2, -9999.0, 0.8], "alive=low", "#..", Some("#.#")),
    ] {
        let pattern = numbers(&values, flags).unwrap();
        assert!(says(&pattern, "without data"));
        assert_eq!(pattern.cells, Grid::drawn(cells), "{values:?}");
        assert_eq!(pattern.inside, inside.map(Grid::drawn), "{values:?}");
    }
    assert!(matches!(numbers(&[GAP; 3], ""), Err(Refusal::Fault(cause)) if cause.contains("no study area")));

    for (ink, flags) in [(0, "alive=dark"), (90, "alive=dark"), (255, "invert")] {
        let drawing = GrayAlphaImage::from_fn(4, 1, |x, _| LumaA([ink, [255, 0, 240, 0][x as usize]]));
        let pattern = picture(drawing, flags);
        assert_eq!((pattern.cells, pattern.inside), (Grid::drawn("#.#."), None), "{ink}");
    }
}

#[test]
fn arrays_masks_and_classes_are_told_from_shades() {
    for (levels, flags, cells, note) in [
        ([0, 1, 1, 0], "", ".##.", "hold 1 are alive"),
        ([0, 1, 1, 0], "alive=dark", ".##.", "hold 1 are alive"),
        ([0, 1, 1, 0], "alive=low", "#..#", "hold 0 are alive"),
        ([0, 0, 1, 0], "crop=0,0,1,2", "..", "hold 1 are alive"),
        ([0, 0, 0, 0], "", "....", "hold 1 are alive"),
        ([0, 0, 0, 0], "alive=dark size=2", "##", "reduced"),
        ([1, 1, 0, 0], "size=2", "#.", "reduced"),
        ([0, 255, 255, 0], "invert flatten", ".##.", "--flatten had no effect"),
        ([0, 1, 2, 3], "alive=1,3 colour=red", ".#.#", "--colour had no effect"),
        ([0, 1, 2, 3], "threshold=0.005", "##..", "darker than"),
        ([20, 200, 210, 30], "alive=dark", "#..#", "darker than"),
    ] {
        let pattern = picture(greys(&levels), flags);
        assert_eq!(pattern.cells, Grid::drawn(cells), "{levels:?} {flags}");
        assert!(says(&pattern, note), "{levels:?} {flags}: {pattern:?}");
    }
    for levels in [&[2, 0, 1][..], &[255, 0, 1], &[0, 255], &[255]] {
        assert_eq!(doubt(try_picture(greys(levels), "")).reason, Reason::Unsaid);
    }
    assert!(doubt(numbers(&[11.0, 42.0, 90.0], "")).cause.contains("(11, 42 and 90)"));
    let numbered: Vec<u8> = (1..=200).flat_map(|patch| [patch, patch, 0]).collect();
    assert_eq!(picture(greys(&numbered), "alive=nonzero").cells.population(), 400);
    assert_eq!(doubt(try_picture(greys(&[20, 200]), "threshold=51")).remedies[0].threshold, Some(0.2));
}

#[test]
fn a_threshold_on_numbers_is_in_their_units_and_needs_a_side() {
    for (values, flags, cells) in [
        ([-0.2, 0.29, 0.3], "threshold=0.3 alive=high", "..#"),
        ([0.1, 0.29, 0.9], "threshold=0.3 invert", "..#"),
        ([0.1, f64::from(0.7f32), 0.9], "threshold=0.7 alive=high", ".##"),
        ([-8.5, 400.0, -3.0], "threshold=-3 alive=low", "#.."),
        ([2999.0, 3000.0, 8000.0], "threshold=3000 alive=light", ".##"),
        ([0.0, 1.0, 0.0], "threshold=0.5 alive=high", ".#."),
        ([0.0, 0.0, 0.0], "threshold=0.5 alive=high", "..."),
        ([0.0, 255.0, 0.0], "alive=dark", "#.#"),
        ([3.0, 4.0, 4.0], "alive=high", ".##"),
    ] {
        assert_eq!(numbers(&values, flags).unwrap().cells, Grid::drawn(cells), "{values:?} {flags}");
    }
    assert!(doubt(numbers(&[0.1, 0.2, 0.9], "threshold=0.3")).cause.contains("which side"));
    let whole = doubt(numbers(&[10.0, 2999.0, 8000.0], "threshold=0.3 alive=high"));
    assert_eq!(whole.remedies[0].threshold, Some(3000.0));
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
    let pattern = of_raster(
        &raster,
        Format::Image,
        &ReadOptions { preview_side: 2, ..options("threshold=0.3 crop=0,20,10,20") },
    );
    assert_eq!(segmentation(&pattern.unwrap()).preview.as_raw(), &[200, 100, 0, 0, 50, 250]);
}

#[test]
fn no_shape_of_image_is_too_small_or_thin() {
    for (rows, cols) in [(1, 2), (2, 1), (1, 300), (300, 1), (2, 2), (3, 700), (9, 9)] {
        for flags in ["", "flatten", "colour=green", "flatten size=3"] {
            let image = RgbImage::from_fn(cols, rows, |x, y| {
                Rgb([0, if 2 * (x + y) < rows.max(cols) { 90 } else { 160 }, 40])
            });
            let cells = picture(image, &format!("threshold=0.35 {flags}")).cells;
            assert!(cells.get(0, 0) || flags.contains("colour"), "{rows} x {cols} {flags}");
        }
    }
}
