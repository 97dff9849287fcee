//! A board that is saved on its own, by a game or by the library.

use std::io::ErrorKind;
use std::path::Path;

use crate::output::{self, Transaction};
use formats::{Stamp, Writer};
use sim::error::{IoContext, Result};
use sim::grid::Grid;
use sim::model::Model;

/// Whether [`write_board`] would replace something.
pub fn would_replace(path: &Path) -> bool {
    output::is_taken(path) && !path.is_dir()
}

/// Replaces any file of this name that is not read-only, whole or not at all.
pub fn write_board(path: &Path, writer: Writer, board: &Grid, model: Model) -> Result<()> {
    writer.check_size(board.size())?;
    if output::names_a_folder(path) {
        return Err(ErrorKind::IsADirectory.into()).trying_to("write", path);
    }
    if output::is_read_only(path) {
        return Err(ErrorKind::PermissionDenied.into()).trying_to("write", path);
    }
    let mut transaction = Transaction::new(&());
    transaction.write(path, |_| true, |out| writer.write(board, Stamp::of(board, model, None), out))?;
    transaction.commit()
}
