//! Matrix Market files, as SciPy's `mmwrite` and R's `writeMM` save them. They count from 1.

use crate::Parsed;
use crate::raster::{checked_size, zeros};
use crate::text::{Line, filled_lines};
use crate::values::Numbers;
use sim::message;
use sim::wording::{excerpt, thousands};

pub fn looks_like(text: &str) -> bool {
    banner(text).is_some()
}

/// What follows `%%MatrixMarket`, in lower case.
fn banner(text: &str) -> Option<String> {
    let first = filled_lines(text).next()?.text;
    Some(first.split_once("%MatrixMarket")?.1.trim().to_ascii_lowercase())
}

/// The numbers on a line, which must be `N`.
fn numbers<const N: usize>(line: Line, meaning: &str) -> Parsed<[f64; N]> {
    let numbers: Option<Vec<f64>> =
        line.text.split_whitespace().take(N + 1).map(|word| word.parse().ok()).collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or_else(|| line.fault(format!("{} should give {meaning}", excerpt(line.text.trim()))))
}

pub fn read(text: &str) -> Parsed<Numbers> {
    let banner = banner(text).ok_or("it does not start with %%MatrixMarket")?;
    let ["matrix", layout @ ("coordinate" | "array"), kind, symmetry @ ("general" | "symmetric")] =
        Vec::from_iter(banner.split_whitespace().take(5))[..]
    else {
        return Err(message!("its kind is {}; save a general matrix of real numbers", excerpt(&banner)));
    };
    let (is_sparse, is_symmetric) = (layout == "coordinate", symmetry == "symmetric");
    let mut data = filled_lines(text).skip(1).filter(|line| !line.text.trim_start().starts_with('%'));
    let first = data.next().ok_or("it has a header but no size, so it is probably cut short")?;
    let [rows, cols, entries] = if is_sparse {
        numbers(first, "the numbers of rows, columns and entries")?
    } else {
        let [rows, cols] = numbers(first, "the numbers of rows and columns")?;
        [rows, cols, if is_symmetric { rows * (rows + 1.0) / 2.0 } else { rows * cols }]
    };
    let size = checked_size(rows as u64, cols as u64)?;
    if is_symmetric && size.rows != size.cols {
        return Err(first.fault(format!("a symmetric matrix is square, not {size}")));
    }
    let found = data.clone().count() as u64;
    if found as f64 != entries {
        let (promised, found) = (thousands(entries as u64), thousands(found));
        return Err(
            first.fault(format!("it promises {promised} entries, and {found} follow; copy or save it again"))
        );
    }

    let mut values: Vec<f64> = zeros(size.cells(), size)?;
    // A dense matrix goes down its columns, and if symmetric starts each at the diagonal.
    let mut places = (0..size.cols)
        .flat_map(|col| (if is_symmetric { col } else { 0 }..size.rows).map(move |row| (row, col)));
    for line in data {
        let [row, col, value] = match (is_sparse, kind) {
            (true, "pattern") => numbers(line, "a row and a column").map(|[row, col]| [row, col, 1.0])?,
            (true, _) => numbers(line, "a row, a column and a value")?,
            (false, _) => {
                let ([value], (row, col)) = (numbers(line, "one value")?, places.next().unwrap_or_default());
                [row as f64 + 1.0, col as f64 + 1.0, value]
            }
        };
        let index = |place: f64, side: usize| {
            (place.fract() == 0.0 && (1.0..=side as f64).contains(&place)).then(|| place as usize - 1)
        };
        let (row, col) = index(row, size.rows).zip(index(col, size.cols)).ok_or_else(|| {
            line.fault(format!("row {row}, column {col} is not on its board of {size}, which counts from 1"))
        })?;
        // Entries for one place add up.
        values[row * size.cols + col] += value;
        if is_symmetric && row != col {
            values[col * size.cols + row] += value;
        }
    }
    Ok(Numbers { size, values, notes: Vec::new() })
}
