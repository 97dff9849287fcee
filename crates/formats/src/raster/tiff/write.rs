//! Boards and forecasts as GeoTIFFs, of one band in Deflate strips.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;

use super::geo_keys::*;
use super::tags::Tag;
use crate::place::Georeference;
use crate::place::projection::{Projection, Record};
use sim::stats::quadrat::Quadrat;

/// Marks a file whose NoData is outside, even if all the rest is alive.
pub const DESCRIPTION: &str = "biomat: NoData is outside the study area";
const STRIP_CELLS: usize = 1 << 18;
const PIXEL_IS_AREA: u16 = 1;

/// A tag, the code of its values' type, their number and their bytes.
type Entry = (Tag, u16, usize, Vec<u8>);

fn shorts(tag: Tag, values: &[u16]) -> Entry {
    (tag, 3, values.len(), values.iter().flat_map(|value| value.to_le_bytes()).collect())
}

fn longs(tag: Tag, values: &[usize]) -> Entry {
    (tag, 4, values.len(), values.iter().flat_map(|&value| (value as u32).to_le_bytes()).collect())
}

fn doubles(tag: Tag, values: &[f64]) -> Entry {
    (tag, 12, values.len(), values.iter().flat_map(|value| value.to_le_bytes()).collect())
}

fn text(tag: Tag, text: &str) -> Entry {
    (tag, 2, text.len() + 1, [text.as_bytes(), &[0]].concat())
}

/// 1 is alive, 0 is empty, and 255 is outside.
pub fn write_board(quadrat: &Quadrat, place: &Georeference, out: &mut dyn Write) -> io::Result<()> {
    let line = |row| {
        let mut cells = Vec::from_iter(quadrat.cells().row_cells(row).map(u8::from));
        let inside = quadrat.inside().into_iter().flat_map(|inside| inside.row_cells(row));
        cells
            .iter_mut()
            .zip(inside)
            .filter(|(_, is_inside)| !is_inside)
            .for_each(|(cell, _)| *cell = u8::MAX);
        cells
    };
    write(
        place,
        [shorts(Tag::Bits, &[8]), shorts(Tag::SampleFormat, &[1]), text(Tag::NoData, "255")],
        line,
        out,
    )
}

/// A chance for each cell of the quadrat, row by row. -1 is outside.
pub fn write_chances(
    chances: &[f64],
    quadrat: &Quadrat,
    place: &Georeference,
    out: &mut dyn Write,
) -> io::Result<()> {
    let cols = place.size.cols;
    let chance = |row, col| {
        if quadrat.inside().is_none_or(|inside| inside.get(row, col)) {
            chances[row * cols + col] as f32
        } else {
            -1.0
        }
    };
    let line = |row| (0..cols).flat_map(|col| chance(row, col).to_le_bytes()).collect();
    write(
        place,
        [shorts(Tag::Bits, &[32]), shorts(Tag::SampleFormat, &[3]), text(Tag::NoData, "-1")],
        line,
        out,
    )
}

fn write(
    place: &Georeference,
    kind: [Entry; 3],
    line: impl Fn(usize) -> Vec<u8>,
    out: &mut dyn Write,
) -> io::Result<()> {
    const HEADER: usize = 8;
    const DEFLATE: u16 = 8;
    let (rows, cols) = (place.size.rows, place.size.cols);
    let (strip_rows, mut body, mut offsets, mut lengths) =
        (STRIP_CELLS.div_ceil(cols).min(rows), Vec::new(), Vec::new(), Vec::new());
    for top in (0..rows).step_by(strip_rows) {
        let mut strip = ZlibEncoder::new(Vec::new(), Compression::fast());
        (top..rows.min(top + strip_rows)).try_for_each(|row| strip.write_all(&line(row)))?;
        let strip = strip.finish()?;
        offsets.push(HEADER + body.len());
        lengths.push(strip.len());
        body.extend(strip);
    }
    let mut entries = vec![
        longs(Tag::Width, &[cols]),
        longs(Tag::Height, &[rows]),
        shorts(Tag::Compression, &[DEFLATE]),
        shorts(Tag::Photometric, &[1]),
        text(Tag::Description, DESCRIPTION),
        longs(Tag::StripOffsets, &offsets),
        shorts(Tag::Bands, &[1]),
        longs(Tag::RowsPerStrip, &[strip_rows]),
        longs(Tag::StripLengths, &lengths),
    ];
    entries.extend(kind);
    entries.extend(match place.transform.0 {
        [a, 0.0, c, 0.0, e, f] if a > 0.0 && e < 0.0 => {
            vec![
                doubles(Tag::PixelScale, &[a, -e, 0.0]),
                doubles(Tag::TiePoints, &[0.0, 0.0, 0.0, c, f, 0.0]),
            ]
        }
        [a, b, c, d, e, f] => {
            vec![doubles(
                Tag::Transformation,
                [[a, b, 0.0, c], [d, e, 0.0, f], [0.0; 4], [0.0, 0.0, 0.0, 1.0]].as_flattened(),
            )]
        }
    });
    entries.extend(place.projection.as_deref().into_iter().flat_map(keys));
    entries.retain(|&(_, _, count, _)| count > 0);
    entries.sort_by_key(|&(tag, ..)| tag as u16);

    let mut directory = Vec::from((entries.len() as u16).to_le_bytes());
    for (tag, kind, count, mut bytes) in entries {
        body.resize(body.len().next_multiple_of(2), 0);
        if bytes.len() > 4 {
            let offset = ((HEADER + body.len()) as u32).to_le_bytes();
            body.extend(std::mem::replace(&mut bytes, offset.into()));
        }
        bytes.resize(4, 0);
        directory.extend(
            [&(tag as u16).to_le_bytes()[..], &kind.to_le_bytes(), &(count as u32).to_le_bytes(), &bytes]
                .concat(),
        );
    }
    body.resize(body.len().next_multiple_of(2), 0);
    let start = ((HEADER + body.len()) as u32).to_le_bytes();
    [&b"II*\0"[..], &start, &body, &directory, &[0; 4]].into_iter().try_for_each(|part| out.write_all(part))
}

fn keys(projection: &Projection) -> Vec<Entry> {
    let directory = |keys: &[[u16; 4]]| {
        shorts(Tag::GeoKeys, [&[[1, 1, 0, keys.len() as u16]], keys].concat().as_flattened())
    };
    let (model, area) = (|kind| [MODEL, 0, 1, kind], [RASTER_TYPE, 0, 1, PIXEL_IS_AREA]);
    match (&projection.record, projection.code.and_then(|code| u16::try_from(code).ok())) {
        (Record::GeoKeys { directory, numbers, text: words }, _) => {
            let mut keys = directory.clone();
            keys.as_chunks_mut()
                .0
                .iter_mut()
                .skip(1)
                .filter(|key| key[0] == RASTER_TYPE)
                .for_each(|key| *key = area);
            vec![shorts(Tag::GeoKeys, &keys), doubles(Tag::GeoNumbers, numbers), text(Tag::GeoText, words)]
        }
        (_, Some(code)) if projection.is_in_degrees => {
            vec![directory(&[model(GEOGRAPHIC), area, [GEOGRAPHIC_CODE, 0, 1, code]])]
        }
        (_, Some(code)) => vec![directory(&[model(PROJECTED), area, [PROJECTED_CODE, 0, 1, code]])],
        (Record::WellKnownText(words), None) => {
            let words = format!("{WELL_KNOWN}{words}|");
            let citation = [PROJECTED_CITATION, Tag::GeoText as u16, words.len() as u16, 0];
            vec![directory(&[model(USER_DEFINED), area, citation]), text(Tag::GeoText, &words)]
        }
        (Record::None, None) => Vec::new(),
    }
}
