//! Flags that name something to read. Any flag of the type [`Input`] takes an array in Python.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use crate::output::arrays;
use formats::Input;
use sim::words::shell_path;

/// Starts a ticket. No path and no word of a command line can hold it.
const MARK: char = '\0';

thread_local! {
    static LENT: RefCell<Vec<Input>> = const { RefCell::new(Vec::new()) };
}

/// clap parses only text, so the input at this place among those that are lent goes through it as a ticket.
pub fn ticket(place: usize) -> String {
    format!("{MARK}{place}")
}

/// Honours the tickets of `inputs` while `parse` runs.
pub fn lending<T>(inputs: Vec<Input>, parse: impl FnOnce() -> T) -> T {
    LENT.set(inputs);
    let parsed = parse();
    LENT.take();
    parsed
}

pub fn redeemed(ticket: &str) -> Option<Input> {
    let place: usize = ticket.strip_prefix(MARK)?.parse().ok()?;
    LENT.with_borrow(|lent| lent.get(place).cloned())
}

/// Where those that are files lie.
pub fn paths<'a>(inputs: impl IntoIterator<Item = &'a Input>) -> Vec<PathBuf> {
    inputs.into_iter().filter_map(Input::path).map(PathBuf::from).collect()
}

/// How a command names it, ready for a shell. An array is named by its copy in `out`.
pub fn shell_input(input: &Input, out: &Path) -> String {
    shell_path(&arrays::copy_name(input).map_or_else(|| input.given().into(), |name| out.join(name)))
}
