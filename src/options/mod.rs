//! What commands are asked to do. Each has one struct of options, which clap or Python fills.
//!
//! A field is a flag and a keyword at once. The command checks the struct once, by turning it into the
//! value that its work reads, and writes it out again as the command line that repeats the job.

pub mod common;
pub mod experiment;
mod field;
pub mod parameters;
pub mod reading;
pub mod site;
pub mod values;

use std::fmt;
use std::path::{Path, PathBuf};

pub(crate) use field::options;
pub use field::{OptionField, OptionValue, Word};

use crate::output::copies;
use formats::Input;
use sim::error::{Error, Result};
use sim::wording::{shell_path, shell_word};

/// The field that holds a command's files, which follow no flag.
pub const FILES: &str = "files";

/// The one flag that takes two values.
pub const TEACH: &str = "teach";

pub trait Options: OptionField + clap::Args + Clone + Default {
    /// Sets the field of this name. Each call adds one of [`FILES`].
    fn set(&mut self, name: &str, value: &OptionValue) -> Result<()> {
        if !self.fill("", name, value)? {
            return Err(Error::settings(format!("there is no setting {name}")));
        }
        Ok(())
    }

    /// The fields that are set, in their order.
    fn given(&self) -> Vec<(&'static str, OptionValue)> {
        let mut given = Vec::new();
        self.list("", &mut given);
        given
    }

    /// The files and arrays that they name.
    fn inputs(&self) -> Vec<Input> {
        let input = |(_, value)| match value {
            OptionValue::Input(input) | OptionValue::Source(input) => Some(input),
            _ => None,
        };
        self.given().into_iter().filter_map(input).collect()
    }

    /// Where those that are files lie.
    fn paths(&self) -> Vec<PathBuf> {
        self.inputs().iter().filter_map(Input::path).map(PathBuf::from).collect()
    }

    /// The same as flags. An array is named by its copy in `out`.
    fn flags(&self, out: &Path) -> Vec<Flag> {
        let flag = |(name, value)| {
            let word = match value {
                OptionValue::On => None,
                OptionValue::Text(text) => Some(shell_word(&text.to_string_lossy())),
                OptionValue::Path(path) => Some(shell_path(&path)),
                OptionValue::Input(input) => match copies::array_name(&input) {
                    Some(name) => Some(shell_path(&out.join(name))),
                    None => Some(shell_path(input.given())),
                },
                OptionValue::Source(_) => return None,
            };
            Some(Flag { name, words: Vec::from_iter(word) })
        };
        let mut flags = Vec::<Flag>::new();
        for flag in self.given().into_iter().filter_map(flag) {
            match flags
                .last_mut()
                .filter(|last| last.name == TEACH && flag.name == TEACH && last.words.len() == 1)
            {
                Some(last) => last.words.extend(flag.words),
                None => flags.push(flag),
            }
        }
        flags
    }
}

/// A part of a command line.
pub struct Flag {
    /// Its field's.
    pub name: &'static str,
    /// Its values, ready for a shell.
    pub words: Vec<String>,
}

/// The alternate form joins the value with `=`, so that any text can follow.
impl fmt::Display for Flag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (flag, gap) = (self.name.replace('_', "-"), if f.alternate() { '=' } else { ' ' });
        match &self.words[..] {
            [] => write!(f, "--{flag}"),
            [word] if self.name == FILES => f.write_str(word),
            words => write!(f, "--{flag}{gap}{}", words.join(" ")),
        }
    }
}

pub fn command_line(flags: &[Flag]) -> String {
    Vec::from_iter(flags.iter().map(Flag::to_string)).join(" ")
}
