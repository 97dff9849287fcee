//! Hands a sweep's shares to Slurm as a job array, followed by a job that merges them.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::Design;
use super::options::SweepOptions;
use super::shares::Share;
use crate::options::{Flag, Options};
use crate::output::{self, Transaction, checksum, resolved};
use sim::error::{Error, Result};
use sim::progress::Progress;
use sim::wording::shell_word;

const SCRIPT: &str = "job.sh";

/// The options of `sbatch` that would undo biomat's own: long name, letter, and what to do instead.
const RESERVED: [(&str, Option<char>, &str); 9] = [
    ("array", Some('a'), "use --tasks for its size, and --throttle to limit how many run at once"),
    ("dependency", Some('d'), "to start later, use --sbatch=--hold or --sbatch=--begin=TIME"),
    ("output", Some('o'), "each job's log goes beside the script"),
    ("wrap", None, "the jobs run biomat's own script"),
    ("quiet", Some('Q'), "it hides the job's number, which the merge must wait for"),
    ("test-only", None, "to submit nothing, use --dry-run"),
    ("help", Some('h'), SUBMITS_NOTHING),
    ("usage", None, SUBMITS_NOTHING),
    ("version", Some('V'), SUBMITS_NOTHING),
];
const SUBMITS_NOTHING: &str = "it submits nothing, so give it to sbatch yourself";

pub struct Job {
    pub program: PathBuf,
    pub tasks: u32,
    /// The most tasks that may run at once.
    pub throttle: Option<u32>,
    pub threads_per_task: usize,
    /// Passed to `sbatch` as they are.
    pub options: Vec<String>,
    pub merge_flags: Vec<Flag>,
}

pub struct Script {
    pub path: PathBuf,
    /// The `sbatch` options for the array, if any share is unfinished, and for the merge.
    array: Option<Vec<String>>,
    merge: Vec<String>,
    /// What the merge job runs, for a shell.
    merge_command: String,
}

pub struct Submitted {
    pub array: Option<String>,
    pub merge: String,
}

/// An option for `sbatch`, unless it clashes with biomat's own.
pub fn checked_option(option: &str) -> Result<String> {
    if ["--", ":"].contains(&option) {
        return Err(Error::settings(format!("{option} would cut biomat's own options off; leave it out")));
    }
    // sbatch takes the start of a long name, and letters with no value may come before another.
    let long = option.strip_prefix("--").and_then(|rest| rest.split(['=', ' ']).next());
    let letters = option.strip_prefix('-').map(|rest| rest.trim_start_matches(['H', 'O', 's', 'v', 'W']));
    let clash = RESERVED.iter().find(|(name, letter, _)| match long {
        Some(start) => start.len() > 1 && name.starts_with(start),
        None => letters.zip(*letter).is_some_and(|(letters, letter)| letters.starts_with(letter)),
    });
    let Some((name, _, fix)) = clash else { return Ok(option.into()) };
    Err(Error::settings(format!("--{name} clashes with biomat's own options; {fix}")))
}

fn as_text(path: &Path) -> Result<&str> {
    let text = path.to_str().filter(|text| !text.contains(char::is_control));
    let path = path.display();
    text.ok_or_else(|| {
        Error::settings(format!("the path {path} cannot be written into a script; use a plainer one"))
    })
}

/// `0-2,5` for shares 0, 1, 2 and 5.
fn array_indices(shares: &[Share]) -> String {
    let stretches = shares.chunk_by(|a, b| a.index + 1 == b.index).map(|stretch| match stretch {
        [first, .., last] => format!("{}-{}", first.index, last.index),
        _ => stretch[0].index.to_string(),
    });
    stretches.collect::<Vec<_>>().join(",")
}

impl Job {
    pub fn write_script(
        &self,
        out: &Path,
        design: &Design,
        unfinished: &[Share],
        force: bool,
        progress: &dyn Progress,
    ) -> Result<Script> {
        // The job runs from a copy of the script in another folder, so every path is absolute.
        let out = resolved(out)?;
        let folder = out.join("slurm");
        let options = |name: &str, log: &str, own: Option<String>| -> Result<Vec<String>> {
            // In a log's path, % starts a pattern.
            let log = format!("--output={}/{log}.log", as_text(&folder)?.replace('%', "%%"));
            let usual =
                [format!("--job-name={name}"), log, format!("--cpus-per-task={}", self.threads_per_task)];
            Ok(usual.into_iter().chain(self.options.iter().cloned()).chain(own).collect())
        };
        let throttle = self.throttle.map(|most| format!("%{most}")).unwrap_or_default();
        let indices = format!("--array={}{throttle}", array_indices(unfinished));
        let array = options("biomat-share", "share-%a", Some(indices))?;
        let (flags, out) = (SweepOptions::of(&design.settings, &out).flags(&out), shell_word(as_text(&out)?));
        let merge_flags: String = self.merge_flags.iter().map(|flag| format!(" {flag:#}")).collect();
        let script = Script {
            path: folder.join(SCRIPT),
            array: Some(array).filter(|_| !unfinished.is_empty()),
            merge: options("biomat-merge", "merge", None)?,
            merge_command: format!("biomat sweep --merge --out {out}{merge_flags}"),
        };

        let quoted =
            |words: &[String]| words.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ");
        let path = shell_word(as_text(&script.path)?);
        let submit_array = script
            .array
            .as_ref()
            .map(|options| format!("#   id=$(sbatch --parsable {} {path})\n", quoted(options)));
        let dependency = if submit_array.is_some() { "--dependency=afterany:${id%;*} " } else { "" };
        let text = format!(
            include_str!("job.sh.in"),
            submit_array = submit_array.unwrap_or_default(),
            submit_merge = format_args!("{dependency}{} {path} merge", quoted(&script.merge)),
            program = shell_word(as_text(&self.program)?),
            out = out,
            merge_flags = merge_flags,
            settings = Vec::from_iter(flags.iter().map(Flag::to_string)).join(" \\\n    "),
            tasks = self.tasks,
        );
        let sealed = checksum::sealed(&format!("{text}\n# "), "\n");
        output::protect(&script.path, checksum::is_sealed, force, progress)?;
        let mut transaction = Transaction::new(progress);
        transaction.write(&script.path, checksum::is_sealed, |file| file.write_all(sealed.as_bytes()))?;
        transaction.commit()?;
        Ok(script)
    }
}

impl Script {
    pub fn submit(&self) -> Result<Submitted> {
        let array = self.array.as_ref().map(|options| self.sbatch(options, None)).transpose()?;
        // After a cancelled task, afterok would wait for ever. The merge itself says what is missing.
        let dependency = array.iter().map(|id| format!("--dependency=afterany:{id}"));
        let options: Vec<String> = self.merge.iter().cloned().chain(dependency).collect();
        match (self.sbatch(&options, Some("merge")), array) {
            (Err(refusal), Some(id)) => Err(Error::shares(format!(
                "the shares are queued as job array {id}, but their merge is not ({refusal}). \
                 When they have ended, run: {}",
                self.merge_command
            ))),
            (merge, array) => Ok(Submitted { array, merge: merge? }),
        }
    }

    /// Options go on the command line, where `SBATCH_*` variables cannot override them.
    fn sbatch(&self, options: &[String], argument: Option<&str>) -> Result<String> {
        let mut command = Command::new("sbatch");
        command.env_remove("SBATCH_ARRAY_INX").arg("--parsable").args(options).arg(&self.path).args(argument);
        let output = command.output().map_err(|error| {
            Error::shares(format!(
                "cannot run sbatch ({error}); use --slurm on a cluster's login node, \
                 or leave it out to run here"
            ))
        })?;
        let printed = String::from_utf8_lossy(&output.stdout);
        let complaint = String::from_utf8_lossy(&output.stderr).trim().lines().collect::<Vec<_>>().join("; ");
        match printed.lines().last().and_then(|line| line.split(';').next()) {
            Some(id) if output.status.success() => Ok(id.trim().into()),
            None if output.status.success() => Err(Error::shares(
                "sbatch gave no job number, though it may have queued the job; look with squeue",
            )),
            _ if complaint.contains("job array") => Err(Error::shares(format!(
                "{complaint}; use fewer --tasks: a cluster's MaxArraySize is usually 1001"
            ))),
            _ => Err(Error::shares(format!("sbatch refused the job: {complaint}"))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn array_indices_are_written_as_ranges() {
        assert_eq!(array_indices(&[0, 1, 2, 5, 7, 8].map(|index| Share { index, count: 9 })), "0-2,5,7-8");
    }
}
