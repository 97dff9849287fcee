//! The Rust API of rules with chances, and of sites.

use biomat::ndarray::array;
use biomat::{
    Chances, Connectivity, Edges, Model, Result, Run, Site, Update, evolve, load_board, save_board,
};

#[test]
fn tables_are_made_checked_and_saved() -> Result<()> {
    let sheltered = Chances::spread(0.5, 0.5, 1.0, 0.75)?;
    assert_eq!(
        [false, true].map(|alive| sheltered.by_count(alive)),
        [[0.75, 0.875, 1.0, 1.0, 1.0], [0.5, 0.625, 0.75, 0.875, 1.0]]
    );
    assert!(Chances::new(&[0.5; 5], &[0.5; 7]).is_err() && Chances::spread(2.0, 0.0, 0.0, 0.0).is_err());

    let table = Chances::new(&[0.5; 7], &[1.0; 7])?;
    let (model, board) = (Model::YELLOWSTONE.with_chances(table)?, array![[1, 0]]);
    assert_eq!((model.rule(), model.chances()), ("B0123456/S0123456H".parse()?, Some(&table)));
    assert!(evolve(&board, model, 1).is_err());
    let folder = tempfile::tempdir().unwrap();
    save_board(folder.path().join("mat.rle"), &board, model)?;
    assert_eq!(load_board(folder.path().join("mat.rle"))?, (board, model));
    Ok(())
}

#[test]
fn a_site_bars_births_and_takes_damage() -> Result<()> {
    let everywhere = Model::new("B01234/S01234V".parse()?, Update::Synchronous, Edges::Dead)?;
    let site = Site::new((2, 3))?
        .with_mask(&array![[0, 1, 1], [1, 1, 1]])?
        .with_habitat(&array![[1.0, 0.001, 1.0], [f64::NAN, 0.999, 1.0]])?
        .with_damage(&array![[0, 0, 1], [0, 0, 0]], 2)?;
    let mut run = Run::from_board(everywhere, &array![[1, 0, 0], [1, 0, 0]], 0)?.on(&site)?;
    assert_eq!(run.board()?, array![[0, 0, 0], [0, 0, 0]]);
    run.advance(2)?;
    assert_eq!((run.board()?, run.stats(Connectivity::Four)?.cover), (array![[0, 0, 0], [0, 1, 1]], 0.5));
    Ok(())
}

#[test]
fn a_site_that_cannot_be_is_refused() -> Result<()> {
    let (site, pool) = (Site::new((1, 2))?, Site::spring((1, 2))?);
    assert_eq!(pool, array![[35.0, 35.0]]);
    let faults = [
        site.clone().with_mask(&array![[0, 0]]),
        site.clone().with_mask(&array![[1], [1]]),
        site.clone().with_habitat(&pool),
        site.clone().with_temperature(&pool, [3.0, 2.0, 1.0]),
        site.clone().with_damage(&array![[0, 2]], 0),
        Site::new((0, 1)),
    ];
    assert!(
        faults.iter().all(Result::is_err) && Run::random(Model::CLASSIC, (2, 2), None, 0)?.on(&site).is_err()
    );
    Ok(())
}
