//! Arrays and lists as Python, R and MATLAB print them, as rows of fields.

use super::row::{Delimiter, Row};
use crate::Parsed;
use crate::text::Line;

const OPENING: [char; 3] = ['[', '(', '{'];
const CLOSING: [char; 3] = [']', ')', '}'];

/// A row's text, with the number of the line that it starts on.
type Numbered = (usize, String);

pub fn rows(lines: &[Line]) -> Parsed<Option<Vec<Row<'static>>>> {
    let top = &lines[..lines.len().min(5)];
    let rows = if top.iter().any(|line| line.text.trim_start().starts_with("[,1]")) {
        Some(r_rows(lines)?)
    } else if top.iter().any(|line| is_matlab_heading(line) && line.text.contains("Columns 1 ")) {
        Some(matlab_rows(lines))
    } else {
        bracketed_rows(lines)?
    };
    let row =
        |(number, text): Numbered| Row { number, text: text.into(), delimiter: Delimiter::CommasOrSpaces };
    Ok(rows.map(|rows| rows.into_iter().map(row).collect()))
}

fn bracketed_rows(lines: &[Line]) -> Parsed<Option<Vec<Numbered>>> {
    let opens =
        |line: &Line| line.text.contains(OPENING) && opens_array(&Calls::default().removed_from(line.text));
    let Some(first) = lines.iter().take(10).position(opens) else { return Ok(None) };
    // In MATLAB's single pair of brackets a line is a row, but NumPy wraps a long row that it prints alone.
    let mut starts = lines[first..].iter().filter(|line| opens(line));
    let has_wrapped_rows = starts.clone().nth(1).is_some()
        && starts.all(|line| !line.text.contains(';') && !line.text.contains(" = "));
    let (mut calls, mut square_depth) = (Calls::default(), 0);
    let (mut rows, mut depth, mut nested) = (Vec::new(), 0usize, false);
    let mut row: Option<Numbered> = None;
    let mut after = &lines[first..];
    // What follows a whole nested array is not part of it.
    while let [line, later @ ..] = after
        && !(nested && depth == 0)
    {
        after = later;
        let text = calls.removed_from(line.text);
        let start = if depth == 0 && opens(line) { text.find(OPENING).unwrap_or(0) } else { 0 };
        for c in text[start..].chars().chain(['\n']) {
            square_depth += i32::from(c == '[') - i32::from(c == ']');
            if square_depth > 2 {
                return Err(
                    line.fault("the array has three dimensions, but a board has two; print one of them")
                );
            }
            match (c, &mut row) {
                _ if OPENING.contains(&c) => {
                    nested |= depth > 0;
                    depth += 1;
                    let unclosed = row.replace((line.number, String::new()));
                    if unclosed.is_some_and(|(_, text)| !text.trim().is_empty()) {
                        return Err(line.fault("a row is not closed before the next one opens"));
                    }
                }
                _ if CLOSING.contains(&c) => {
                    depth =
                        depth.checked_sub(1).ok_or_else(|| line.fault(format!("{c:?} closes nothing")))?;
                    rows.extend(row.take());
                }
                ('\n', Some((_, text))) if nested || has_wrapped_rows => text.push(' '),
                (';' | '\n', Some(_)) => {
                    rows.extend(row.replace((line.number + usize::from(c == '\n'), String::new())))
                }
                (_, Some((_, text))) => text.push(c),
                (_, None) if c.is_ascii_digit() => {
                    return Err(line.fault(format!("{c} stands outside any row's brackets")));
                }
                _ => {}
            }
        }
    }
    if depth > 0 {
        return Err("a bracket is never closed, so the file is probably cut short".into());
    }
    if let Some(line) = after.iter().find(|line| opens(line)) {
        return Err(line.fault(
            "a second array starts here, but a file holds one board; keep only the one that you mean",
        ));
    }
    let plain =
        |lines: &[Line]| lines.iter().map(|line| (line.number, line.text.to_string())).collect::<Vec<_>>();
    rows.retain(|(_, text)| !text.trim().is_empty());
    Ok(Some([plain(&lines[..first]), rows, plain(after)].concat()))
}

/// `[[0 1`, `(3, 4)`, `array([[`, `board = [`, but not a title such as `Spring 4 (2024)`.
fn opens_array(text: &str) -> bool {
    text.split_once(OPENING).is_some_and(|(before, after)| {
        let before = before.trim().trim_start_matches('"');
        let after = after.trim_start_matches(|c| OPENING.contains(&c) || c == ' ' || c == '\'');
        let holds_cells = after.is_empty()
            || after.starts_with(|c: char| c.is_ascii_digit() || c == '-')
            || ["True", "False", "true", "false", "nan", "NaN", "None", "null", "np."]
                .iter()
                .any(|word| after.starts_with(word));
        let leads_in = before.is_empty() || before.ends_with(['=', ':']) || before.ends_with("array");
        (leads_in || text.contains("[[")) && holds_cells && !after.contains("rows")
    })
}

/// Python's calls around values, such as `np.float64(1.0)` and `array([1, 0], dtype=uint8)`, which may span lines.
#[derive(Default)]
struct Calls {
    /// For each open bracket, whether it is a call's.
    open: Vec<bool>,
    /// How many brackets were open at the comma after a call's value, until that call ends.
    keywords_at: Option<usize>,
}

impl Calls {
    /// The line with only the values that those calls hold.
    fn removed_from(&mut self, line: &str) -> String {
        let mut plain = String::new();
        for c in line.chars() {
            let mut is_kept = self.keywords_at.is_none();
            if OPENING.contains(&c) {
                let before =
                    plain.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '.' || c == '_').len();
                let name = &plain[before..];
                let is_call = c == '('
                    && is_kept
                    && (name.starts_with("np.")
                        || name.ends_with("array")
                        || ["tensor", "matrix", "list"].contains(&name));
                if is_call {
                    plain.truncate(before);
                }
                self.open.push(is_call);
                is_kept &= !is_call;
            } else if CLOSING.contains(&c) {
                self.keywords_at.take_if(|depth| *depth == self.open.len());
                is_kept &= self.open.pop() != Some(true);
            } else if c == ',' && is_kept && self.open.last() == Some(&true) {
                (self.keywords_at, is_kept) = (Some(self.open.len()), false);
            }
            plain.extend(is_kept.then_some(c));
        }
        plain.replace("np.True_", "1").replace("np.False_", "0").replace("np.nan", "nan")
    }
}

/// R labels rows `[1,]` and columns `[,1]`, and prints a wide matrix in blocks of columns.
fn r_rows(lines: &[Line]) -> Parsed<Vec<Numbered>> {
    let mut rows: Vec<Numbered> = Vec::new();
    for line in lines {
        let labelled = line.text.trim_start().strip_prefix('[').and_then(|rest| rest.split_once(",]"));
        match labelled.map(|(label, cells)| (label.trim().parse::<usize>(), cells)) {
            Some((Ok(label), cells)) if label == rows.len() + 1 => rows.push((line.number, cells.into())),
            Some((Ok(label @ 1..), cells)) if label <= rows.len() => rows[label - 1].1 += cells,
            Some(_) => return Err(line.fault("the row before this one is missing")),
            None if line.text.contains("omitted") => return Err(line.fault("R left rows out; use write.csv")),
            None => {}
        }
    }
    Ok(rows)
}

fn is_matlab_heading(line: &Line) -> bool {
    let words = Vec::from_iter(line.text.split_whitespace().take(5));
    matches!(words[..], ["Columns", _, "through" | "and", _] | ["Column", _])
        && line.text.trim_end().trim_end_matches(':').ends_with(|c: char| c.is_ascii_digit())
}

/// MATLAB and Octave print a wide matrix in blocks, each under `Columns 1 through 13`.
fn matlab_rows(lines: &[Line]) -> Vec<Numbered> {
    let mut rows: Vec<Numbered> = Vec::new();
    for block in lines.split(is_matlab_heading).skip(1) {
        for (index, line) in block.iter().filter(|line| !line.is_blank()).enumerate() {
            match rows.get_mut(index) {
                Some((_, row)) => *row += &format!(" {}", line.text),
                None => rows.push((line.number, line.text.into())),
            }
        }
    }
    rows
}
