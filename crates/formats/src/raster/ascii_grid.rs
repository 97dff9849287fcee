//! ESRI's and GRASS's ASCII grids. The header sets the length of a row, not the line breaks.

use super::{Raster, checked_size, is_mark};
use crate::place::Affine;
use crate::text::{Line, lines};
use crate::{Parsed, room_for};
use sim::grid::Size;
use sim::message;
use sim::wording::{count, excerpt};

const KEYS: [&str; 23] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
    "nodata",
    "byteorder",
    "north",
    "south",
    "east",
    "west",
    "rows",
    "cols",
    "null",
    "type",
    "multiplier",
    "proj",
    "zone",
];
const MOST_TITLES: usize = 3;

/// Each key, in lower case, with its value.
struct Header<'a>(Vec<(String, Line<'a>)>);

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '\t', ';', '"']).filter(|word| !word.is_empty())
}

fn number(word: &str) -> Option<f64> {
    // Programs in many countries write decimal commas.
    word.parse().or_else(|_| word.replace(',', ".").parse()).ok()
}

impl<'a> Header<'a> {
    fn of(text: &'a str) -> Self {
        let entry = |line: Line<'a>| {
            let (key, value) = line.text.trim_start().split_once([' ', '\t', ':', ';', ','])?;
            let value = words(value.trim_matches([' ', '\t', ':', ','])).next()?;
            let key = key.trim_matches('"').to_ascii_lowercase();
            KEYS.contains(&key.as_str()).then_some((key, Line { text: value, ..line }))
        };
        let content = lines(text).filter(|line| !line.is_blank() && !line.is_comment());
        let titles = content.clone().take(MOST_TITLES).take_while(|&line| entry(line).is_none()).count();
        Self(content.skip(titles).map_while(entry).take(KEYS.len()).collect())
    }

    fn value(&self, key: &str) -> Option<Line<'a>> {
        self.0.iter().find(|(own, _)| own == key).map(|&(_, value)| value)
    }

    fn number(&self, key: &str) -> Option<f64> {
        number(self.value(key)?.text)
    }

    /// What it calls the numbers of rows and columns, if it is a grid's header.
    fn size_keys(&self) -> Option<[&'static str; 2]> {
        let has = |key| self.value(key).is_some();
        if has("nrows") && has("ncols") {
            return Some(["nrows", "ncols"]);
        }
        (has("rows") && has("cols") && has("north")).then_some(["rows", "cols"])
    }

    /// From columns and rows to coordinates.
    fn transform(&self, Size { rows, cols }: Size) -> Option<Affine> {
        if let [Some(north), Some(south), Some(east), Some(west)] =
            ["north", "south", "east", "west"].map(|key| self.number(key))
        {
            return Some(Affine([
                (east - west) / cols as f64,
                0.0,
                west,
                0.0,
                (south - north) / rows as f64,
                north,
            ]));
        }
        let [width, height] = ["dx", "dy"].map(|key| self.number("cellsize").or(self.number(key)));
        let corner = |corner, centre, side: f64| {
            self.number(corner).or(self.number(centre).map(|place| place - side / 2.0))
        };
        let (west, south) =
            (corner("xllcorner", "xllcenter", width?)?, corner("yllcorner", "yllcenter", height?)?);
        Some(Affine([width?, 0.0, west, 0.0, -height?, south + rows as f64 * height?]))
    }
}

pub fn looks_like(text: &str) -> bool {
    Header::of(text).size_keys().is_some()
}

pub fn read(text: &str) -> Parsed<Raster> {
    let header = Header::of(text);
    let missing = "it has no header that gives ncols and nrows, or GRASS's rows and cols";
    let keys = header.size_keys().ok_or(missing)?;
    let [rows, cols] = keys.map(|key| {
        let line = header.value(key).ok_or(missing)?;
        let side = number(line.text).filter(|side| side.fract() == 0.0 && *side >= 1.0);
        side.ok_or_else(|| {
            line.fault(format!("{key} is {}; make it a whole number above 0", excerpt(line.text)))
        })
    });
    let size = checked_size(rows? as u64, cols? as u64)?;

    let mark =
        ["nodata_value", "nodata", "null"].iter().find_map(|key| header.value(key)).map(|line| line.text);
    // ESRI's grids have this mark unless they name another.
    let no_data = mark.map_or((keys[0] == "nrows").then_some(-9999.0), number);
    let multiplier = header.number("multiplier").unwrap_or(1.0);
    let value = |word: &str| match number(word) {
        Some(value) if no_data.is_some_and(|mark| is_mark(value, mark)) => Some(f64::NAN),
        Some(value) if !value.is_infinite() => Some(value * multiplier),
        _ => (mark == Some(word) || ["*", "NA"].contains(&word)).then_some(f64::NAN),
    };
    let last_of_header = header.0.last().map_or(0, |(_, line)| line.number);
    let body = lines(text).filter(|line| line.number > last_of_header && !line.is_comment());
    // With no spaces to part them, or with spaces after them, commas are not decimal marks.
    let cells = body.flat_map(|line| {
        let has_commas =
            line.text.contains(", ") || !line.text.trim().contains([' ', '\t', ';']) && size.cols > 1;
        let words = line.text.split(move |c| matches!(c, ' ' | '\t' | ';' | '"') || has_commas && c == ',');
        words.filter(|word| !word.is_empty()).map(move |word| (line, word))
    });

    let found = cells.clone().count() as u64;
    if found != size.cells() {
        let fix = if found < size.cells() {
            "it is probably cut short, so copy it again"
        } else {
            "correct the header"
        };
        let ([rows, cols], promised) = (keys, count(size.cells(), "value"));
        return Err(message!(
            "{rows} {} and {cols} {} promise {promised}, but it holds {found}; {fix}",
            size.rows,
            size.cols
        ));
    }
    let mut values = room_for(size)?;
    for (line, word) in cells {
        let fault = || line.fault(format!("{} is not a number or the mark for no data", excerpt(word)));
        values.push(value(word).ok_or_else(fault)?);
    }
    Ok(Raster {
        transform: header.transform(size).filter(Affine::is_sound),
        ..Raster::of_numbers(size, values)?
    })
}
