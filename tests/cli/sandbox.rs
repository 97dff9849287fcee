//! An empty folder to run biomat in.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_biomat");

pub struct Sandbox(tempfile::TempDir);

pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "{stderr}");
        Self { status: status.code(), stdout, stderr }
    }
}

impl Ran {
    /// Its standard output.
    #[track_caller]
    pub fn succeeds(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn fails(self, status: i32, saying: &str) {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        assert!(self.stderr.contains(saying), "expected {saying:?} in: {}", self.stderr);
    }
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A sandbox that holds a copy of a folder of `tests/fixtures`.
    pub fn holding(fixture: &str) -> Self {
        let sandbox = Self::new();
        let files = files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(fixture));
        files.into_iter().for_each(|(name, bytes)| sandbox.write(&name, bytes));
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn launcher(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("SOURCE_DATE_EPOCH", "1700000000");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn command(&self, flags: &str) -> Command {
        let mut command = self.launcher(PROGRAM);
        command.args(flags.split_whitespace());
        command
    }

    pub fn run(&self, flags: &str) -> Ran {
        self.run_with(flags, &[])
    }

    /// `more` are arguments that hold spaces.
    pub fn run_with(&self, flags: &str, more: &[&str]) -> Ran {
        self.command(flags).args(more).output().unwrap().into()
    }

    pub fn pipe(&self, flags: &str, input: &str) -> Ran {
        let mut child = self.command(flags).stdin(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }

    pub fn spawn(&self, flags: &str) -> Child {
        self.command(flags).spawn().unwrap()
    }

    /// What `run.json` would hold.
    pub fn json(&self, flags: &str) -> serde_json::Value {
        serde_json::from_str(&self.run_with(flags, &["--json"]).succeeds()).unwrap()
    }

    pub fn population(&self, flags: &str) -> u64 {
        self.json(&format!("{flags} --emit none"))["results"]["last"]["population"].as_u64().unwrap()
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Every file under a folder, hidden ones too, with its bytes.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        files_in(&self.path(folder))
    }

    pub fn names(&self, folder: &str) -> Vec<String> {
        self.files(folder).into_keys().collect()
    }

    pub fn column(&self, table: &str, name: &str) -> Vec<String> {
        let mut reader = csv::Reader::from_path(self.path(table)).unwrap();
        let index = reader.headers().unwrap().iter().position(|header| header == name).unwrap();
        reader.records().map(|record| record.unwrap()[index].to_string()).collect()
    }
}

fn files_in(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for item in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = item.file_name().into_string().unwrap();
        if item.path().is_dir() {
            files.extend(
                files_in(&item.path()).into_iter().map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)),
            );
        } else {
            files.insert(name, fs::read(item.path()).unwrap());
        }
    }
    files
}

/// Waits for something that another process will do. The deadline only keeps a failure from hanging.
pub fn eventually(mut happened: impl FnMut() -> bool) -> bool {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !happened() {
        if Instant::now() > deadline {
            return false;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    true
}
