//! Tables and pictures as students save them, and maps as spreadsheets do.

use crate::tests::{HOOK, assert_refused, read, read_with, says};
use crate::{Anchor, map};
use sim::grid::{Grid, Size};

#[test]
fn a_size_in_any_form_is_skipped_above_cells_in_any_form() {
    let sizes = [
        "3 4",
        "4 3",
        "3,4",
        "3 x 4",
        "4x3",
        "3\n4",
        "4\n3",
        "3 4 100",
        "3 4\n100",
        "3\n4\n100",
        "100\n3 4",
        "3 4\n",
        "Glider\n3 4",
    ];
    let bodies = [
        "1 1 0 1\n1 0 0 0\n0 1 1 0",
        "1,1,0,1\n1,0,0,0\n0,1,1,0",
        "1101\n1000\n0110",
        "**.*\n*...\n.**.",
        "@@-@\n@---\n-@@-",
        "* * . *\n* . . .\n. * * .",
    ];
    for text in sizes.iter().flat_map(|size| bodies.map(|body| format!("{size}\n{body}\n"))) {
        let pattern = read(&text);
        assert!(pattern.cells == Grid::drawn(HOOK) && says(&pattern, "skipped line"), "{text}\n{pattern:?}");
    }
    let packed = read(format!("11\n10\n{}", "10000000001\n".repeat(10)));
    assert_eq!((packed.cells.size(), packed.cells.population()), (Size::new(10, 11), 20));
    assert_eq!(read("3,4,,\n,,,\n,1,,\n,,,").cells, Grid::drawn(".... .#.. ...."));
}

#[test]
fn a_size_above_a_list_makes_it_a_board() {
    let board = Grid::drawn("..... ..#.# ...#. .....");
    for size in
        ["4 5", "4 x 5", "5 x 4", "4x5", "4\n5", "4 5\n3", "4 5 3", "4 5\n100", "4 5\n100\n3", "4\n5\n3"]
    {
        for pairs in ["1 2\n1 4\n2 3", "1,2\n1,4\n2,3"] {
            let pattern = read(format!("{size}\n{pairs}"));
            assert_eq!((pattern.anchor, &pattern.cells), (Anchor::Board, &board), "{size}\n{pairs}");
        }
    }
    assert_eq!(read("9\n3\n1 2\n1 4\n2 3").cells.size(), Size::new(9, 9));
    assert_eq!(read("9\n1 2\n1 4\n2 3").cells.size(), Size::new(9, 9));
    for cells in ["[[1, 2], [1, 4], [2, 3]]", r#"[{"x": 2, "y": 1}, {"x": 4, "y": 1}, {"x": 3, "y": 2}]"#] {
        let pattern = read(format!(r#"{{"width": 9, "height": 7, "cells": {cells}}}"#));
        assert_eq!(pattern.cells, board.reframed(Size::new(7, 9).at(0, 0)).unwrap(), "{cells}");
    }
    assert_eq!(read("4 5\n0 1\n1 1").cells.size(), Size::new(4, 5));
}

#[test]
fn a_first_pair_is_a_cell_where_anything_says_so() {
    assert_eq!(read_with("4 5\n1 2\n2 3", "format=coords").cells.population(), 3);
    for text in ["4 5\n1 2\n4 3", "row,col\n4,5\n1,2\n2,3", "3\n4 5\n1 2\n2 3", "[(4, 5), (1, 2), (2, 3)]"] {
        let pattern = read(text);
        assert_eq!((pattern.anchor, pattern.cells.population()), (Anchor::Coordinates, 3), "{text}");
    }
    assert!(says(&read("4 5\n1 2\n2 3"), "--format coords"));
}

#[test]
fn boards_in_other_marks_and_printed_forms() {
    for text in [
        "&&.&\n&...\n.&&.",
        "++ +\n+   \n ++ ",
        "00_0\n0___\n_00_",
        "11.1\n1...\n.11.",
        "XX0X\nX000\n0XX0",
        "aa.a\na...\n.aa.",
        "■■□■\n■□□□\n□■■□",
        "My board\n@ @ . @\n@ . . .\n. @ @ .",
        "x,X,,x\nx,,,\n,x,x,",
        "#;#;;#\n#;;;\n;#;#;",
        "X\tX\t\tX\nX\t\t\t\n\tX\tX\t",
        "X,X,0,X\nX,0,0,0\n0,X,X,0",
        "*,*,.,*\n*,.,.,.\n.,*,*,.",
        "Plot 4,,,,\n,A,B,C,D\n1,X,X,,X\n2,X,,,\n3,,X,X,",
        "[['X', 'X', '.', 'X'], ['X', '.', '.', '.'], ['.', 'X', 'X', '.']]",
        "Row 0: [1 1 0 1]\nRow 1: [1 0 0 0]\nRow 2: [0 1 1 0]",
        "1101$\n1000$\n0110!",
        "x = 4, y = 3\n1101$1000$0110$",
        "255,255,0,255\n255,0,0,0\n0,255,255,0",
        "P1\n 0 1 2 3\nA 1 1 0 1\nB 1 0 0 0\nC 0 1 1 0",
        "P1\n1 1 0 1\n1 0 0 0\n0 1 1 0",
        "[1 1 0\n 1]\n[1 0 0\n 0]\n[0 1 1\n 0]",
        "array([1, 1, 0, 1])\narray([1, 0, 0, 0])\narray([0, 1, 1, 0])",
        "[array([1, 1, 0, 1], dtype=uint8), array([1, 0, 0,\n 0], dtype=uint8), array([0, 1, 1, 0],\n dtype=uint8)]",
        "[[np.True_, np.True_, np.False_, np.True_], [np.uint8(1), np.int32(0), np.float32(0.0), 0], [0, 1, 1, 0]]",
        "{\"width\": 4, \"height\": 3, \"grid\": [[1, 1, 0, 1], [1, 0, 0, 0], [0, 1, 1, 0]]}",
    ] {
        assert_eq!(read(text).cells, Grid::drawn(HOOK), "{text}");
    }
}

#[test]
fn labels_are_not_marks_and_narrow_matrices_are_not_lists() {
    for (text, board) in [
        ("A,0,0\nB,0,0\nC,0,0", ".. .. .."),
        ("3 1\n0\n1\n1", ". # #"),
        ("A,B\n0,0\n1,0\n1,0", ".. #. #."),
        ("3x2\nA,B\n0,1\n1,1\n1,1", ".# ## ##"),
        ("Iteration 3\n0;1;2;3\n;;;\n;;;", ".... ...."),
    ] {
        assert_eq!(read(text).cells, Grid::drawn(board), "{text}");
    }
}

#[test]
fn a_row_for_each_cell_in_any_order() {
    let hook = Grid::drawn(HOOK);
    let melted = |header: &str, row_of: fn(usize, usize, u8) -> String| {
        let lines = Size::new(4, 3).places().map(|(col, row)| row_of(row, col, hook.get(row, col).into()));
        format!("{header}{}\n", Vec::from_iter(lines).join("\n"))
    };
    for text in [
        melted("x,y,value\n", |row, col, bit| format!("{col},{row},{bit}")),
        melted("row col alive\n", |row, col, bit| format!("{row} {col} {}", bit == 1)),
        melted("mat;X;Y\n", |row, col, bit| format!("{bit};{col};{row}")),
        melted("\"\",\"Var1\",\"Var2\",\"value\"\n", |row, col, bit| {
            format!("\"9\",{},{},{bit}", row + 1, col + 1)
        }),
        melted("", |row, col, bit| format!("{row},{col},{bit}")),
        melted("", |row, col, bit| format!("{{\"x\": {col}, \"y\": {row}, \"alive\": {}}}", bit == 1)),
    ] {
        let pattern = read(&text);
        assert_eq!((pattern.anchor, &pattern.cells), (Anchor::Board, &hook), "{text}");
    }
}

#[test]
fn lists_of_objects_and_of_states() {
    for text in [
        "[{\"y\": 1, \"x\": 2}, {\"x\": 4, \"y\": 1}, {\"x\": 3, \"y\": 2}]",
        "{\"name\": \"hook\", \"cells\": [\n {\n  \"row\": 1,\n  \"col\": 2\n },\n {\"row\": 1, \"col\": 4},\n {\"row\": 2, \"col\": 3}\n]}",
        "[{'x': 2, 'y': 1}, {'x': 4, 'y': 1}, {'x': 3, 'y': 2}]",
        "x,y,alive\n2,1,1\n9,9,0\n4,1,1\n3,2,1",
    ] {
        assert_eq!(read(text).cells, Grid::drawn("#.# .#.").moved_to(1, 2), "{text}");
    }
}

#[test]
fn cells_without_data_are_outside_unless_all_others_are_alive() {
    for text in [
        "NA,NA,NA\n1,0,NA\n0,1,1",
        "#N/A;#N/A;#N/A\n1;0;#N/A\n0;1;1",
        "[[nan nan nan]\n [ 1.  0. nan]\n [ 0.  1.  1.]]",
    ] {
        let pattern = read(text);
        assert!(says(&pattern, "leaves out 4 cells"), "{text}");
        assert_eq!(pattern.cells, Grid::drawn("... #.. .##"));
        assert_eq!(pattern.inside, Some(Grid::drawn("... ##. ###")));
    }
    let presence = read("NA,1,NA\n1,NA,NA");
    assert_eq!((presence.cells, presence.inside), (Grid::drawn(".#. #.."), None));
}

#[test]
fn classes_in_a_table_need_alive() {
    assert_eq!(read_with("2,5,1,2\n5,3,3,0\n1,2,2,4", "alive=2,5").cells, Grid::drawn(HOOK));
}

#[test]
fn doubtful_boards_are_refused() {
    for (text, cause) in [
        ("2,5,1,2\n5,3,3,0\n1,2,2,4", "--alive"),
        ("1,0,255\n1,0,0\n0,1,1", "line 1: \"255\""),
        ("inf,1,0\n1,0,0\n0,1,1", "line 1: \"inf\""),
        ("NaN,NaN,NaN\nNaN,NaN,NaN", "none of its cells"),
        ("4 4\n1 1 0 1\n1 0 0 0\n0 1 1 0", "size as 4 x 4, but the cells below are 3 x 4"),
        ("4 x 4\n1 2\n4 4\n2 3", "--one-based"),
        ("5 5\n..*..\n..*..", "line 1: it seems to give a size"),
        ("XXOX\nXOOO\nOXXO", "either may mean alive"),
        ("yes,yes,,yes\n,,,\n,,,", "line 1"),
        ("on,on,0,on\n0,0,0,0\n0,0,0,0", "line 1"),
        ("12$34$", "no b or o"),
        ("x,y,value\n3,4,1\n?,5,0", "line 3"),
        ("x,y,mat\n3,4,1\n3,5,0", "only the live ones"),
        ("x,y,state\n3,4,alive\n3,5,dead", "only the live ones"),
        ("[{\"x\": 2, \"y\": 1}, {\"x\": 4, \"y\": 1}, {\"x\": 3", "cut short"),
        ("{\"live\": [{\"x\": 2, \"y\": 1}], \"dead\": [{\"x\": 4, \"y\": 1}]}", "second list"),
        ("[array([[1, 0], [0, 1]]), array([[1, 1], [0, 1]])]", "three dimensions"),
        ("%%MatrixMarket matrix coordinate pattern general\n2 2 1\n0 1", "line 3"),
        ("%%MatrixMarket matrix coordinate pattern general\n2 2 2\n1 1", "promises 2 entries"),
    ] {
        assert_refused(text, cause);
    }
}

/// A map's rows, as in `1 NaN | 2 3`.
fn map(text: &str) -> String {
    let map = map::read(text.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let rows =
        map.values.chunks(map.size.cols).map(|row| Vec::from_iter(row.iter().map(f64::to_string)).join(" "));
    Vec::from_iter(rows).join(" | ")
}

#[test]
fn maps_as_spreadsheets_and_programs_save_them() {
    for text in [
        "40.5,61,-2\n0.1,NaN,70\n55,56.25,58",
        "Temperature (C);;\r\n;;\r\n40,5;61;-2\r\n0,1;;70\r\n55;56,25;58\r\n;;\r\nSource: field book;;\r\n",
        "\"40,5\",61,-2\n\"0,1\",NA,70\n55,\"56,25\",58",
        "40.5,61,-2,\n0.1,,70,\n55,56.25,58,",
        ",0,1,2\n0,40.5,61,-2\n1,0.1,,70\n2,55,56.25,58\n,,,\n,,,",
        "0,1,2\n40.5,61,-2\n0.1,,70\n55,56.25,58",
        "y\\x,0.5,1.5,2.5\n0.5,40.5,61,-2\n1.5,0.1,,70\n2.5,55,56.25,58",
        ",10,20,30\n10,40.5,61,-2\n20,0.1,,70\n30,55,56.25,58",
        "\"V1\" \"V2\" \"V3\"\n\"1\" 40.5 61 -2\n\"2\" 0.1 NA 70\n\"3\" 55 56.25 58",
        "3 3\n4.05e+01 6.1e+01 -2\n1e-1 nan 70\n55 56.25 58",
        "array([[40.5, 61. , -2. ],\n [ 0.1, nan, 70. ],\n [55. , 56.25, 58. ]])",
        "x,y,temp\n0,0,40.5\n1,0,61\n2,0,-2\n0,1,0.1\n1,1,\n2,1,70\n0,2,55\n1,2,56.25\n2,2,58",
        "ncols 3\nnrows 3\ncellsize 1\n40,5 61 -2 0,1\n-9999 70 55 56,25 58",
    ] {
        assert_eq!(map(text), "40.5 61 -2 | 0.1 NaN 70 | 55 56.25 58", "{text}");
    }
}

#[test]
fn a_map_keeps_its_slopes_and_its_blank_margins() {
    for (text, values) in [
        ("0,1,2\n0,1,2\n0,1,2", "0 1 2 | 0 1 2 | 0 1 2"),
        ("1,1,1\n2,2,2\n3,3,3", "1 1 1 | 2 2 2 | 3 3 3"),
        ("0,1,2\n1,2,0\n2,0,2", "0 1 2 | 1 2 0 | 2 0 2"),
        ("0,1,2\n40,41,42\n40,41,42", "40 41 42 | 40 41 42"),
        (",41,42,43\n41,42,43,44\n42,43,44,45", "NaN 41 42 43 | 41 42 43 44 | 42 43 44 45"),
        ("50,60\n70,80", "50 60 | 70 80"),
        (",,,\n,5,,\n,6,7,\n,,8,", "NaN NaN NaN NaN | NaN 5 NaN NaN | NaN 6 7 NaN | NaN NaN 8 NaN"),
        (",,\n,1,\n1,1,", "0 0 0 | 0 1 0 | 1 1 0"),
        (",0,1,2\n0,,1,\n1,1,1,\n2,,,", "0 1 0 | 1 1 0 | 0 0 0"),
        ("NaN,1,1\n1,1,NaN", "NaN 1 1 | 1 1 NaN"),
        ("X,,X\n,X,", "1 0 1 | 0 1 0"),
        ("...\n.O.", "0 0 0 | 0 1 0"),
    ] {
        assert_eq!(map(text), values, "{text}");
    }
    for (text, cause) in [("1,2,3\n4,warm,6\n7,9,9", "line 2: \"warm\""), ("x,y\n3,4\n5,6", "not the size")] {
        assert!(map::read(text.as_bytes()).unwrap_err().contains(cause), "{text}");
    }
}
