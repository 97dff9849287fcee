//! `evolve` and `load`.

use super::Job;
use crate::commands::evolve::EvolveArgs;
use crate::error::Result;
use crate::keywords::parse::parsed;
use crate::keywords::{Board, Datum, Function, Given, Value};
use crate::progress::Progress;

const MOST_QUICK_BYTES: u64 = 1 << 21;
/// On infinite edges a board grows by up to two cells an iteration.
const MOST_QUICK_ITERATIONS: u64 = 500;

pub fn job(function: Function, given: &[Given]) -> Result<Job> {
    let args = plain(given).map_or_else(|| parsed(function, given), Ok)?;
    let is_quick = is_quick(&args, given);
    let work = move |progress: &dyn Progress| {
        let run = match function {
            Function::Load => args.loaded(progress)?,
            _ => args.evolved(if is_quick { 1 } else { rayon::current_num_threads() }, progress)?,
        };
        Board::of(&run).map(Datum::Board)
    };
    Ok(Job { work: Box::new(work), threads: 0, is_quick })
}

/// The board comes last.
fn plain(given: &[Given]) -> Option<EvolveArgs> {
    let [keywords @ .., Given { keyword: Some(last), value: Value::Input(board) }] = given else {
        return None;
    };
    let texts = keywords.iter().map(|Given { keyword, value }| match value {
        Value::Text(text) => keyword.as_deref().zip(text.to_str()),
        _ => None,
    });
    EvolveArgs::plain(board, texts).filter(|_| last == "init")
}

/// Only an array's size is known before it is read.
fn is_quick(args: &EvolveArgs, given: &[Given]) -> bool {
    let bytes = given.iter().map(|Given { keyword, value }| match value {
        Value::Input(input) if input.is_array() => input.bytes().ok().map(|bytes| bytes.len() as u64),
        Value::Input(_) => None,
        _ => (keyword.as_deref() != Some("size")).then_some(0),
    });
    args.iters <= MOST_QUICK_ITERATIONS
        && bytes.sum::<Option<u64>>().is_some_and(|all| all <= MOST_QUICK_BYTES)
}
