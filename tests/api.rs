//! A program written against the whole Rust API of release 1.0, which must go on compiling and passing.
//! Expected values are NumPy's and SciPy's, or are worked out in the comments.

use std::collections::HashSet;
use std::fmt::Debug;

use biomat::ndarray::{Array2, array};
use biomat::stats::{self, Moments, ShuffleTest, Stats};
use biomat::{
    Connectivity, Edges, Error, GameOfLife, Model, Neighbourhood, Result, Rule, Run, Settled, Update, evolve,
    load_board, random_board, save_board,
};
use serde_json::json;

fn population(board: &Array2<u8>) -> usize {
    board.iter().filter(|&&cell| cell == 1).count()
}

fn headline_mat() -> Result<Array2<u8>> {
    evolve(&random_board((20, 20), 42)?, Model::YELLOWSTONE, 3)
}

#[test]
fn the_types_keep_their_traits() {
    fn plain<T: Clone + Debug + PartialEq + Send + Sync + serde::Serialize>() {}
    fn setting<T: Copy + Eq + ToString + std::str::FromStr<Err = Error> + serde::de::DeserializeOwned>() {}
    fn shared<T: Debug + Send + Sync>() {}
    let _ = [plain::<Model>, plain::<Settled>, plain::<Stats>, plain::<ShuffleTest>, plain::<Moments>];
    let _ = [setting::<Rule>, setting::<Update>, setting::<Edges>, setting::<Connectivity>];
    let _ = [shared::<Run>, shared::<Error>, shared::<GameOfLife>];
    let parts = (Rule::LIFE, Update::InPlace, Edges::Dead, Neighbourhood::Moore);
    assert_eq!(HashSet::from([parts, parts]).len(), 1);
    let model = json!({"rule": "B3/S23", "update": "synchronous", "edges": "torus", "synchrony": 1.0});
    assert_eq!(json!((Model::CLASSIC, Connectivity::default())), json!([model, 4]));
}

#[test]
fn rules_and_models() -> Result<()> {
    let rule: Rule = "B2/S34H".parse()?;
    assert_eq!(
        [(false, 2), (false, 3), (true, 2), (true, 4)].map(|(alive, count)| rule.next_state(alive, count)),
        [true, false, false, true]
    );
    let neighbourhoods = [Rule::YELLOWSTONE, rule, Rule::LIFE].map(Rule::neighbourhood);
    assert_eq!(neighbourhoods, [Neighbourhood::VonNeumann, Neighbourhood::Hexagonal, Neighbourhood::Moore]);

    let model = Model::new(rule, Update::Synchronous, Edges::SkipLast)?.with_synchrony(0.25)?;
    let parts = (model.rule(), model.update(), model.edges(), model.synchrony());
    assert_eq!(parts, (rule, Update::Synchronous, Edges::SkipLast, 0.25));
    assert_eq!(model.to_string(), "B2/S34H, synchronous, skip-last edges, synchrony 0.25");
    assert_eq!("life".parse::<Model>()?, Model::CLASSIC);
    assert!(matches!(Model::new(rule, Update::InPlace, Edges::Infinite), Err(Error::Settings(_))));
    assert!(Model::YELLOWSTONE.with_synchrony(0.5).is_err() && model.with_synchrony(1.5).is_err());
    Ok(())
}

#[test]
fn random_board_and_evolve() -> Result<()> {
    assert_eq!(random_board((2, 5), 42)?, array![[0, 1, 0, 0, 0], [1, 0, 0, 0, 1]]);
    assert_eq!(population(&headline_mat()?), 137);
    assert!(random_board((0, 5), 1).is_err() && evolve(&array![[2]], Model::CLASSIC, 1).is_err());
    assert!(evolve(&array![[1]], Model::CLASSIC.with_synchrony(0.5)?, 1).is_err());
    Ok(())
}

#[test]
fn a_run_steps_measures_and_settles() -> Result<()> {
    let mut run = Run::random(Model::YELLOWSTONE, (20, 20), None, 42)?;
    run.set_threads(2);
    run.advance(3)?;
    let stats = run.stats(Connectivity::Four)?;
    assert_eq!((run.iteration(), run.board()?), (3, headline_mat()?));
    assert_eq!((stats.births, stats.deaths), (Some(7), Some(16)));
    let Some(Settled { iteration, period, .. }) = run.settling(100)? else { panic!("it settles") };
    assert_eq!((iteration, period, run.settling(8)?), (8, Some(1), None));
    assert_eq!(
        Run::random(Model::CLASSIC, (2, 5), Some(0.5), 42)?.board()?,
        array![[1, 0, 0, 0, 1], [1, 1, 0, 0, 0]]
    );

    // Every cell that acts dies, and those are the ones that the same draws brought to life above.
    let dying = "B/S".parse::<Model>()?.with_synchrony(0.5)?;
    let mut run = Run::from_board(dying, &Array2::ones((2, 5)), 42)?;
    run.advance(1)?;
    assert_eq!(run.board()?, array![[0, 1, 1, 1, 0], [0, 0, 1, 1, 1]]);
    Ok(())
}

#[test]
fn save_board_writes_what_load_board_reads() -> Result<()> {
    let (folder, board) = (tempfile::tempdir().unwrap(), array![[1, 0, 1], [0, 0, 1]]);
    let model = Model::new("B36/S23".parse()?, Update::InPlace, Edges::Dead)?;
    for (extension, read_back) in ["rle", "cells", "txt", "png"]
        .map(|kind| (kind, model))
        .into_iter()
        .chain([("csv", Model::YELLOWSTONE), ("npy", Model::YELLOWSTONE)])
    {
        let path = folder.path().join(format!("board.{extension}"));
        std::fs::write(&path, "to be replaced").unwrap();
        save_board(&path, &board, model)?;
        assert_eq!(load_board(&path)?, (board.clone(), read_back), "{extension}");
    }
    let csv = folder.path().join("board.csv");
    assert!(
        save_board(&csv, &array![[7]], model).is_err()
            && save_board(csv.with_extension("xlsx"), &board, model).is_err()
    );
    assert_eq!(std::fs::read_to_string(&csv).unwrap(), "1,0,1\n0,0,1\n");
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 6);
    assert!(matches!(
        save_board(csv.join("in-a-file.csv"), &board, model),
        Err(Error::Io { action: _, path: _, source: _, .. })
    ));
    assert!(
        matches!(load_board("no-such-file"), Err(Error::Input { name, cause: _, .. }) if name == "no-such-file")
    );
    assert_eq!(load_board("glider")?.0, array![[0, 1, 0], [0, 0, 1], [1, 1, 1]]);
    Ok(())
}

#[test]
fn errors_show_their_messages() {
    let errors = [Error::Settings, Error::Conflict, Error::TooLarge, Error::Shares]
        .map(|error| error("the cause".into()));
    for error in errors.into_iter().chain([Error::Report("the cause".into())]) {
        assert!((&error as &dyn std::error::Error).to_string().ends_with("the cause"));
    }
    assert_eq!(Error::Interrupted.to_string(), "interrupted");
}

#[test]
fn measure_and_patch_sizes() -> Result<()> {
    let Stats {
        population,
        cover,
        interior_cover,
        births,
        deaths,
        patches,
        largest_patch,
        edge_density,
        morans_i,
        spanning,
        ..
    } = stats::measure(&headline_mat()?, Edges::Skip, Connectivity::Four)?;
    assert_eq!(
        (population, patches, largest_patch, births, deaths, spanning),
        (137, 16, 39, None, None, false)
    );
    assert_eq!((cover, interior_cover, edge_density), (0.3425, Some(106.0 / 324.0), 0.545));
    assert!((morans_i.unwrap() - 0.358_888_325_696).abs() < 1e-12);
    let diagonal = array![[1, 0, 0], [0, 1, 1]];
    assert_eq!(stats::patch_sizes(&diagonal, Edges::Dead, Connectivity::Four)?, [2, 1]);
    assert_eq!(stats::patch_sizes(&diagonal, Edges::Dead, Connectivity::Eight)?, [3]);
    Ok(())
}

#[test]
fn shuffle_test_equals_numpys_shuffles() -> Result<()> {
    let board = array![[1, 1, 0, 0], [1, 1, 0, 0], [0, 0, 0, 1]];
    let test = stats::shuffle_test(&board, Edges::Dead, Connectivity::Four, 9, 5)?.unwrap();
    let close = |found: &[f64], expected: &[f64]| {
        found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6)
    };
    assert!(close(
        &test.shuffled_morans_i,
        &[-0.072269, 0.169748, 0.028571, 0.028571, -0.213445, -0.455462, -0.072269, -0.556303, -0.031933]
    ));
    assert!(close(&[test.morans_i, test.p_clumped, test.p_dispersed], &[0.270588, 0.100000, 1.000000]));
    assert!(
        close(&test.patches_by_size, &[1.0, 0.0, 1.0])
            && close(&test.shuffled_patches_by_size, &[1.111111, 0.777778, 0.444444])
    );
    assert_eq!(stats::shuffle_test(&Array2::ones((3, 3)), Edges::Torus, Connectivity::Four, 9, 5)?, None);
    Ok(())
}

#[test]
fn moments() {
    let mut sample: Moments = [1.0, 2.0].into_iter().collect();
    sample.add(3.0);
    assert_eq!((sample.count(), sample.mean(), sample.sd()), (3, Some(2.0), Some(1.0)));
    // t is 4.302653 at two degrees of freedom.
    assert!((sample.ci95().unwrap().1 - (2.0 + 4.302_653 / 3f64.sqrt())).abs() < 1e-6);
    assert_eq!(Moments::default().mean(), None);
}

#[test]
fn the_game_of_life() -> Result<()> {
    assert_eq!(GameOfLife::default().board, Array2::<u8>::zeros((20, 20)));
    let mut game = GameOfLife::new(array![[1, 1, 0, 1], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]);
    assert_eq!([game.neighbour_sum(3, 0), game.neighbour_sum(0, 4)], [3, 2]);
    game.next_pattern()?;
    assert_eq!(game.clone().to_string(), "*   \n*   \n    \n*   \n");
    Ok(())
}

#[test]
fn print_board_prints_the_board() {
    if std::env::var_os("BIOMAT_PRINT_BOARD").is_some() {
        return GameOfLife::new(array![[1, 0, 1], [0, 1, 0]]).print_board().unwrap();
    }
    // Only another process can read this one's standard output.
    let mut again = std::process::Command::new(std::env::current_exe().unwrap());
    let printed = again.arg("print_board").env("BIOMAT_PRINT_BOARD", "1").output().unwrap().stdout;
    assert!(String::from_utf8(printed).unwrap().contains("* *\n * \n"));
}
