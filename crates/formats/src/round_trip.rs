//! What must hold of every reader and writer. The property tests and the fuzzer both assert it.

use crate::{ReadOptions, Stamp, Writer, read_bytes};
use sim::grid::Grid;
use sim::model::{Choices, Edges, Model};

/// Every format gives back the cells, and those with a stamp also their place and the model.
pub fn assert_saves_read_back(board: &Grid, model: Model) {
    for writer in [Writer::Csv, Writer::Npy, Writer::Rle, Writer::Cells, Writer::Coordinates, Writer::Png] {
        let mut bytes = Vec::new();
        writer.write(board, Stamp::of(board, model, None), &mut bytes).unwrap();
        let case = format!("{writer:?} of {board:?} under {model}");
        let pattern = read_bytes("saved", &bytes, &ReadOptions::default())
            .unwrap_or_else(|error| panic!("{error}: {case}"));
        let read_model = pattern.model_with(Choices::default()).unwrap();
        let read = pattern.placed(read_model.edges(), None, None).unwrap();
        if matches!(writer, Writer::Csv | Writer::Npy) {
            assert_eq!(&read.moved_to(board.frame().top, board.frame().left), board, "{case}");
        } else {
            assert_eq!((&read, read_model), (board, model), "{case}");
        }
    }
}

/// Any bytes are refused or read without a panic, and what is read can be saved.
pub fn read_anything(bytes: &[u8]) {
    if let Ok(map) = super::map::read(bytes) {
        assert_eq!(map.values.len() as u64, map.size.cells());
    }
    let Ok(pattern) = read_bytes("anything", bytes, &ReadOptions::default()) else { return };
    let Ok(model) = pattern.model_with(Choices::default()) else { return };
    match pattern.placed(model.edges(), None, None) {
        Ok(board) if board.size().cells() > 10_000 => {}
        Ok(board) if model.edges() == Edges::Infinite => {
            assert_saves_read_back(&board.trimmed().unwrap(), model)
        }
        Ok(board) => assert_saves_read_back(&board, model),
        Err(_) => {}
    }
}
