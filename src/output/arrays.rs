//! An array has no file from which a measurement or a fit could be repeated, so its folder gets a copy.

use std::path::is_separator;

use super::Folder;
use formats::Input;
use sim::error::Result;

const FOLDER: &str = "arrays/";

pub fn copy_name(input: &Input) -> Option<String> {
    input.is_array().then(|| format!("{FOLDER}{}.npy", input.name()))
}

pub fn is_copy(name: &str) -> bool {
    name.strip_prefix(FOLDER).is_some_and(|file| file.ends_with(".npy") && !file.contains(is_separator))
}

pub fn claim(inputs: &[Input], folder: &mut Folder, force: bool) -> Result<()> {
    folder.claim(inputs.iter().filter_map(copy_name), force)
}

/// Stages the arrays among `inputs`.
pub fn keep(inputs: &[Input], folder: &Folder) -> Result<()> {
    inputs.iter().try_for_each(|input| match copy_name(input) {
        Some(name) => folder.stage_with(&name, |out| input.write_copy(out)),
        None => Ok(()),
    })
}
