//! Every reader against files as people really save them, and the set-up that the other tests share.

use std::io::{Cursor, Write};
use std::path::Path;

use image::{DynamicImage, GrayImage, ImageEncoder, ImageFormat, Luma, Rgba, RgbaImage};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::round_trip::{assert_saves_read_back, read_anything};
use crate::*;
use sim::error::Result;
use sim::grid::Stream;
use sim::model::{Edges, Model, Update};

pub const HOOK: &str = "##.# #... .##.";

/// Options from flags without their dashes, such as `colour=red invert`.
pub fn options(flags: &str) -> ReadOptions {
    let value = |name: &str| flags.split(' ').find_map(|flag| flag.strip_prefix(name)?.strip_prefix('='));
    ReadOptions {
        format: value("format").map(|text| text.parse().unwrap()),
        threshold: value("threshold").map(|text| text.parse().unwrap()),
        size: value("size").map(|text| text.parse().unwrap()),
        colour: value("colour").map(|text| text.parse().unwrap()),
        crop: value("crop").map(|text| text.parse().unwrap()),
        alive: value("alive").map(|text| text.parse().unwrap()),
        one_based: flags.contains("one-based"),
        invert: flags.contains("invert"),
        flatten: flags.contains("flatten"),
        ..ReadOptions::default()
    }
}

fn try_read(bytes: impl AsRef<[u8]>, flags: &str) -> Result<Pattern> {
    read_bytes("file", bytes.as_ref(), &options(flags))
}

pub fn read_with(bytes: impl AsRef<[u8]>, flags: &str) -> Pattern {
    try_read(&bytes, flags).unwrap_or_else(|error| panic!("{error}\n{}", bytes.as_ref().escape_ascii()))
}

pub fn read(bytes: impl AsRef<[u8]>) -> Pattern {
    read_with(bytes, "")
}

#[track_caller]
pub fn assert_refused(bytes: impl AsRef<[u8]>, cause: &str) {
    let text = String::from_utf8_lossy(bytes.as_ref());
    let refusal = try_read(&bytes, "").expect_err(&text).to_string();
    assert!(refusal.contains(cause), "{text}: {refusal}");
}

pub fn says(pattern: &Pattern, words: &str) -> bool {
    pattern.origin.notes.iter().any(|note| note.message.contains(words))
}

pub fn npy(descr: &str, by_columns: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{descr}', 'fortran_order': {by_columns}, 'shape': ({shape}), }}\n");
    [&b"\x93NUMPY\x01\x00"[..], &[header.len() as u8, 0], header.as_bytes(), data].concat()
}

fn samples() -> Vec<(String, Vec<u8>, serde_json::Value)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/inputs");
    let expected: serde_json::Map<_, _> =
        serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    expected
        .into_iter()
        .map(|(name, reading)| (name.clone(), std::fs::read(folder.join(name)).unwrap(), reading))
        .collect()
}

#[test]
fn every_sample_reads_as_expected() {
    use serde_json::json;
    for (name, bytes, expected) in samples() {
        if let Some(word) = expected["error"].as_str() {
            assert_refused(&bytes, word);
            continue;
        }
        let flags = expected["flags"].as_str().unwrap_or_default();
        let pattern = read_with(&bytes, &flags.replace("--", "").replace(' ', "="));
        let outside = pattern.inside.as_ref().map(|inside| inside.size().cells() - inside.population());
        assert_eq!(json!(outside), expected["outside"], "{name}");
        let (bounds, size) = (pattern.cells.bounds().unwrap(), pattern.cells.size());
        let live = Vec::from_iter(pattern.cells.trimmed().unwrap().live_cells());
        assert_eq!(json!(live), expected["live"], "{name}");
        let rule = expected["rule"].as_str().and_then(|rule| rule.split(':').next());
        assert_eq!(pattern.model.rule.map(|rule| rule.to_string()).as_deref(), rule, "{name}");
        let shape = (pattern.anchor == Anchor::Board).then_some([size.rows, size.cols]);
        assert_eq!(json!(shape), expected["shape"], "{name}");
        let corner = &expected["top_left"];
        assert!(corner.is_null() || *corner == json!([bounds.top, bounds.left]), "{name}");
    }
}

#[test]
fn text_reads_the_same_in_every_encoding_and_line_end() {
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    for (name, bytes, _) in samples() {
        let (Ok(original), Ok(text)) = (try_read(&bytes, ""), String::from_utf8(bytes)) else { continue };
        let text = text.replace(['\r', '\u{feff}'], "");
        for variant in [
            text.replace('\n', "\r").into_bytes(),
            text.replace('\n', "\r\r\n").into_bytes(),
            text.replace('\n', " \n").into_bytes(),
            text.trim_end().into(),
            format!("\u{feff}{text}\n\n").into_bytes(),
            format!("```\n{text}\n```\n").into_bytes(),
            utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
            utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
        ] {
            assert_eq!(read(&variant).cells, original.cells, "{name} as {}", variant.escape_ascii());
        }
    }
}

fn latin_1(text: &str) -> Vec<u8> {
    text.chars().map(|c| u8::try_from(c).unwrap()).collect()
}

#[test]
fn a_latin_1_title_or_comment_does_no_harm() {
    for title in ["Été 2019", "Año 3", "Größe der Matte, Süd", "Source à 70 °C; 5 µm"] {
        for text in [
            format!("{title}\n1,1,0,1\n1,0,0,0\n0,1,1,0"),
            format!("{title};;;\n1;1;0;1\n1;0;0;0\n0;1;1;0\nRelevé;;;"),
            format!("# {title}\n1 1 0 1\n1 0 0 0\n0 1 1 0"),
            format!("{title}\né,à,ç,ü\n1,1,0,1\n1,0,0,0\n0,1,1,0"),
            format!("# {title}\n0 0\n0 1\n0 3\n1 0\n2 1\n2 2"),
            format!("!{title}\nOO.O\nO...\n.OO."),
            format!("#N {title}\nx = 4, y = 3\n2obo$o$b2o!"),
            format!("P1\n# {title}\n4 3\n1101 1000 0110"),
        ] {
            assert_eq!(read(latin_1(&text)).cells.moved_to(0, 0), Grid::drawn(HOOK), "{text}");
        }
    }
    for text in ["Été à Dax\nOO.O\nO...\n.OO.", "Prés,,,\nX,X,,X\nX,,,\n,X,X,"] {
        assert_eq!(read(latin_1(text)).cells, Grid::drawn(HOOK), "{text}");
    }
}

#[test]
fn cells_that_are_not_utf_8_are_refused_as_such() {
    for text in [
        "××·×\n×···\n·××·",
        "OO·O\nO···\n·OO·",
        "×,×,·,×\n×,·,·,·\n·,×,×,·",
        "1\u{a0}1\u{a0}0\n1\u{a0}0\u{a0}0",
        "1,\u{a0}1,\u{a0}0\n1,\u{a0}0,\u{a0}0",
        "1\0,\u{0}0\0\n\0",
    ] {
        assert_refused(latin_1(text), "UTF-8");
    }
}

#[test]
fn matrices_from_many_programs() {
    for text in [
        "1;1;0;1\n1;0;0;0\n0;1;1;0",
        "sep=;\n1,00;1,00;0,00;1,00\n1,00;0,00;0,00;0,00\n0,00;1,00;1,00;0,00",
        "1\t1\t\t1\n1\t\t\t\n\t1\t1\t",
        "1, 1, 0, 1,\n1, 0, 0, 0,\n0, 1, 1, 0,",
        "\"1\",\"1\",\"0\",\"1\"\n\"1\",\"0\",\"0\",\"0\"\n\"0\",\"1\",\"1\",\"0\"",
        "\"\",\"V1\",\"V2\",\"V3\",\"V4\"\n\"1\",1,1,0,1\n\"2\",1,0,0,0\n\"3\",0,1,1,0",
        "\"V1\" \"V2\" \"V3\" \"V4\"\n\"1\" 1 1 0 1\n\"2\" 1 0 0 0\n\"3\" 0 1 1 0",
        "     [,1] [,2] [,3]\n[1,]    1    1    0\n[2,]    1    0    0\n[3,]    0    1    1\n     [,4]\n[1,]    1\n[2,]    0\n[3,]    0",
        "   0  1  2  3\n0  1  1  0  1\n1  1  0  0  0\n2  0  1  1  0",
        "plot,A,B,C,D\nnorth,1,1,0,1\nmiddle,1,0,0,0\nsouth,0,1,1,0",
        "A,B,C,D\n1,1,0,1\n1,0,0,0\n0,1,1,0",
        "row,c0,c1,c2,c3\n0,1,1,0,1\n1,1,0,0,0\n2,0,1,1,0",
        "Spring 1, west side,,\n,,,\n1,1,0,1\n1,0,0,0\n0,1,1,0\n,,,\nSource: field book,,,",
        ",Survey,,\n1,1,0,1\n1,0,0,0\n0,1,1,0",
        "Iteration 3\n1 1 0 1\n1 0 0 0\n0 1 1 0",
        "# 3 rows, 4 columns\n1 1 0 1\n1 0 0 0\n0 1 1 0",
        "A1 A2 A3 A4\n1 1 0 1\n1 0 0 0\n0 1 1 0",
        "x=4, y=3\n1 1 0 1\n1 0 0 0\n0 1 1 0",
        "Final matrix after 3 iterations: [[1 1 0 1]\n [1 0 0 0]\n [0 1 1 0]]\nLive cells: 6",
        "tensor([[1., 1., 0., 1.],\n [1., 0., 0., 0.],\n [0., 1., 1., 0.]])",
        "x =\n\n  Columns 1 through 3\n\n 1 1 0\n 1 0 0\n 0 1 1\n\n  Column 4\n\n 1\n 0\n 0\n",
        "3x4\n1101\n1000\n0110",
        "array([[1, 1, 0, 1],\n       [1, 0, 0, 0],\n       [0, 1, 1, 0]], dtype=uint8)",
        "[[1, 1, 0, 1], [1, 0, 0, 0], [0, 1, 1, 0]]",
        "Final board:\n[[ True  True False\n   True]\n [ True False False\n  False]\n [False  True  True\n  False]]",
        "A = [1 1 0 1; 1 0 0 0\n0 1 1 0];",
    ] {
        let pattern = read(text);
        assert_eq!((pattern.anchor, pattern.cells), (Anchor::Board, Grid::drawn(HOOK)), "{text}");
    }
}

#[test]
fn lists_of_cells_from_many_programs() {
    let expected = Grid::drawn("#.# .#.").moved_to(1, 2);
    for text in [
        "1,2\n1,4\n2,3",
        "1.0e+00 2.0e+00\n1.0e+00 4.0e+00\n2.0e+00 3.0e+00",
        "(1, 2)\n(1, 4)\n(2, 3)",
        "{(np.int64(1), np.int64(2)), (np.int64(1), np.int64(4)), (np.int64(2), np.int64(3))}",
        "[[1 2]\n [1 4]\n [2 3]]",
        "3\n1 2\n1 4\n2 3",
        ",0,1\n0,1,2\n1,1,4\n2,2,3",
        "\"\",\"row\",\"col\"\n\"1\",1,2\n\"2\",1,4\n\"3\",2,3",
        "# x y\n2 1\n4 1\n3 2",
        ",row,col\n0,1,2\n1,1,4\n2,2,3",
        "Iteration 3\n1 2\n1 4\n2 3",
        "# x y coordinates of the live cells\n2 1\n4 1\n3 2",
        "(x, y)\n(2, 1)\n(4, 1)\n(3, 2)",
        "pos_x,pos_y\n2,1\n4,1\n3,2",
        "Column;Row\n2;1\n4;1\n3;2",
        "id,x,y,remarks\np1,2,1,green mat\np2,4,1,\np3,3,2,\"thin, pale\"",
    ] {
        let pattern = read(text);
        assert_eq!((pattern.anchor, &pattern.cells), (Anchor::Coordinates, &expected), "{text}");
    }
    assert_eq!(read_with("2 3\n2 5\n3 4", "one-based").cells, expected);
    assert!(try_read("2 3\n0 5", "one-based").unwrap_err().to_string().contains("line 2"));
}

#[test]
fn life_patterns_in_loose_forms() {
    for text in [
        &b"#C caf\xe9\nRULE = B3 / S23, Y = 3, X = 4, colour = red\n2o b o $ o $ b 2\no!"[..],
        b"#r 23/3\nx = 0, y = 0\n2A.A$x$.2y!",
        b"x = 1, y = 1, rule = Life\n2obo$\n#C halfway\no$b2o!",
        b"The hook\nXX-X\nX---\n-XX-",
        b"##.#\n#\n.##",
        b"O O . O\nO . . .\n. O O .",
        b"#Life 1.05\n#P 0 0\n##.#\n*\n.**",
        b"#P\n**.*\n\n*\n.**",
    ] {
        assert_eq!(read(text).cells.moved_to(0, 0), Grid::drawn(HOOK), "{}", String::from_utf8_lossy(text));
    }
}

#[test]
fn damage_is_refused_with_its_place_and_cause() {
    for (text, cause) in [
        ("1,x,0,1\n1,0,0,0\n0,1,1,0", "line 1: \"x\" in column 2"),
        ("x,1,0,1\n1,0,0,0\n0,1,1,0", "line 1: \"x\" in column 1"),
        ("#DIV/0!,1,0\n1,0,0\n0,1,1", "line 1: \"#DIV/0!\""),
        ("?,?,?\n1,0,0\n0,1,1", "line 1: \"?\""),
        ("1,0,0\n0,1,1\n1,0", "line 3"),
        ("0110\n0120\n0000", "line 2: \"2\""),
        ("[[0 1 ... 1 0]\n [0 1 ... 1 0]]", "left out"),
        ("[[0 1 1]\n ...\n [0 1 0]]", "left out"),
        ("[[0 1 1]\n [0 1 0]", "cut short"),
        ("[[[0 1 1]\n [0 1 0]]]", "three dimensions"),
        ("[[0 1 1]\n [0 1 0]]\nNext:\n[[0 1 1]\n [0 1 0]]", "line 4: a second array"),
        ("0,1,1\n0,1,0\n0,0,0\n\n0,1,1\n0,1,1\n0,0,0", "2 boards"),
        ("   0  1  ...  19\n0  1  0  ...  1\n1  1  0  ...  1", "left out"),
        ("x,y\nabout 3,4\n1,2", "line 2: \"about 3\""),
        (",x,,1\n1,,,1\n1,1,,", "line 1: \"x\""),
        ("3 4\n-1 2", "line 2: \"-1\""),
        ("3 4\n1.5 2", "line 2: \"1.5\""),
        ("3 4\n2000000 2", "past the limit"),
        ("x = 3, y = 1\n2oB!", "line 2: 'B'"),
        ("x = 3, y = 1\n2o3!", "has no b, o or $"),
        ("x = 3, y = 1\n2o3", "cut short"),
        ("x = 3, y = 1\n", "no cells"),
        ("x = 1, y = 1\no999999$999999bo!", "past the limit"),
        ("x = 1, y = 1, rule = B3/S23:K5*,5\no!", "B3/S23:K5*,5"),
        ("x = 1, y = 1, rule = B3/S23:T5+1,5\no!", "B3/S23:T5+1,5"),
        (".O.\n.O?\n.O.", "line 2: '?' in column 3"),
        ("#Life 1.06\n1 2\n3", "line 3"),
        ("# biomat 2: size=5x5\n1 2", "newer biomat"),
        ("<!DOCTYPE html><html>", "HTML"),
        ("PK\x03\x04", "as CSV"),
        ("Dear colleague,\nplease find it attached.", "no cells"),
    ] {
        assert_refused(text, cause);
    }
}

#[test]
fn under_a_numbered_header_an_empty_row_is_dead() {
    assert_eq!(read("0,1,2,3\n1.0,,,1.0\n,,,\n,1.0,1.0,\n").cells, Grid::drawn("#..# .... .##."));
}

#[test]
fn only_comments_above_an_rle_body_name_its_rule() {
    let rule = |text: &str| read(text).model.rule.map(|rule| rule.to_string());
    assert_eq!(rule("#r23/36\nx = 3, y = 1\n3o!").as_deref(), Some("B36/S23"));
    assert_eq!(rule("#random soup\nx = 3, y = 1\n3o!\n#r 23/36"), None);
}

#[test]
fn npy_in_any_type_byte_order_and_layout() {
    let file = |descr, by_columns, data: &[u8]| npy(descr, by_columns, "2, 3", data);
    for bytes in [
        file(">f8", "False", [1.0, 1.0, -0.0, 0.0, 0.0, 1.0].map(f64::to_be_bytes).as_flattened()),
        file("<f4", "True", [1.0, 0.0, 1.0, 0.0, 0.0, 1.0].map(f32::to_le_bytes).as_flattened()),
        file(">i2", "False", [1, 1, 0, 0, 0, 1].map(i16::to_be_bytes).as_flattened()),
    ] {
        assert_eq!(read(bytes).cells, Grid::drawn("##. ..#"));
    }
    assert_refused(file("|i1", "False", &[0, 0, 0, 0, 2, 0]), "row 1, column 1 holds 2");
}

fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// The hook in dark grey on light grey, 16 pixels a cell.
fn photograph() -> GrayImage {
    let hook = Grid::drawn(HOOK);
    GrayImage::from_fn(64, 48, |x, y| {
        Luma([if hook.get(y as usize / 16, x as usize / 16) { 140 } else { 200 } + (x * y % 9) as u8])
    })
}

#[test]
fn photographs_are_thresholded_and_reduced() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Bmp, ImageFormat::WebP] {
        let bytes = encoded(photograph(), format);
        let pattern = read_with(&bytes, "size=4 alive=dark");
        let board = pattern.placed(Edges::Skip, Some(Size::new(4, 4)), None).unwrap();
        assert_eq!(board, Grid::drawn(HOOK), "{format:?}");
        assert!((pattern.origin.image.unwrap().threshold.unwrap() - 174.0 / 255.0).abs() < 0.02);
        assert_eq!(read_with(&bytes, "size=4 invert").cells, Grid::drawn("..#. .### #..#"));
        assert_eq!(read_with(&bytes, "size=4 threshold=0.5").cells.population(), 0);
        assert!(try_read(&bytes[..bytes.len() * 3 / 4], "alive=dark").is_err(), "{format:?} cut short");
    }
}

#[test]
fn transparency_is_white_and_exif_rotation_is_honoured() {
    let image = RgbaImage::from_fn(3, 1, |x, _| Rgba([0, 0, 0, if x == 1 { 255 } else { 0 }]));
    assert_refused(encoded(image.clone(), ImageFormat::Png), "--alive dark");
    let pattern = read_with(encoded(image, ImageFormat::Png), "alive=dark");
    assert!(pattern.cells == Grid::drawn(".#.") && pattern.origin.image.is_none());

    let mut bytes = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut bytes);
    let turn_clockwise = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    encoder.set_exif_metadata(turn_clockwise.to_vec()).unwrap();
    encoder.encode_image(&photograph()).unwrap();

    assert_eq!(read_with(&bytes, "size=4 alive=dark").cells, Grid::drawn(".## #.# #.. ..#"));
}

#[test]
fn small_files_that_unpack_past_the_limits_are_refused() {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&vec![b'b'; 1 << 20]).unwrap();
    assert_refused(gzip.finish().unwrap().repeat(65), "64 MiB");

    let mut png = Vec::new();
    drop(png::Encoder::new(&mut png, 20_000, 20_000).write_header().unwrap());
    assert_refused(png, "past the limit");
}

#[test]
fn flags_beat_the_file_which_beats_the_defaults() {
    let start = |text: &str, rule: &str, edges, size: Option<usize>, at| {
        let (pattern, size) = (read(text), size.map(|side| Size::new(side, side)));
        let model =
            pattern.model_with(Choices { rule: rule.parse().ok(), edges, size, ..Choices::default() })?;
        let board = pattern.placed(model.edges(), size, at)?;
        let Rect { top, left, .. } = board.bounds().unwrap();
        Result::Ok(format!("{} {} {} at {top},{left}", model.rule(), model.edges(), board.size()))
    };
    let high_life = "x = 3, y = 1, rule = B36/S23\n3o!";
    let cases: [(Result<String>, &str); 9] = [
        (start(high_life, "", None, None, None), "B36/S23 infinite 1 x 3 at 0,0"),
        (start(high_life, "B2/S", None, None, Some((-4, 5))), "B2/S infinite 1 x 3 at -4,5"),
        (start(high_life, "", None, Some(9), None), "B36/S23 torus 9 x 9 at 4,3"),
        (start(high_life, "", Some(Edges::Dead), None, None), "B36/S23 dead 20 x 20 at 10,9"),
        (start(high_life, "yellowstone", None, None, Some((1, 30))), "B3/S23V skip 20 x 34 at 1,30"),
        (start("1,0,0\n0,0,0", "", None, None, None), "B3/S23V skip 2 x 3 at 0,0"),
        (start("1,0,0\n0,0,0", "B2/S", None, Some(6), None), "B2/S torus 6 x 6 at 2,2"),
        (start("3 4\n25 6", "", None, None, None), "B3/S23V skip 27 x 20 at 3,4"),
        (start("3 4\n25 6", "classic", None, Some(26), None), "B3/S23 torus 26 x 26 at 3,4"),
    ];
    cases.into_iter().for_each(|(found, expected)| assert_eq!(found.unwrap(), expected));
    let too_small = start("3 4\n25 6", "", None, Some(25), None).unwrap_err().to_string();
    assert!(too_small.contains("23 x 3") && too_small.contains("25 x 25"), "{too_small}");
    let endless = start("x = 1, y = 1, rule = B0/S\no!", "", None, None, None).unwrap_err();
    assert!(endless.to_string().contains("--size"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whatever_is_saved_reads_back(
        rows in 1..7usize,
        cols in prop_oneof![1..5usize, 1..140usize],
        seed: u32,
        density in prop_oneof![Just(0.0), Just(1.0), 0.0..1.0],
        rule in prop::sample::select(vec!["B3/S23V", "B36/S23", "B2/SH"]),
        edges in prop::sample::select(vec![Edges::Skip, Edges::SkipLast, Edges::Torus, Edges::Dead, Edges::Infinite]),
        in_place: bool,
    ) {
        let board = Stream::new(seed).grid(Size::new(rows, cols), Some(density)).unwrap();
        let model = Model::new(rule.parse().unwrap(), Update::Synchronous, edges).unwrap();
        match edges {
            Edges::Infinite => assert_saves_read_back(&board.moved_to(-3, 70).trimmed().unwrap(), model),
            _ if in_place => assert_saves_read_back(&board, model.with_update(Update::InPlace).unwrap()),
            _ => assert_saves_read_back(&board, model.with_synchrony(density).unwrap()),
        }
    }

    #[test]
    fn no_damage_to_a_sample_causes_a_panic(
        sample in prop::sample::select(samples().into_iter().map(|(_, bytes, _)| bytes).collect::<Vec<_>>()),
        edits in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&b"019,;\t\n \"#!$[]()-.xo\xe9"[..])), 1..4),
    ) {
        let mut bytes = sample;
        edits.into_iter().for_each(|(place, byte)| bytes.insert(place.index(bytes.len() + 1), byte));
        read_anything(&bytes);
    }
}
