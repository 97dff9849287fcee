//! The numbers that programs write above their cells: a size, and perhaps a number of steps or of pairs.

use crate::text::Line;
use sim::grid::Size;

pub const MOST_NUMBERS: usize = 4;

/// The numbers on a line that holds a few and nothing else, such as `7 8` or `10 x 10`.
pub fn numbers(line: &Line) -> Option<Vec<usize>> {
    let words = line
        .text
        .split([' ', '\t', ',', ';', '|', '"', 'x', 'X', '×', '*'])
        .filter(|word| !matches!(*word, "" | "by"));
    // With a leading zero, digits are a row of cells.
    let number = |word: &str| word.parse().ok().filter(|_| word == "0" || !word.starts_with(['0', '+']));
    let numbers: Vec<usize> = words.take(MOST_NUMBERS + 1).map(number).collect::<Option<_>>()?;
    let starts_with_a_blank = line.text.trim_start_matches(' ').starts_with([',', ';', '|']);
    ((1..=MOST_NUMBERS).contains(&numbers.len()) && !starts_with_a_blank).then_some(numbers)
}

/// How many of the first lines could be a preamble, with their numbers, longest first. Some lines are always left.
pub fn candidates(lines: &[Line]) -> Vec<(usize, Vec<usize>)> {
    let (mut candidates, mut all) = (Vec::new(), Vec::new());
    for (index, own) in lines[..lines.len().saturating_sub(1)].iter().map_while(numbers).enumerate() {
        let is_row_of_cells = own.len() > 1 && own.iter().all(|&number| number <= 1);
        all.extend(own);
        if all.len() > MOST_NUMBERS || is_row_of_cells {
            break;
        }
        candidates.insert(0, (index + 1, all.clone()));
    }
    candidates
}

/// The sizes that two of the numbers may give, either way round, likeliest first.
pub fn oblongs(numbers: &[usize]) -> impl Iterator<Item = Size> {
    numbers.windows(2).flat_map(|pair| [Size::new(pair[0], pair[1]), Size::new(pair[1], pair[0])])
}

/// Those, and the square whose side is the first number.
pub fn sizes(numbers: &[usize]) -> impl Iterator<Item = Size> {
    oblongs(numbers).chain(numbers.first().map(|&side| Size::new(side, side)))
}
