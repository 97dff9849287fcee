//! The flags that most commands share: the memo's heading, and how to behave.

use clap::Args;

use super::values;
use crate::memo::Heading;
use sim::error::{Error, Result};
use sim::words::shell_word;

/// Whether an `--emit` of `all` and `svg` asks for the latter.
pub fn wants_svg(emit: &[String]) -> bool {
    emit.iter().any(|output| output == "svg")
}

pub const USUAL_ITERATIONS: u64 = 3;
const USUAL_CAP: u64 = 100_000;

pub fn usual_iterations(until_settled: bool) -> u64 {
    if until_settled { USUAL_CAP } else { USUAL_ITERATIONS }
}

#[derive(Args)]
#[command(next_help_heading = "Memo heading")]
pub struct HeadingArgs {
    /// Who the memo is from
    #[arg(long, value_name = "TEXT", value_parser = values::one_line)]
    author: Option<String>,

    /// Who the memo is to [default: Yellowstone National Park managers]
    #[arg(long, value_name = "TEXT", value_parser = values::one_line)]
    to: Option<String>,

    /// The memo's date [default: SOURCE_DATE_EPOCH, else today]
    #[arg(long, value_name = "TEXT", value_parser = values::one_line)]
    date: Option<String>,
}

impl HeadingArgs {
    pub fn heading(&self) -> Result<Heading> {
        Ok(Heading {
            to: self.to.clone().unwrap_or("Yellowstone National Park managers".into()),
            author: self.author.clone().unwrap_or("The microbial mat simulation study".into()),
            date: self.date.clone().map_or_else(today, Ok)?,
        })
    }

    /// The flags that were given, ready for a shell.
    pub fn flags(&self) -> Vec<String> {
        let given = [("author", &self.author), ("to", &self.to), ("date", &self.date)];
        given
            .into_iter()
            .filter_map(|(name, value)| Some(format!("--{name}={}", shell_word(value.as_ref()?))))
            .collect()
    }
}

fn today() -> Result<String> {
    let Some(epoch) = std::env::var_os("SOURCE_DATE_EPOCH").filter(|epoch| !epoch.is_empty()) else {
        return Ok(jiff::ZonedDateTime::now().date().to_string());
    };
    let moment = epoch
        .to_string_lossy()
        .trim()
        .parse()
        .ok()
        .and_then(|seconds| jiff::Timestamp::from_second(seconds).ok());
    let date = moment.map(|moment| moment.to_zoned_datetime(jiff::tz::TimeZone::UTC).date().to_string());
    date.ok_or_else(|| {
        Error::settings(
            "SOURCE_DATE_EPOCH must be whole seconds since 1970; correct it, unset it or give --date",
        )
    })
}

#[derive(Args)]
#[command(next_help_heading = "General")]
pub struct GeneralArgs {
    /// Threads to use; results do not depend on it [default: all cores]
    #[arg(long, value_name = "N", value_parser = values::whole::<usize, 1, 1024>)]
    pub threads: Option<usize>,

    /// Print what the folder's JSON file holds, instead of the summary
    #[arg(long)]
    pub json: bool,

    /// Print no summary, notes or progress
    #[arg(long, short)]
    pub quiet: bool,

    /// Go ahead when files are in the way, keeping them as numbered backups
    #[arg(long)]
    pub force: bool,
}
