//! `biomat check`, against boards from a program written as a student would write it.

use biomat::ndarray::Array2;

use crate::run::HEADLINE_BOARD;
use crate::sandbox::Sandbox;

fn student(slip: &str) -> Array2<u8> {
    let density = ["other random start", "round(rand())"].contains(&slip).then_some(0.5);
    let mut x =
        biomat::Run::random(biomat::Model::YELLOWSTONE, (20, 20), density, 42).unwrap().board().unwrap();
    if slip == "round(rand())" {
        x.mapv_inplace(|cell| 1 - cell);
    }
    let range = match slip {
        "opposite edges" => 0..20,
        "one short" => 1..18,
        "range(n-1)" => 0..19,
        _ => 1..19,
    };
    for _ in 0..3 + usize::from(slip == "one iteration more") - usize::from(slip == "one iteration fewer") {
        let old = x.clone();
        if slip == "matrix of zeros" {
            x.fill(0);
        }
        for (a, b) in range.clone().flat_map(|a| range.clone().map(move |b| (a, b))) {
            let (i, j) = if slip == "column by column" { (b, a) } else { (a, b) };
            let seen = if ["simultaneous", "matrix of zeros"].contains(&slip) { &old } else { &x };
            let (up, down, left, right) = ((i + 19) % 20, (i + 1) % 20, (j + 19) % 20, (j + 1) % 20);
            let mut count = seen[(up, j)] + seen[(down, j)] + seen[(i, left)] + seen[(i, right)];
            if slip.contains(" by ") {
                count += seen[(up, left)] + seen[(up, right)] + seen[(down, left)] + seen[(down, right)];
            }
            match count {
                2 => x[(i, j)] = seen[(i, j)],
                3 if slip == "no births" => {}
                4 if slip == "no starvation" => {}
                _ => x[(i, j)] = u8::from(count == 3),
            }
        }
    }
    if slip == "transposed" { x.reversed_axes() } else { x }
}

fn with_work_of(slip: &str) -> Sandbox {
    let here = Sandbox::new();
    here.write("work.txt", format!("{:#}", student(slip)));
    here
}

#[test]
fn each_usual_slip_is_named() {
    for slip in [
        "simultaneous",
        "row by row",
        "column by column",
        "one short",
        "no births",
        "no starvation",
        "opposite edges",
        "matrix of zeros",
        "transposed",
        "one iteration more",
        "one iteration fewer",
    ] {
        let ran = with_work_of(slip).run("check work.txt --seed 42");
        let named: Vec<&str> =
            ran.stdout.lines().filter(|line| line.contains("reproduced exactly")).collect();
        assert!(
            ran.status == Some(3) && named.len() == 1 && named[0].contains(slip),
            "{slip}: {}",
            ran.stdout
        );
    }
}

#[test]
fn both_readings_of_the_loop_pass() {
    assert_eq!(
        with_work_of("").run("check work.txt --seed 42").succeeds(),
        "work.txt: matches (137 live cells)\n"
    );
    let printed = with_work_of("range(n-1)").run("check work.txt --seed 42").succeeds();
    assert!(printed.contains("matches (125 live cells)") && printed.contains("--edges skip-last"));
}

#[test]
fn other_known_draws_of_the_start_pass() {
    for (draw, remark) in [("other random start", "rand() < 0.5"), ("round(rand())", "round(rand())")] {
        assert!(with_work_of(draw).run("check work.txt --seed 42").succeeds().contains(remark));
    }
}

#[test]
fn a_class_gets_a_verdict_a_file_and_nothing_is_written() {
    let here = with_work_of("");
    let matrix = HEADLINE_BOARD.replace('#', "1").replace('.', "0");
    here.write("typo.txt", matrix.replacen("\n11111", "\n11101", 1));
    here.write("short.txt", &matrix[21..]);
    here.write("drawn.txt", HEADLINE_BOARD);
    here.write("empty.txt", "");
    let before = here.files("");

    let ran = here.run("check work.txt typo.txt short.txt drawn.txt --seed 42");
    assert_eq!(ran.status, Some(3));
    for verdict in [
        "typo.txt: 1 cell differs; the first is at row 1, column 3, which should be alive",
        "it is 19 x 20",
        "drawn.txt: matches",
        "2 right, 2 wrong",
    ] {
        assert!(ran.stdout.contains(verdict), "{}", ran.stdout);
    }
    here.run("check empty.txt typo.txt --seed 42").fails(1, "empty.txt: the file is empty");
    assert!(here.files("") == before);
}

#[test]
fn a_right_rim_points_to_the_rule_and_a_wrong_one_to_the_seed() {
    let here = Sandbox::new();
    here.write("inner.txt", HEADLINE_BOARD.replacen("\n#####", "\n###.#", 1));
    assert!(here.run("check inner.txt --seed 42").stdout.contains("it began from the right board"));
    let ran = here.run("check inner.txt --seed 43");
    assert!(ran.status == Some(3) && ran.stdout.contains("unknown: its rim shows another start"));
    // An empty rim would be shared by many starts.
    here.write("dot.txt", "0,0,0\n0,1,0\n0,0,0\n");
    assert!(here.run("check dot.txt --size 3 --density 0 --seed 1").stdout.contains("check the seed"));
}

#[test]
fn marks_are_a_table_with_a_row_for_every_file() {
    let here = with_work_of("simultaneous");
    here.write("=a,b.txt", HEADLINE_BOARD);
    here.write("short.txt", &HEADLINE_BOARD[21..]);
    here.write("=empty.txt", "");
    let ran = here.run("check =a,b.txt work.txt short.txt =empty.txt --seed 42 --csv");
    let differences = student("").iter().zip(&student("simultaneous")).filter(|(a, b)| a != b).count();
    let rows = [
        "file,verdict,differences,population,remarks",
        "\"./=a,b.txt\",right,0,137,\"matches",
        &format!("work.txt,wrong,{differences},147,\"{differences} cells differ"),
        "short.txt,wrong,,",
        "./=empty.txt,unreadable,,,\"could not read =empty.txt: the file is empty",
    ];
    assert_eq!((ran.status, ran.stdout.lines().count()), (Some(1), rows.len()));
    assert!(ran.stdout.lines().zip(rows).all(|(line, row)| line.starts_with(row)), "{}", ran.stdout);
}

#[test]
fn a_drawing_is_judged_by_place_unless_it_is_cropped() {
    let here = Sandbox::new();
    here.write("start.csv", "0,0,0,0\n0,1,1,0\n0,1,1,0\n0,0,0,0\n");
    for (file, verdict) in [
        ("....\n.##.\n.##.\n....", "matches (4 live cells)\n"),
        ("##..\n##..\n....\n....", "6 cells differ; the first is at row 0, column 0"),
        (".....\n.##..\n.##..\n.....", "it is 4 x 5"),
        ("##\n##", "matches (4 live cells)\n  it gives no place"),
        ("900000 900000", "it is 900001 x 900001"),
        ("1001\n1111\n1111\n1001", "its rim shows another start"),
        ("0000\n0100\n0010\n0000", "none of the usual slips"),
        ("1111\n1001\n1001\n1111", "swapping 0 and 1"),
    ] {
        here.write("file", file);
        let printed = here.run("check file --init start.csv").stdout;
        assert!(printed.contains(verdict), "{file}: {printed}");
    }
    here.run("--init glider --iters 0 --emit none --save unmoved.rle").succeeds();
    assert!(
        here.run("check unmoved.rle --init glider --iters 4").stdout.contains("should be at row 1, column 1")
    );
}

#[test]
fn the_difference_is_drawn_but_over_no_other_file() {
    let here = with_work_of("simultaneous");
    for _ in 0..2 {
        assert_eq!(here.run("check work.txt --seed 42 --diff diff.png").status, Some(3));
    }
    assert!(
        image::open(here.path("diff.png"))
            .unwrap()
            .into_rgb8()
            .pixels()
            .any(|pixel| pixel.0 == [0xd5, 0x5e, 0])
    );
    here.write("mine.png", "mine");
    here.run("check work.txt --seed 42 --diff mine.png").fails(1, "--force");
    assert_eq!(here.read("mine.png"), "mine");
}

#[test]
fn without_a_rim_another_start_is_unknown_and_a_near_miss_is_wrong() {
    let here = Sandbox::new();
    for (flags, name) in [("--seed 2", "other"), ("--seed 1 --edges dead", "near")] {
        here.run(&format!("--rule classic {flags} --emit none --save {name}.csv")).succeeds();
    }
    let table = here.run("check other.csv near.csv --rule classic --seed 1 --csv").stdout;
    assert!(table.contains("other.csv,unknown") && table.contains("near.csv,wrong"), "{table}");
}

#[test]
fn odd_ways_of_handing_in_a_right_program_are_not_wrong() {
    let here = Sandbox::new();
    for (flags, name) in
        [("--iters 0", "start"), ("--iters 1", "next"), ("", "end"), ("--density 0.4", "sparse")]
    {
        here.run(&format!("--seed 7 {flags} --emit none --save {name}.csv")).succeeds();
    }
    let [start, next, end] = ["start.csv", "next.csv", "end.csv"].map(|name| here.read(name));
    here.write("turned.txt", format!("Final\n{end}\nStart\n{start}"));
    here.write("copies.txt", [&end[..]; 4].join("\n"));
    here.write("short.txt", format!("{start}\n{next}"));
    here.write(
        "joined.csv",
        String::from_iter(start.lines().zip(end.lines()).map(|(left, right)| format!("{left},{right}\n"))),
    );
    for (flags, verdict) in [
        ("turned.txt --seed 7", "turned.txt,right"),
        ("turned.txt", "turned.txt,right"),
        ("sparse.csv --seed 7", "sparse.csv,unknown"),
        ("joined.csv --seed 7", "joined.csv,unknown"),
        ("copies.txt short.txt", "copies.txt,unknown"),
        ("short.txt", "they show 1 iteration, and not 3"),
    ] {
        let table = here.run(&format!("check {flags} --csv")).stdout;
        assert!(table.contains(verdict), "{flags}: {table}");
    }
}
