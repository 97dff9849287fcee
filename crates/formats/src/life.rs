//! Life 1.05 (blocks of pictures) and Life 1.06 (x y pairs).

use crate::text::{Line, filled_lines, lines};
use crate::{Anchor, Format, Parsed, Pattern, plaintext, plot_runs, rule_named_in_file};
use sim::model::{Rule, RuleChoice};
use sim::wording::excerpt;

/// Which of the two a text is, by its first line or its `#P` blocks.
pub fn version(text: &str) -> Option<Format> {
    let first = filled_lines(text).next()?.text.trim().to_ascii_lowercase();
    match first.strip_prefix("#life").map(str::trim_start) {
        Some(version) if version.starts_with("1.06") => Some(Format::Life106),
        Some(version) if version.starts_with("1.0") => Some(Format::Life105),
        _ => {
            let blocks = lines(text).any(|line| block_corner(line).is_some_and(|corner| corner.is_ok()));
            (blocks && plaintext::looks_like(text)).then_some(Format::Life105)
        }
    }
}

/// The (row, column) of an `x y` pair.
fn pair(line: Line, text: &str) -> Parsed<(i64, i64)> {
    let mut numbers = text.split([' ', '\t', ',']).filter(|word| !word.is_empty()).map(str::parse::<i32>);
    match (numbers.next(), numbers.next(), numbers.next()) {
        (Some(Ok(x)), Some(Ok(y)), None) => Ok((y.into(), x.into())),
        _ => Err(line.fault(format!("{} is not two whole numbers, x then y", excerpt(text.trim())))),
    }
}

fn block_corner(line: Line) -> Option<Parsed<(i64, i64)>> {
    let rest = line.text.strip_prefix("#P")?;
    Some(if rest.trim().is_empty() { Ok((0, 0)) } else { pair(line, rest) })
}

fn rule(text: &str) -> Parsed<Option<RuleChoice>> {
    let mut rule = None;
    for line in lines(text) {
        if let Some(named) = line.text.strip_prefix("#R") {
            rule = Some(rule_named_in_file(named).map_err(|cause| line.fault(cause))?);
        } else if line.text.trim_end() == "#N" {
            rule = Some(RuleChoice::Bare(Rule::LIFE));
        }
    }
    Ok(rule)
}

pub fn read(text: &str, format: Format) -> Parsed<Pattern> {
    let cells = plot_runs(|plot| {
        let (mut row, mut left, mut in_block) = (0, 0, false);
        for line in filled_lines(text) {
            match (block_corner(line), format) {
                (Some(corner), Format::Life105) => ((row, left), in_block) = (corner?, true),
                _ if line.is_comment() && !(in_block && plaintext::is_row(line)) => {}
                (_, Format::Life105) => {
                    plaintext::plot_line(line, row, left, plot)?;
                    row += 1;
                }
                _ => pair(line, line.text).map(|(row, col)| plot(row, col, 1))?,
            }
        }
        Ok(())
    })?;
    let mut pattern = Pattern::new(cells, Anchor::Shape { drawn: None }, format);
    pattern.model.rule = rule(text)?;
    Ok(pattern)
}
