//! Rasters that can be written by hand. tests/external/test_rasters.py has those that other programs write.

use crate::tests::{assert_refused, npy, read};
use crate::{Stamp, Writer, map, write_png};
use sim::grid::{Grid, Size, Stream};
use sim::model::Model;

#[test]
fn a_png_with_an_outside_loads_back_as_that_board() {
    for (seed, cols) in [3, 4, 63, 64, 65, 131].into_iter().enumerate() {
        let mut stream = Stream::new(seed as u32);
        let inside = stream.grid(Size::new(9, cols), Some(0.7)).unwrap();
        let mut soup = stream.grid(inside.size(), None).unwrap();
        soup.combine(&inside, |live, inside| live & inside);
        for board in [soup, inside.try_clone().unwrap(), Grid::new(inside.size()).unwrap()] {
            let mut bytes = Vec::new();
            write_png(&board, Some(&inside), &Stamp::of(&board, Model::YELLOWSTONE, None), &mut bytes)
                .unwrap();
            let pattern = read(&bytes);
            assert_eq!((&pattern.cells, pattern.inside.as_ref()), (&board, Some(&inside)));
            assert!(pattern.origin.stamped);
            for (index, value) in map::read(&bytes).unwrap().values.into_iter().enumerate() {
                let (row, col) = (index / cols, index % cols);
                assert_eq!((value == 1.0, value.is_nan()), (board.get(row, col), !inside.get(row, col)));
            }
        }
    }
}

#[test]
fn a_saved_board_in_any_format_is_a_map_of_its_live_cells() {
    for writer in [Writer::Csv, Writer::Npy, Writer::Rle, Writer::Cells, Writer::Coordinates, Writer::Png] {
        let mut bytes = Vec::new();
        let board = Grid::drawn("... .#. #..");
        writer.write(&board, Stamp::of(&board, Model::YELLOWSTONE, None), &mut bytes).unwrap();
        let map = map::read(&bytes).unwrap();
        assert_eq!(map.values, [0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 0.0], "{writer:?}");
        assert_eq!(map.white, None, "{writer:?}");
    }
}

#[test]
fn a_picture_is_a_map_of_its_own_levels() {
    for (bytes, values, white) in [
        (&b"P2 3 1 255 0 77 255"[..], [0.0, 77.0, 255.0], 255.0),
        (b"P5 3 1 65535\n\0\0\x01\x02\xff\xff", [0.0, 258.0, 65535.0], 65535.0),
        (b"P5 3 1 255\n\0\x01\0", [0.0, 1.0, 0.0], 1.0),
        (b"P3 3 1 255 9 9 9 0 100 0 255 255 255", [9.0, 71.52, 255.0], 255.0),
        (b"P1 # a comment\n3 1 101", [0.0, 255.0, 0.0], 255.0),
        (b"P2 3 1 255\n# a comment\n0 77# and another\n255\n# the end", [0.0, 77.0, 255.0], 255.0),
        (b"P4 3 1\n\xa0", [0.0, 255.0, 0.0], 255.0),
        (b"P5\r\n3 1\r\n255\r\n\x07\x08\x09", [7.0, 8.0, 9.0], 255.0),
        (b"P5 3 1 255\r\n\x08\x09", [10.0, 8.0, 9.0], 255.0),
        (b"P2 3 1 1 0 1 0", [0.0, 1.0, 0.0], 1.0),
        (b"P2 3 1 4 0 1 4", [0.0, 1.0, 4.0], 4.0),
        (b"P2 3 1 10 0 1 1", [0.0, 1.0, 1.0], 10.0),
        (b"P5 3 1 100\n\0\x14\x64", [0.0, 20.0, 100.0], 100.0),
        (b"P2 3 1 1000 0 200 1000", [0.0, 200.0, 1000.0], 1000.0),
    ] {
        let map = map::read(bytes).unwrap();
        assert_eq!((&map.values[..], map.white), (&values[..], Some(white)));
    }
}

#[test]
fn an_array_is_a_map_bit_for_bit_and_any_byte_of_a_bool_is_true() {
    let values = [0.1 + 0.2, f64::NAN, -0.0, 5e-324];
    let map = map::read(&npy("<f8", "False", "2, 2", values.map(f64::to_le_bytes).as_flattened())).unwrap();
    assert!(map.values.into_iter().map(f64::to_bits).eq(values.map(f64::to_bits)));
    assert_eq!(read(npy("|b1", "False", "2, 2", &[255, 0, 2, 1])).cells, Grid::drawn("#. ##"));
}

#[test]
fn ascii_grids_in_loose_forms() {
    for text in [
        "NCOLS 3\r\nNROWS 2\r\nXLLCENTER 0,5\r\nYLLCENTER 0,5\r\nCELLSIZE 1\r\nNODATA_VALUE -1\r\n 1 0 -1,0\r\n 0 1 1\r\n",
        "nrows\t2\nncols\t3\nNODATA_value -3.4028234663852886e+38\n1.0 0.0 -3.402823e+38 0 1 1",
        "Plot 4\nncols,3,\nnrows,2,\n1,0,-9999\n0,1,1",
        "north: 2\nsouth: 0\neast: 3\nwest: 0\nrows: 2\ncols: 3\nnull: x\nmultiplier: 0.5\n2 0 x\n0 2 2",
    ] {
        let pattern = read(text);
        assert_eq!(pattern.cells, Grid::drawn("#.. .##"), "{text}");
        assert_eq!(pattern.inside, Some(Grid::drawn("##. ###")), "{text}");
    }
}

#[test]
fn rasters_that_disagree_with_their_headers_are_refused() {
    for (text, cause) in [
        ("ncols 2\nnrows 1\n1 0 1", "correct the header"),
        ("ncols 2.5\nnrows 1\n1 0 1", "line 1: ncols"),
        ("ncols 2\nnrows 1\n1 l", "line 3: \"l\""),
        ("P1\n4 2\n1 0 1 1\n0 1 1 0\n0 0 0 0", "more than"),
        ("P1\n4 3\n1 0 1 1\n0 1 1 0", "truncated"),
        ("P2\n2 1\n15\n3 16", "above 15"),
    ] {
        assert!(map::read(text.as_bytes()).unwrap_err().contains(cause), "{text}");
    }
    assert_refused(b"P4\n45 33\nUmj\xb5Ukk\xad", "truncated");
}
