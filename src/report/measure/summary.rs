//! What a measurement prints.

use super::names;
use crate::analysis::plot::Shift;
use crate::formats::{Alive, Reading};
use crate::report::memo::{Places, numbers};
use crate::report::tables;
use crate::study::measure::{Findings, Row};
use crate::words::{count, list, percent, rounded, thousands};

const MOST_ROWS: usize = 40;
const MOST_NOTES: usize = 8;

pub fn summary(Findings { rows, unreadable, overall, .. }: &Findings, places: &Places) -> String {
    let has_scale = rows.iter().any(|row| row.in_units.is_some());
    let or_dash = |text: Option<String>| text.unwrap_or("-".into());
    let cells = |(row, name): (&Row, String)| {
        let mut cells = vec![name, percent(row.cover), thousands(row.patches), thousands(row.largest_patch)];
        cells.push(or_dash(row.morans_i.map(|value| numbers::decimal(value, 3))));
        let area = row.in_units.map(|units| format!("{} {}²", rounded(units.live_area), units.unit.symbol()));
        cells.extend(has_scale.then(|| or_dash(area)));
        cells.extend(
            overall.iter().flat_map(|_| [row.gained, row.lost]).map(|cells| or_dash(cells.map(thousands))),
        );
        cells
    };
    let mut header = vec!["file", "cover", "patches", "largest", "Moran's I"];
    header.extend(has_scale.then_some("live area"));
    header.extend(overall.iter().flat_map(|_| ["gained", "lost"]));
    let short_names = names::short(&Vec::from_iter(rows.iter().map(|row| row.file.clone())));
    let mut table =
        tables::aligned(&header, rows.iter().zip(short_names).take(MOST_ROWS).map(cells).collect());
    if rows.len() > MOST_ROWS {
        table += &format!("and {} more in {}\n", thousands((rows.len() - MOST_ROWS) as u64), names::MEASURES);
    }
    let failed =
        if unreadable.is_empty() { String::new() } else { format!(", {} unreadable", unreadable.len()) };
    let alive = list(&readings(rows), "or");
    format!(
        "{} measured{failed}; alive: {alive}\n\n{table}\n{}\n",
        count(rows.len() as u64, "file"),
        places.told(true)
    )
}

/// What was taken to be alive, once for each way in which a file was read.
pub fn readings(rows: &[Row]) -> Vec<String> {
    let mut readings = Vec::new();
    for origin in rows.iter().map(|row| &row.source.origin) {
        let words = match (&origin.image, &origin.reading) {
            (Some(photo), Some(Reading::Shades)) => match (photo.colour, photo.dark_is_alive) {
                (Some(colour), true) => format!("the parts nearest in colour to {colour}"),
                (Some(colour), false) => format!("the parts furthest in colour from {colour}"),
                (None, true) => "the darker parts".into(),
                (None, false) => "the lighter parts".into(),
            },
            (_, Some(Reading::BlackAndWhite { black_is_alive: true })) => "the black parts".into(),
            (_, Some(Reading::BlackAndWhite { black_is_alive: false })) => "the white parts".into(),
            (_, Some(Reading::Classes { alive: Alive::Nonzero })) => "the cells that are not 0".into(),
            (_, Some(Reading::Classes { alive })) if *alive != Alive::Values(vec![1.0]) => {
                format!("the cells of value {alive}")
            }
            (Some(photo), Some(Reading::Measurements { .. })) => {
                format!("the {} values", if photo.dark_is_alive { "lower" } else { "higher" })
            }
            _ => "the marked cells".into(),
        };
        readings.extend((!readings.contains(&words)).then_some(words));
    }
    readings
}

/// `3 cells down and 1 cell left`.
pub fn in_words(Shift { down, right }: Shift) -> String {
    let steps =
        [(down, ["up", "down"]), (right, ["left", "right"])].into_iter().filter(|&(cells, _)| cells != 0);
    let words = steps.map(|(cells, ways)| {
        format!("{} {}", count(cells.unsigned_abs(), "cell"), ways[usize::from(cells > 0)])
    });
    list(&Vec::from_iter(words), "and")
}

/// What may make the numbers wrong.
pub fn warnings(rows: &[Row]) -> Vec<String> {
    let doubts =
        rows.iter().filter_map(|row| Some((row, row.source.origin.image.as_ref()?.doubt?.warning())));
    let shifts = rows.iter().filter(|row| row.source.is_astray()).filter_map(|row| {
        let shift = in_words(row.source.shifted?.shift);
        Some((row, format!("its ground seems shifted {shift} from the file before, which would count as gain and loss; try --align")))
    });
    let guesses = rows.iter().filter_map(|row| {
        let loan = row.source.borrowed_threshold.as_ref().filter(|loan| loan.from.is_none())?;
        Some((row, format!(
            "no photograph shows both kinds of ground, so the light was taken to be the same in all, and the threshold \
             to be {:.3}; see --threshold",
            loan.threshold
        )))
    });
    [grouped(doubts), grouped(shifts), grouped(guesses)].concat()
}

/// What was skipped, assumed or done.
pub fn notes(rows: &[Row]) -> Vec<String> {
    let own = rows.iter().flat_map(|row| {
        let photo = row.source.origin.image.as_ref();
        // A doubt is a warning, and of many files each would say its threshold, which the table has.
        let is_told = move |note: &str| {
            photo.is_some_and(|photo| {
                photo.doubt.is_some_and(|doubt| doubt.warning() == note)
                    || rows.len() > 1
                        && note.starts_with("cells ")
                        && note.contains(&photo.threshold.to_string())
            })
        };
        row.source.origin.notes.iter().filter(move |note| !is_told(note)).map(move |note| (row, note.clone()))
    });
    let loans = rows.iter().filter_map(|row| {
        let lender = row.source.borrowed_threshold.as_ref()?.from.as_ref()?;
        Some((row, format!("it shows one kind of ground, so it was read with the threshold of {lender}")))
    });
    let shifts = rows.iter().filter(|row| !row.source.is_astray()).filter_map(|row| {
        Some((
            row,
            format!(
                "its ground was shifted {} from the file before, and was aligned",
                in_words(row.source.shifted?.shift)
            ),
        ))
    });
    [grouped(own), grouped(loans), grouped(shifts)].concat()
}

/// A line for each remark, however many files it is about, up to a few lines.
fn grouped<'a>(remarks: impl Iterator<Item = (&'a Row, String)>) -> Vec<String> {
    let (mut groups, mut untold) = (Vec::<(&Row, u64, String)>::new(), 0);
    for (row, remark) in remarks {
        match groups.iter().position(|(.., known)| *known == remark) {
            Some(group) => groups[group].1 += 1,
            None if groups.len() < MOST_NOTES => groups.push((row, 0, remark)),
            None => untold += 1,
        }
    }
    let lines = groups.iter().map(|(first, others, remark)| match others {
        0 => format!("{}: {remark}", first.file),
        _ => format!("{}, like {}: {remark}", first.file, count(*others, "other file")),
    });
    lines.chain((untold > 0).then(|| format!("and {untold} more, which are in measure.json"))).collect()
}
