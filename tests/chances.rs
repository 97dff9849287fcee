//! The Rust API of rules with chances.

use biomat::ndarray::array;
use biomat::{Chances, Model, Result, evolve, load_board, save_board};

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
