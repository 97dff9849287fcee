//! Sends a glider round the 20 x 20 torus until it is back where it began.

use biomat::GameOfLife;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut game = GameOfLife::default();
    for cell in [(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)] {
        game.board[cell] = 1;
    }
    let start = game.board.clone();
    println!(
        "The cell at row 19, column 1 has {} live neighbour, across the border.",
        game.neighbour_sum(19, 1)
    );

    for generation in 1.. {
        game.next_pattern()?;
        if game.board == start {
            game.print_board()?;
            println!("Back at the start after {generation} generations.");
            break;
        }
    }
    Ok(())
}
