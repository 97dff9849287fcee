//! The memo's wording, branch by branch. `tests/external/test_claims.py` checks its numbers.

use crate::sandbox::Sandbox;

const SLIPS: [&str; 15] = [
    " cycle",
    " spot",
    "NaN",
    " inf ",
    "none none",
    "{{",
    "{%",
    " 1 patches",
    " 1 live cells",
    " 1 iterations",
    " .",
    "..",
    " ,",
    "-0.000",
    "\n\n\n",
];
const JARGON: [&str; 6] = ["Moran", "period", "seed", "torus", "rim", "clumping"];

/// The memo without its code, after checking what must hold of every memo.
#[track_caller]
fn body_in(here: &Sandbox, flags: &str) -> String {
    here.run(&format!("{flags} --emit memo")).succeeds();
    let memo = here.read("MEMO.md");
    let (main, rest) = memo.split_once("## Appendix: the code").unwrap();
    assert!(main.split_whitespace().count() <= 900, "{flags}");
    let body = &(main.to_string() + rest.find("## Appendix").map_or("", |place| &rest[place..]));
    SLIPS.iter().for_each(|slip| assert!(!body.contains(slip), "{slip:?} with {flags}:\n{body}"));
    let summary = body.split("## Summary").nth(1).unwrap().split("\n## ").next().unwrap();
    assert!(
        summary.contains("We recommend") && JARGON.iter().all(|word| !summary.contains(word)),
        "{flags}: {summary}"
    );

    let mut linked: Vec<&str> =
        body.split("](output/").skip(1).filter_map(|rest| rest.split(')').next()).collect();
    linked.sort();
    assert_eq!(
        linked,
        Vec::from_iter(here.names("output").iter().filter(|name| name.ends_with(".png"))),
        "{flags}"
    );
    for number in 1..=body.matches("**Figure ").count() {
        let mentions = body.matches(&format!("Figure {number}")).count();
        assert!(
            body.contains(&format!("**Figure {number}.** ")) && mentions > 1,
            "figure {number} of {flags}:\n{body}"
        );
    }
    body.into()
}

#[track_caller]
fn assert_says_in(here: &Sandbox, flags: &str, said: &[&str], unsaid: &[&str]) {
    let body = body_in(here, flags);
    said.iter().for_each(|words| assert!(body.contains(words), "{flags} should say {words:?}:\n{body}"));
    unsaid
        .iter()
        .for_each(|words| assert!(!body.contains(words), "{flags} should not say {words:?}:\n{body}"));
}

#[track_caller]
pub fn assert_says(flags: &str, said: &[&str], unsaid: &[&str]) {
    assert_says_in(&Sandbox::new(), flags, said, unsaid);
}

const INSIGHT: &str = "It can, in one respect";
const CLUMPING: &str = "Is it more clumped";

#[test]
fn the_headline_memo_gives_each_finding() {
    let said = [
        "more clumped than chance would",
        "the largest from 84 cells to 39",
        "stops changing at iteration 8",
        "*Yellowstone rule*",
        "The order matters",
        "holds the whole of 9",
        "p = 0.001",
        "147 if all cells change at once, 90 under Conway's rule",
        "125 if only the last row and column",
        "never grows beyond the rectangle",
    ];
    assert_says("--seed 42", &said, &["recovery"]);
}

#[test]
fn empty_full_and_dying_mats() {
    assert_says(
        "--seed 1 --density 0",
        &["began and ended with no microbes", "It never changes"],
        &[CLUMPING, "typical"],
    );
    assert_says("--seed 1 --density 1", &["nothing in it stands for the luck"], &[INSIGHT, "typical"]);
    assert_says(
        "--seed 1 --rule B/S --iters 2",
        &["The microbes died out.", "dies out at iteration 1"],
        &["amount of mat at the start matter"],
    );
    assert_says("--seed 1 --density 0.1 --iters 9", &["died out except along the fixed border"], &[INSIGHT]);
    assert_says("--seed 1 --rule B012345678/S012345678", &["microbes in every cell"], &[INSIGHT, CLUMPING]);
    assert_says(
        "--rule B0/S2H --iters 7 --seed 1 --density 0.99",
        &["can bring them back", "every 2 iterations"],
        &["died out"],
    );
}

#[test]
fn remnants_are_not_patches_and_rounding_hides_no_verdict() {
    let said = [
        "mostly in small groups",
        "lower than that of nearly all",
        "from 2.10% to 4.94%. This run's is 2.08%",
    ];
    assert_says("--rule classic --size 64 --until-settled --seed 1", &said, &[INSIGHT]);
}

#[test]
fn a_cap_does_not_hide_where_a_mat_settles() {
    assert_says(
        "--seed 42 --until-settled --iters 8",
        &["It stops changing at iteration 8"],
        &["could still change"],
    );
    assert_says(
        "--seed 42 --until-settled --iters 5",
        &["Left to run, it stops changing at iteration 8"],
        &[],
    );
}

#[test]
fn patterns_are_named_for_what_they_are() {
    for (flags, said) in [
        ("--init block", "The pattern is a *still life*"),
        (
            "--init pulsar --size 30",
            "The pattern is an *oscillator*: it stays in place and repeats itself every 3 iterations",
        ),
        ("--init lwss", "a *spaceship*: it travels 2 columns right every 4 iterations"),
        ("--init glider --size 30 --iters 8", "it travels 1 row down and 1 column right"),
        ("--init gosper-gun --iters 120", "a *gun*: every 30 iterations it emits a glider"),
        ("--init r-pentomino --iters 2000 --every 1000", "from close up"),
        ("--init r-pentomino", "stays at 116 live cells from iteration 1,103 on"),
        ("--init block --rule B/S", "dies out at iteration 1"),
        ("--init acorn", "where we stopped looking"),
    ] {
        assert_says(flags, &[said], &["clump", "Cover", "patch"]);
    }
}

#[test]
fn short_runs_and_odd_boards() {
    assert_says(
        "--seed 42 --iters 0",
        &["stopped before its first iteration"],
        &["history.png", "0 iterations", "What it means"],
    );
    assert_says("--seed 42 --iters 1", &["In one iteration of"], &[]);
    assert_says("--seed 42 --size 2", &["all of it is fixed border"], &[INSIGHT, "What it means"]);
    assert_says("--seed 42 --size 1 --rule classic", &["1 x 1"], &["rim"]);
    assert_says("--seed 42 --size 5x300", &["5 x 300 board"], &[]);
    assert_says("--rule B12457/S012345678 --size 2x65 --seed 4294967292", &["2 x 65"], &[]);
    assert_says("--rule B/S8 --seed 1", &[], &["amount of mat at the start matter"]);
}

#[test]
fn other_models_make_no_claim_about_the_yellowstone_rule() {
    let unsaid = ["Yellowstone rule", "never grows beyond", "four neighbours", "*rim*"];
    assert_says(
        "--seed 42 --rule classic",
        &["This is John Conway's original", "All cells change at once"],
        &unsaid,
    );
    assert_says(
        "--seed 42 --rule B36/S23 --update in-place",
        &["that counts 3 or 6 comes alive", "no clear sign"],
        &unsaid,
    );
    assert_says(
        "--seed 42 --rule B01/S01V --edges dead",
        &["more evenly spaced", "counts as empty"],
        &unsaid[..2],
    );
    assert_says("--seed 42 --synchrony 0.5", &["only with a chance of 0.5"], &unsaid[..1]);
    assert_says(
        "--seed 42 --edges skip-last",
        &["The last row and column, the *rim*", "137 if the whole outer ring"],
        &unsaid[..1],
    );
    assert_says("--seed 42 --rule classic --edges infinite", &["endless grid"], &unsaid);
}

#[test]
fn a_large_board_says_how_its_experiments_were_shrunk() {
    let said = [
        "a 200 x 200 part",
        "too large to repeat",
        "we followed one like it of 1024 x 1024",
        "a smaller start",
    ];
    assert_says("--seed 1 --size 4100 --iters 1", &said, &["is typical"]);
}

#[test]
fn a_photograph_opens_its_memo_and_is_compared_with_simulated_mats() {
    let here = Sandbox::new();
    let shade = |x: u32, y: u32| {
        image::Luma([if (x / 40 + y / 40).is_multiple_of(2) { 70 } else { 180 } + (x % 7) as u8])
    };
    image::GrayImage::from_fn(240, 160, shade).save(here.path("a_[b].png")).unwrap();
    let said = [
        r"a\_\[b\].png",
        "## Summary\n\nMicrobes cover 50% of the photograph",
        "photo.png)  \n**Figure 1.**",
        "it did not match",
        "hollows out solid mats",
    ];
    assert_says_in(
        &here,
        "--init a_[b].png --alive dark --size 60",
        &said,
        &["can make mats like", "random scatter of the same"],
    );
}

#[test]
fn biomats_own_mat_looks_simulated() {
    let here = Sandbox::new();
    here.run("--size 100 --seed 42 --density 0.5 --iters 20 --emit none --save mat.rle").succeeds();
    let run = here.json("--init mat.rle --iters 20");
    assert!((run["evidence"]["peers"]["density"].as_f64().unwrap() - 0.5).abs() < 0.025);
    assert_eq!([&run["verdicts"]["subject"], &run["verdicts"]["likeness"]], ["matrix", "alike"]);
}

#[test]
fn a_few_lone_cells_are_not_called_clumped() {
    let here = Sandbox::new();
    for (side, live) in [(10, &[0][..]), (30, &[5, 880])] {
        let cell = |index: usize| {
            format!(
                "{}{}",
                u8::from(live.contains(&index)),
                if (index + 1).is_multiple_of(side) { '\n' } else { ',' }
            )
        };
        here.write("few.csv", (0..side * side).map(cell).collect::<String>());
        assert_says_in(&here, "--init few.csv --iters 0", &[], &[CLUMPING, "random scatter of the same"]);
    }
}

#[test]
fn a_start_that_was_clumped_by_luck_is_no_insight() {
    assert_says("--seed 1 --synchrony 0", &["no clear sign"], &[INSIGHT]);
}

#[test]
fn svg_is_written_only_when_named() {
    let here = Sandbox::new();
    let svgs = |emit: &str| {
        here.run(&format!("--seed 42 --emit {emit}")).succeeds();
        Vec::from_iter(
            here.names("output").iter().filter_map(|name| Some(name.strip_suffix(".svg")?.to_string())),
        )
    };
    let all = [
        "clumping",
        "density",
        "earlier",
        "example",
        "history",
        "iteration_003",
        "methods",
        "settled",
        "typical",
    ];
    assert_eq!(svgs("svg"), all);
    assert_eq!(here.names("").len(), all.len() + 1);
    assert_eq!(svgs("svg,all"), all);
    assert!(here.path("output/history.png").exists() && svgs("all").is_empty());
}

#[test]
fn a_users_text_stays_text() {
    let here = Sandbox::new();
    here.run_with("--seed 1", &["--author", "<b>A|B</b> *x*", "--to", "![x](y) {{ 1 }} <!-- slider -->"])
        .succeeds();
    assert!(here.read("MEMO.md").contains(r"**From:** \<b\>A\|B\</b\> \*x\*"));
    let page = here.read("output/memo.html");
    assert!(
        page.contains("&lt;b&gt;A|B&lt;/b&gt; *x*") && page.contains("![x](y) {{ 1 }} &lt;!-- slider --&gt;")
    );
}

#[test]
fn the_appendix_prints_the_function_that_ran() {
    let source = include_str!("../../src/rule.rs");
    for (flags, name) in [("--seed 42", "fn yellowstone("), ("--seed 42 --rule classic", "fn classic(")] {
        let here = Sandbox::new();
        here.run(&format!("{flags} --emit memo")).succeeds();
        let memo = here.read("MEMO.md");
        let printed = memo.split("```rust\n").nth(1).and_then(|rest| rest.split("\n```").next()).unwrap();
        assert!(printed.contains(name) && printed.ends_with("\n}") && source.contains(printed), "{printed}");
        assert!(printed.lines().count() < 20);
    }
}

#[test]
fn another_reader_hears_nothing_of_the_park() {
    let here = Sandbox::new();
    for (time, size) in [(1, "--iters 20"), (2, "--iters 21"), (3, "--iters 22")] {
        here.run(&format!("--rule spread --seed 1 {size} --emit none --save {time}.csv")).succeeds();
    }
    let commands = [
        "--seed 1",
        "--rule spread --temperature spring --seed 1",
        "sweep --density 0.2,0.5 --seed 1",
        "measure 1.csv 2.csv --series",
        "fit 1.csv 2.csv 3.csv --forecast 2",
    ];
    for (command, out) in commands.into_iter().zip(0..) {
        here.run(&format!("{command} --to Teacher --out o{out}")).succeeds();
        let memo = here.read(&format!("o{out}/MEMO.md")).to_lowercase();
        assert!(["park", "water", "trampl", "footp"].iter().all(|word| !memo.contains(word)), "{memo}");
    }
}
