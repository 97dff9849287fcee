//! ESRI's and GRASS's ASCII grids. The header sets the length of a row, not the line breaks.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::{Raster, checked_size, square_cells};
use crate::text::{self, Line, lines};
use crate::{Note, Parsed, room_for};
use sim::message;
use sim::model::{Scale, Unit};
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
/// Far more than a header or a .prj file takes.
const MOST_HEADER_BYTES: u64 = 1 << 16;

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

    /// A cell's width and height, in units that the grid does not name.
    fn cell_sides(&self) -> Option<(f64, f64)> {
        let step = |high, low, cells| Some((self.number(high)? - self.number(low)?) / self.number(cells)?);
        let square = self.number("cellsize").map(|side| (side, side));
        square
            .or(self.number("dx").zip(self.number("dy")))
            .or(step("east", "west", "cols").zip(step("north", "south", "rows")))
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
    // The header may give a mark that is a 32-bit float to more digits than the cells do.
    let is_mark =
        |value: f64, mark: f64| value == mark || mark.abs() > 1e30 && (value / mark - 1.0).abs() < 1e-5;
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
    Raster::of_numbers(size, values)
}

/// The size of a grid's cells, if a .prj file beside it gives their unit. A note says why that is not enough.
pub fn cell_size(path: &Path, grid: &[u8], notes: &mut Vec<Note>) -> Option<Scale> {
    let mut projection = Vec::new();
    let file =
        ["prj", "PRJ"].iter().map(|extension| path.with_extension(extension)).find(|path| path.is_file())?;
    File::open(file).ok()?.take(MOST_HEADER_BYTES).read_to_end(&mut projection).ok()?;
    let start = text::decode(&grid[..grid.len().min(MOST_HEADER_BYTES as usize)]).ok()?;
    let (width, height) = Header::of(&start).cell_sides()?;
    let Some(metres) = metres_per_unit(&text::decode(&projection).ok()?.to_ascii_uppercase()) else {
        notes.push("the .prj file beside it gives no unit of length, so its cells have no known size".into());
        return None;
    };
    let side = square_cells(width * metres, height * metres, Unit::Metre);
    side.map_err(|reason| notes.push(reason.into())).ok()
}

/// From well-known text, in which a projection's own unit comes last, or from ArcInfo's older keywords.
fn metres_per_unit(projection: &str) -> Option<f64> {
    if let Some(start) = ["PROJCS[", "PROJCRS[", "LOCAL_CS["].iter().find_map(|key| projection.find(key)) {
        let horizontal = projection[start..].split("VERT").next()?;
        let (name, rest) = horizontal.rsplit_once("UNIT[")?.1.split_once(',')?;
        return rest.split([',', ']']).next()?.trim().parse().ok().filter(|_| !name.contains("DEGREE"));
    }
    projection.lines().any(|line| words(line).eq(["UNITS", "METERS"])).then_some(1.0)
}
