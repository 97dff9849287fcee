//! Finds the boards among all else that a program or a console printed.

/// The text without IPython's prompts and what was typed at them, if it has any. Its lines keep their numbers.
pub fn without_prompts(text: &str) -> Option<String> {
    fn after<'a>(line: &'a str, prompt: &str) -> Option<&'a str> {
        let (number, rest) =
            line.trim_start().strip_prefix(prompt)?.trim_start().strip_prefix('[')?.split_once("]:")?;
        number.chars().all(|c| c.is_ascii_digit() || c == ' ').then_some(rest)
    }
    let is_typed = |line: &str| after(line, "In").is_some() || line.trim_start().starts_with("...:");
    let has_prompts =
        text.contains("]:") && text.lines().any(|line| after(line, "Out").is_some() || is_typed(line));
    let shown = text.lines().map(|line| if is_typed(line) { "" } else { after(line, "Out").unwrap_or(line) });
    has_prompts.then(|| Vec::from_iter(shown).join("\n"))
}

/// Each stretch that looks like a board, in order. One that is far smaller than the others is something else.
pub fn boards(text: &str) -> Vec<&str> {
    let (mut found, mut done) = (Vec::new(), 0);
    for (start, end) in arrays(text) {
        found.extend(blocks(&text[done..start]));
        found.push(&text[start..end]);
        done = end;
    }
    found.extend(blocks(&text[done..]));
    let values =
        |board: &str| board.split([' ', ',', '\t', '\n', ';']).filter(|word| !word.is_empty()).count();
    let most = found.iter().map(|board| values(board)).max().unwrap_or(0);
    found.retain(|board| 3 * values(board) >= most);
    found
}

/// Where each list of lists of values starts and ends. One that is cut short runs to the end, to be refused.
fn arrays(text: &str) -> Vec<(usize, usize)> {
    let opens_row = |inside: &str| {
        let row = inside.trim_start().strip_prefix('[').map_or("", str::trim_start);
        row.starts_with(|c: char| c.is_ascii_digit())
            || ["True", "False", "true", "false", "nan", "np."].iter().any(|word| row.starts_with(word))
    };
    let (mut arrays, mut start, mut depth) = (Vec::new(), 0, 0);
    for (place, bracket) in text.match_indices(['[', ']']) {
        match (bracket, depth) {
            ("[", 0) if opens_row(&text[place + 1..]) => (start, depth) = (place, 1),
            (_, 0) => {}
            ("[", _) => depth += 1,
            _ => {
                depth -= 1;
                arrays.extend((depth == 0).then_some((start, place + 1)));
            }
        }
    }
    arrays.extend((depth > 0).then_some((start, text.len())));
    arrays
}

/// The runs of three or more lines of cells.
fn blocks(text: &str) -> Vec<&str> {
    let lines = Vec::from_iter(text.split_inclusive('\n').map(|line| (is_row(line), line.len())));
    let mut end = 0;
    let runs = lines.chunk_by(|a, b| a.0 == b.0).filter_map(|run| {
        let start = end;
        end += run.iter().map(|line| line.1).sum::<usize>();
        (run[0].0 && run.len() >= 3).then(|| &text[start..end])
    });
    runs.collect()
}

/// Whether a line holds cells, and is no title, count or ruled line.
fn is_row(line: &str) -> bool {
    let line = line.trim();
    let is_cell = |word: &str| {
        word.chars().all(|c| "oOxX".contains(c))
            || ["e", "true", "false", "nan", "na"].iter().any(|known| word.eq_ignore_ascii_case(known))
    };
    let is_count = line.parse::<f64>().is_ok() && (line.len() < 5 || line.contains(|c| !"01".contains(c)));
    let is_ruled = line.chars().all(|c| "-=_~`".contains(c));
    !is_count && !is_ruled && !line.contains(':') && line.split(|c: char| !c.is_alphabetic()).all(is_cell)
}
