//! The memo's wording, branch by branch.

use crate::sandbox::Sandbox;

/// The memo up to its appendix, after checking what must hold of every memo.
fn body(flags: &str) -> String {
    let here = Sandbox::new();
    here.run(&format!("{flags} --emit memo")).succeeds();
    let memo = here.read("MEMO.md");
    let body = memo.split("## Appendix").next().unwrap();
    for slip in [
        "NaN",
        " inf ",
        "None",
        "{{",
        "{%",
        " 1 patches",
        " 1 live cells",
        " 1 iterations",
        " .",
        "..",
        " ,",
        "-0.000",
    ] {
        assert!(!body.contains(slip), "{slip:?} with {flags}:\n{body}");
    }
    let summary = body.split("## Summary\n\n").nth(1).unwrap().lines().next().unwrap();
    assert!((3..=4).contains(&summary.split(". ").count()), "{flags}: {summary}");
    for link in body.split("](").skip(1).filter_map(|rest| rest.split(')').next()) {
        assert!(here.path(link).is_file(), "{link} with {flags}");
    }
    body.into()
}

#[track_caller]
fn assert_says(flags: &str, said: &[&str], unsaid: &[&str]) {
    let body = body(flags);
    said.iter().for_each(|words| assert!(body.contains(words), "{flags} should say {words:?}:\n{body}"));
    unsaid
        .iter()
        .for_each(|words| assert!(!body.contains(words), "{flags} should not say {words:?}:\n{body}"));
}

#[test]
fn the_headline_memo_gives_each_finding() {
    let said = [
        "201 live cells at the start and 137 after 3 iterations",
        "*Yellowstone rule*",
        "The order matters",
        "p = 0.001",
        "1,000 other seeds",
        "unchanged from iteration 8 on (a repeat with period 1)",
        "147 if all cells change at once, 90 under Conway's rule",
        "125 if only the last row and column",
        "never spread beyond the rectangle",
    ];
    assert_says("--seed 42", &said, &[]);
}

#[test]
fn empty_full_and_dying_mats() {
    assert_says(
        "--seed 1 --density 0",
        &["began with no microbes", "nothing to test", "It never changes"],
        &["real insight", "p ="],
    );
    assert_says(
        "--seed 1 --density 1",
        &["a solid mat", "Nothing in it is random"],
        &["real insight", "typical among"],
    );
    assert_says(
        "--seed 1 --rule B/S --iters 2",
        &["the mat died out.", "dies out at iteration 1", "Every one died out"],
        &["rim"],
    );
    assert_says(
        "--seed 1 --density 0.1 --iters 9",
        &["died out everywhere but in its fixed rim"],
        &["real insight"],
    );
    assert_says(
        "--seed 1 --rule B012345678/S012345678",
        &["microbes fill every cell", "never dies", "all alive"],
        &["real insight"],
    );
}

#[test]
fn mats_that_cycle_or_never_settle() {
    assert_says(
        "--init pulsar --iters 4",
        &["never comes to rest", "every 3 iterations (period 3)"],
        &["unchanged"],
    );
    assert_says("--seed 1 --rule B012345678/S", &["repeats itself every 2 iterations"], &["stops changing"]);
    assert_says("--init glider", &["no board had appeared twice", "keeps travelling"], &["(period"]);
    assert_says("--seed 42 --until-settled --iters 5", &["had not settled by iteration 5"], &["iteration 8"]);
}

#[test]
fn short_runs_and_odd_boards() {
    assert_says(
        "--seed 42 --iters 0",
        &["stopped before its first iteration", "Not detectably"],
        &["history.png", "0 iterations"],
    );
    assert_says("--seed 42 --iters 1", &["165 after 1 iteration,"], &[]);
    assert_says(
        "--seed 42 --size 2",
        &["all rim", "the 1 live cell"],
        &["real insight", "example.png", "density.png"],
    );
    assert_says("--seed 42 --size 1 --rule classic", &["1 x 1"], &["rim"]);
    assert_says("--seed 42 --size 5x300", &["5 x 300 board"], &[]);
}

#[test]
fn other_models_make_no_claim_about_the_yellowstone_rule() {
    let unsaid = ["Yellowstone rule", "never spread beyond", "four neighbours", "*rim*"];
    assert_says(
        "--seed 42 --rule classic",
        &["This is Conway's original", "All cells change at once"],
        &unsaid,
    );
    assert_says(
        "--seed 42 --rule B36/S23 --update in-place",
        &["if it counts 3 or 6", "no evidence", "The order matters"],
        &unsaid,
    );
    assert_says(
        "--seed 42 --rule B01/S01V --edges dead",
        &["more evenly spread", "counts as empty"],
        &unsaid[..2],
    );
    assert_says(
        "--seed 42 --synchrony 0.5",
        &["only with probability 0.5", "no cell can change"],
        &["Yellowstone rule", "(period"],
    );
    assert_says(
        "--seed 42 --edges skip-last",
        &["The last row and column, the *rim*", "137 if the whole outer ring"],
        &["Yellowstone rule"],
    );
}

#[test]
fn a_large_board_says_how_its_experiments_were_shrunk() {
    let said =
        ["a 200 x 200 part", "too large to repeat", "we followed a 1024 x 1024 board", "one smaller start"];
    assert_says("--seed 1 --size 4100 --iters 1", &said, &["typical among"]);
}

#[test]
fn a_photograph_is_shown_and_compared_with_simulated_mats() {
    let here = Sandbox::new();
    let shade = |x: u32, y: u32| {
        image::Luma([if (x / 40 + y / 40).is_multiple_of(2) { 70 } else { 180 } + (x % 7) as u8])
    };
    image::GrayImage::from_fn(240, 160, shade).save(here.path("a_[b].png")).unwrap();
    here.run("--init a_[b].png --size 60").succeeds();
    let memo = here.read("MEMO.md");
    for words in [
        r"a\_\[b\].png",
        "photo.png",
        "40 x 60 cells and density",
        "No, it is more clumped",
        "hollows out solid mats",
    ] {
        assert!(memo.contains(words), "{words}:\n{memo}");
    }
}

#[test]
fn biomats_own_mat_looks_simulated_and_a_glider_is_not_compared() {
    let here = Sandbox::new();
    here.run("--size 100 --seed 42 --density 0.5 --iters 20 --emit matrix").succeeds();
    let density =
        here.json("--init output/final.csv --iters 20")["evidence"]["peers"]["density"].as_f64().unwrap();
    assert!(
        (density - 0.5).abs() < 0.025 && here.read("MEMO.md").contains("In cover and clumping, yes."),
        "{density}"
    );
    assert_says("--init glider", &["too small to have a texture"], &["typical.png"]);
    assert_says("--init pulsar --rule B/S", &["even the closest differ in cover"], &["clumping, yes"]);
    assert_says("--init block", &["is solid", "too uniform"], &["p ="]);
}

#[test]
fn a_start_that_was_clumped_by_luck_is_no_insight() {
    assert_says("--seed 1 --synchrony 0", &["no evidence", "here it *is* luck"], &["real insight"]);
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
