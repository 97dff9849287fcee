//! Results as plain data, laid out so that NumPy can take them as they are.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use serde::Serialize;

use super::{Kept, Replay};
use crate::error::{Error, Result};
use crate::grid::{Grid, reserve};
use crate::progress::Progress;
use crate::study::Run;

pub enum Datum {
    Nothing,
    Text(String),
    Json(String),
    Bytes(Vec<u8>),
    Board(Board),
    Table(Vec<(String, Column)>),
    Matrix { cols: usize, values: Vec<f64> },
    List(Vec<Datum>),
    Fields(Vec<(&'static str, Datum)>),
    Kept(Arc<Kept>),
    Replay(Box<Replay>),
}

/// Each row is whole bytes, with its first cell in the lowest bit.
pub struct Board {
    pub rows: usize,
    pub cols: usize,
    pub alive: Vec<u8>,
    /// If some cells are outside the study area.
    pub inside: Option<Vec<u8>>,
}

#[derive(Debug, PartialEq)]
pub enum Column {
    Whole(Vec<i64>),
    /// With NaN for an empty field.
    Real(Vec<f64>),
    /// Each text once, and every row's place among them.
    Text(Vec<String>, Vec<i64>),
}

impl Board {
    pub(super) fn new(board: &Grid, inside: Option<&Grid>) -> Result<Self> {
        let size = board.size();
        let packed = |grid: &Grid| -> Result<Vec<u8>> {
            let mut bytes = reserve((size.rows * size.cols.div_ceil(64) * 8) as u64, size)?;
            let words = (0..size.rows).flat_map(|row| &grid.row(row)[..size.cols.div_ceil(64)]);
            words.for_each(|word| bytes.extend(word.to_le_bytes()));
            Ok(bytes)
        };
        Ok(Self {
            rows: size.rows,
            cols: size.cols,
            alive: packed(board)?,
            inside: inside.map(packed).transpose()?,
        })
    }

    pub(super) fn of(run: &Run) -> Result<Self> {
        run.with_board(|board| Self::new(board, run.experiment().domain(board).inside))
    }
}

impl Datum {
    pub(super) fn json(value: &impl Serialize) -> Result<Self> {
        serde_json::to_string(value).map(Self::Json).map_err(Error::report)
    }

    /// The columns of a CSV file, so that they are the command line's whatever it adds.
    pub(super) fn table(csv: &[u8], progress: &dyn Progress) -> Result<Self> {
        let mut reader = csv::Reader::from_reader(csv);
        let names = Vec::from_iter(reader.headers().map_err(Error::report)?.iter().map(String::from));
        let mut columns = Vec::from_iter(names.iter().map(|_| (Column::Whole(Vec::new()), HashMap::new())));
        let mut record = csv::StringRecord::new();
        while reader.read_record(&mut record).map_err(Error::report)? {
            columns.iter_mut().zip(&record).for_each(|((column, places), field)| column.push(field, places));
            progress.check()?;
        }
        Ok(Self::Table(names.into_iter().zip(columns.into_iter().map(|(column, _)| column)).collect()))
    }

    pub(super) fn written_table(
        write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let mut csv = Vec::new();
        write(&mut csv).map_err(Error::report)?;
        Self::table(&csv, progress)
    }
}

impl Column {
    /// A column takes the narrowest type that holds all of its fields.
    fn push(&mut self, field: &str, places: &mut HashMap<String, i64>) {
        let real = || if field.is_empty() { Some(f64::NAN) } else { field.parse().ok() };
        match self {
            Self::Whole(numbers) if let Ok(number) = field.parse() => numbers.push(number),
            Self::Real(numbers) if let Some(number) = real() => numbers.push(number),
            Self::Text(texts, rows) => rows.push(places.get(field).copied().unwrap_or_else(|| {
                places.insert(field.into(), texts.len() as i64);
                texts.push(field.into());
                texts.len() as i64 - 1
            })),
            Self::Whole(numbers) => {
                *self = Self::Real(numbers.iter().map(|&number| number as f64).collect());
                self.push(field, places);
            }
            Self::Real(numbers) => {
                let written = |number: &f64| if number.is_nan() { String::new() } else { number.to_string() };
                let earlier = Vec::from_iter(numbers.iter().map(written));
                *self = Self::Text(Vec::new(), Vec::new());
                earlier.iter().map(String::as_str).chain([field]).for_each(|field| self.push(field, places));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_column_takes_the_narrowest_type_that_holds_it() {
        let Ok(Datum::Table(table)) = Datum::table(b"a,b,c\n1,2,\n3,0.5,\"x,y\"\n-4,1,\n", &()) else {
            panic!()
        };
        let texts = Column::Text(vec![String::new(), "x,y".into()], vec![0, 1, 0]);
        let expected =
            [("a", Column::Whole(vec![1, 3, -4])), ("b", Column::Real(vec![2.0, 0.5, 1.0])), ("c", texts)];
        assert_eq!(table, expected.map(|(name, column)| (name.to_string(), column)));
    }
}
