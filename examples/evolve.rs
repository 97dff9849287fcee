//! Evolves an `Array2` through the library: the headline run, without the files.

use biomat::ndarray::Array2;
use biomat::{Connectivity, Model, evolve, random_board, stats};

fn main() -> biomat::Result<()> {
    let start: Array2<u8> = random_board((20, 20), 42)?;
    let mat = evolve(&start, Model::YELLOWSTONE, 3)?;
    let stats = stats::measure(&mat, Model::YELLOWSTONE.edges(), Connectivity::Four)?;

    mat.rows().into_iter().for_each(|row| println!("{row:#}"));
    println!("{} live cells in {} patches", stats.population, stats.patches);
    Ok(())
}
