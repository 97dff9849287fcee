//! The shortest ways to make, evolve, load and save a board.

use std::path::Path;

use ndarray::{Array2, ArrayRef2};

use crate::matrix;
use crate::output::board;
use formats::{Input, ReadOptions, Writer};
use sim::error::{Error, Result};
use sim::grid::{Grid, Size, Stream};
use sim::model::{Choices, Model};
use sim::run::Run;

/// NumPy's `randint(0, 2, shape)` after `numpy.random.seed(seed)`, cell for cell.
///
/// # Errors
/// An empty or oversized shape.
pub fn random_board(shape: (usize, usize), seed: u32) -> Result<Array2<u8>> {
    let size = Size::new(shape.0, shape.1).checked()?;
    if size.cells() <= matrix::MOST_CELLS {
        return Ok(matrix::random(size, None, &mut Stream::new(seed)));
    }
    Run::random(Model::YELLOWSTONE, shape, None, seed)?.board()
}

/// The board after some iterations. On infinite edges it is cropped to its live cells.
///
/// ```
/// use biomat::{Model, evolve, ndarray::array};
///
/// let blinker = array![[0, 0, 0, 0], [1, 1, 1, 0], [0, 0, 0, 0], [0, 0, 0, 0]];
/// let next = evolve(&blinker, Model::CLASSIC, 1)?;
/// assert_eq!(next.column(1).to_vec(), [1, 1, 1, 0]);
/// # Ok::<(), biomat::Error>(())
/// ```
///
/// # Errors
/// A board with no cells or with a value other than 0 and 1, or chances or a synchrony below 1,
/// which need the seed that [`Run::from_board`] takes.
pub fn evolve(board: &ArrayRef2<u8>, model: Model, iterations: u64) -> Result<Array2<u8>> {
    if model.is_stochastic() {
        return Err(Error::settings("chances and a synchrony below 1 need a seed; use Run::from_board"));
    }
    let mut run = Run::from_board(model, board, 0)?;
    run.advance(iterations)?;
    run.board()
}

/// The board and model that `biomat --init` would start from: a file in any of its formats, or a
/// built-in pattern.
///
/// ```
/// let (glider, model) = biomat::load_board("glider")?;
/// assert_eq!(biomat::evolve(&glider, model, 4)?, glider);
/// # Ok::<(), biomat::Error>(())
/// ```
///
/// # Errors
/// A missing, damaged or ambiguous file. A picture is ambiguous, and needs [`load_picture`].
pub fn load_board(source: impl AsRef<Path>) -> Result<(Array2<u8>, Model)> {
    loaded(source.as_ref(), &ReadOptions::default())
}

/// The same for a picture or a raster, of which `alive` says what `--alive` does, such as `"dark"` or `"1,2"`.
/// With no `threshold`, Otsu's is taken.
///
/// # Errors
/// A missing or damaged file, or one whose shades do not fall into two groups when there is no threshold.
pub fn load_picture(
    source: impl AsRef<Path>,
    alive: &str,
    threshold: Option<f64>,
) -> Result<(Array2<u8>, Model)> {
    loaded(source.as_ref(), &ReadOptions { alive: Some(alive.parse()?), threshold, ..ReadOptions::default() })
}

fn loaded(source: &Path, options: &ReadOptions) -> Result<(Array2<u8>, Model)> {
    let pattern = formats::load(&Input::named(source), options)?;
    let model = pattern.model_with(Choices::default())?;
    Ok((pattern.placed(model.edges(), None, None)?.to_array()?, model))
}

/// Writes a board as `.csv`, `.npy`, `.rle`, `.cells`, `.txt` or `.png`, by the path's extension.
/// The last four record the model too. A file of that name is replaced, whole or not at all.
///
/// # Errors
/// Another extension, a board that is not of 0s and 1s, or a failure to write.
pub fn save_board(path: impl AsRef<Path>, board: &ArrayRef2<u8>, model: Model) -> Result<()> {
    board::write_board(path.as_ref(), Writer::for_path(path.as_ref())?, &Grid::from_array(board)?, model)
}
