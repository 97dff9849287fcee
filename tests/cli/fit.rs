//! `biomat fit`. `tests/external/test_fit.py` holds it against NumPy and SciPy.

use crate::sandbox::Sandbox;

/// With `b0.csv`, `b1.csv` and `b2.csv` of a spreading mat, one iteration apart, and `bare.csv` and `full.csv`.
fn with_boards() -> Sandbox {
    let here = Sandbox::new();
    for time in 0..3 {
        here.run(&format!("--rule spread --size 40 --seed 1 --iters 2{time} --emit none --save b{time}.csv"))
            .succeeds();
    }
    for (name, density) in [("bare", 0), ("full", 1)] {
        here.run(&format!("--size 40 --density {density} --iters 0 --emit none --save {name}.csv"))
            .succeeds();
    }
    here
}

#[test]
fn what_cannot_be_fitted_gets_a_message_and_no_estimate() {
    let here = with_boards();
    here.run("--size 30 --emit none --save small.csv").succeeds();
    here.write("strip.csv", "0,1,1,0\n1,0,0,0\n");
    for (flags, status, fix) in [
        ("b0.csv small.csv", 1, "it has 30 x 30 cells, but the series has 40 x 40"),
        ("b0.csv b1.csv --times 5,2", 2, "later than the one before"),
        ("b0.csv b1.csv --times 0,0.5 --forecast 1 --rule spread", 2, "whole number"),
        ("b0.csv --rule surroundings", 2, "two files or more"),
        ("b0.csv b1.csv --rule surroundings --death 0.1", 2, "only spread knows"),
        ("b0.csv b1.csv --rule classic", 2, "choose spread or surroundings"),
        ("b0.csv b1.csv --times 2011,2012 --forecast 2030", 2, "give --forecast 18 for the year 2030"),
        ("b0.csv b1.csv --times 0", 2, "one for each"),
        ("b1.csv b0.csv", 2, "another time order"),
        ("bare.csv bare.csv", 1, "every board is empty"),
        ("full.csv", 1, "the board is full"),
        ("b0.csv b0.csv b0.csv", 1, "all 3 boards are the same"),
        ("strip.csv", 1, "larger boards"),
        ("b0.csv missing.csv", 1, "missing.csv"),
        ("b0.csv --forecast 3", 2, "give --death"),
        ("b0.csv --death 0", 2, "take a longer iteration"),
        ("b0.csv b1.csv --damage 3", 2, "add --forecast"),
        ("b0.csv b1.csv --forecast 2 --damage 3 --damage-at 3", 2, "after the forecast ends"),
        ("b0.csv b1.csv --forecast 2 --warming 3", 2, "add --temperature"),
    ] {
        here.run(&format!("fit {flags}")).fails(status, fix);
    }
    assert!(here.names("").iter().all(|name| !name.starts_with("fit")));
}

#[test]
fn a_bare_board_in_a_series_is_data_and_what_it_cannot_tell_is_null() {
    let here = with_boards();
    let found = here.json("fit bare.csv b0.csv --times 0,1 --forecast 2");
    let estimates = &found["estimates"];
    assert!(["growth", "death", "shelter"].iter().all(|name| estimates[name].is_null()));
    let arrival = estimates["arrival"]["value"].as_f64().unwrap();
    assert!((arrival - found["covers"][1].as_f64().unwrap()).abs() < 0.02);
    assert!(here.read("fit/MEMO.md").contains("The data cannot tell the growth"));
}

#[test]
fn a_given_parameter_is_held_and_the_rule_runs() {
    let here = with_boards();
    let found = here.json("fit b0.csv b1.csv --death 0.25 --shelter 0");
    assert_eq!(Vec::from_iter(found["estimates"].as_object().unwrap().keys()), ["arrival", "growth"]);
    assert_eq!(
        (here.column("fit/rule.csv", "survival"), &found["adequate"]),
        (vec!["0.75".to_string(); 5], &false.into())
    );
    here.run("--rule fit/rule.csv --emit none").succeeds();
}

#[test]
fn the_same_seed_gives_the_same_bytes_on_any_threads() {
    let here = with_boards();
    for flags in [
        "b0.csv b1.csv b2.csv --forecast 4 --damage 5 --emit svg",
        "b0.csv b1.csv --forecast 9 --damage 5 --damage-at 2",
        "b0.csv b2.csv --times 0,2 --shelter 0",
    ] {
        let [one, three] = [1, 3].map(|threads| {
            here.run(&format!("fit {flags} --seed 7 --threads {threads}")).succeeds();
            here.files("fit")
        });
        assert!(one == three, "{flags}");
    }
    assert_eq!(
        here.names("fit"),
        ["MEMO.md", "data.png", "fit.json", "likeness.png", "memo.html", "rule.csv"]
    );
    here.run("--out fit").fails(1, "holds a fit");
}
