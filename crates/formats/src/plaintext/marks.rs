//! Rectangles in two characters of their author's choice, respelled in `O` and `.`.

use super::{DEAD, is_cell, is_prose};
use crate::text::{Line, UNREADABLE, lines};
use crate::{Parsed, preamble};
use sim::message;

const ALSO_DEAD: [char; 6] = ['·', '□', '░', '⬜', '○', '~'];

fn is_dead(mark: char) -> bool {
    DEAD.contains(&mark) || ALSO_DEAD.contains(&mark)
}

/// The characters that some lines use besides spaces, if they are at most two and not those of a table.
fn marks<'a>(lines: impl IntoIterator<Item = Line<'a>>) -> Option<Vec<char>> {
    let mut marks = Vec::new();
    for c in lines.into_iter().flat_map(|line| line.text.trim_end().chars()).filter(|&c| c != ' ') {
        if !marks.contains(&c) {
            marks.push(c);
            if marks.len() > 2 || "\t,;|\"".contains(c) || marks.contains(&'0') && marks.contains(&'1') {
                return None;
            }
        }
    }
    Some(marks)
}

/// A comment, a title or a size.
fn stands_above(line: &Line) -> bool {
    let is_title = marks([*line]).is_none() && (is_prose(line) || line.is_comment());
    let is_size = preamble::numbers(line).is_some_and(|numbers| numbers.iter().all(|&number| number > 1));
    line.text.is_empty() || line.text.starts_with('!') || is_title || is_size
}

/// The plain text and a note of what was done, if one of the two characters is known to mean empty.
pub fn respelled(text: &str) -> Parsed<Option<(String, String)>> {
    let rows = lines(text).skip_while(stands_above);
    let Some(marks) = marks(rows.clone()) else { return Ok(None) };
    // Spaces at the end of a row are cells only if nothing else stands for a dead one.
    let width = |line: &Line| if marks.len() == 2 { line.text.trim_end() } else { line.text }.chars().count();
    let rows = Vec::from_iter(rows.filter(|line| width(line) > 0));
    let is_rectangle = rows.len() > 1 && rows.iter().all(|line| width(line) == width(&rows[0]).max(2));
    let is_number = |word: &str| word.parse::<f64>().is_ok();
    if !is_rectangle || rows.iter().all(|line| line.text.split_whitespace().all(is_number)) {
        return Ok(None);
    }
    if marks.contains(&UNREADABLE) {
        return Err(
            "it is drawn in characters that are not UTF-8; save the file as that, or draw it in O and ."
                .into(),
        );
    }
    let has_gaps = || rows.iter().any(|line| line.text.contains("  "));
    let (dead, live) = match marks[..] {
        [only] => (' ', only),
        [dead, live] | [live, dead] if is_dead(dead) => (dead, live),
        ['0', live] | [live, '0'] => ('0', live),
        [a, b] if is_cell(a) && is_cell(b) && !a.eq_ignore_ascii_case(&b) && !has_gaps() => {
            return Err(message!(
                "it is drawn in {a:?} and {b:?}, and either may mean alive; replace the empty one with ."
            ));
        }
        _ => return Ok(None),
    };
    if is_dead(live) || is_cell(dead) && is_cell(live) {
        return Ok(None);
    }
    let plain = |c| match c {
        _ if c == live => 'O',
        _ if c == dead && c != ' ' => '.',
        _ => c,
    };
    let (above, body) = text.split_at(rows[0].text.as_ptr().addr() - text.as_ptr().addr());
    let note = format!("{live:?} was read as alive and {dead:?} as empty");
    Ok(Some((above.chars().chain(body.chars().map(plain)).collect(), note)))
}
