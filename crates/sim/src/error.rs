//! Everything that can go wrong, worded so that the user can put it right.

use std::io;
use std::path::{Path, PathBuf};

use crate::message;
use crate::message::{Message, Spell, Spelling, flag};
use crate::question::Question;

/// The result of anything in biomat that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job could not be done. Each message names the cause and, where there is one, the fix.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range, or two settings contradict each other.
    #[error("{0}")]
    Settings(Message),

    /// A file does not hold what it should.
    #[error("{name}: {cause}")]
    #[non_exhaustive]
    Input {
        /// The file's name.
        name: String,
        /// What is wrong, and on which line.
        cause: Message,
        /// Whether there is no such file at all.
        is_missing: bool,
    },

    /// A file can be read in several ways, and the settings do not say which.
    #[error("{}", .0.message())]
    Ambiguous(Box<Question>),

    /// The operating system refused to read or write a file.
    #[error("cannot {action} {}: {source}{}", path.display(), advice(action, source))]
    #[non_exhaustive]
    Io {
        /// What was being done, as a verb.
        action: &'static str,
        /// The file or folder.
        path: PathBuf,
        /// The system's own error.
        source: io::Error,
    },

    /// Going on would replace or disturb somebody's work.
    #[error("{0}")]
    Conflict(Message),

    /// The work needs more memory, threads or board than there is.
    #[error("{0}")]
    TooLarge(Message),

    /// A figure or memo could not be made.
    #[error("cannot make the report: {0}")]
    Report(String),

    /// A sweep's shares could not be submitted or assembled.
    #[error("{0}")]
    Shares(Message),

    /// The user pressed Ctrl-C.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    #[doc(hidden)]
    pub fn settings(message: impl Into<Message>) -> Self {
        Self::Settings(message.into())
    }

    #[doc(hidden)]
    pub fn input(name: impl ToString, cause: impl Into<Message>) -> Self {
        Self::Input { name: name.to_string(), cause: cause.into(), is_missing: false }
    }

    #[doc(hidden)]
    pub fn missing(name: impl ToString, cause: impl Into<Message>) -> Self {
        Self::Input { name: name.to_string(), cause: cause.into(), is_missing: true }
    }

    #[doc(hidden)]
    pub fn conflict(message: impl Into<Message>) -> Self {
        Self::Conflict(message.into())
    }

    #[doc(hidden)]
    pub fn too_large(message: impl Into<Message>) -> Self {
        Self::TooLarge(message.into())
    }

    #[doc(hidden)]
    pub fn shares(message: impl Into<Message>) -> Self {
        Self::Shares(message.into())
    }

    /// All that it says, with the settings that it names.
    #[doc(hidden)]
    pub fn message(&self) -> Message {
        match self {
            Self::Settings(message)
            | Self::Conflict(message)
            | Self::TooLarge(message)
            | Self::Shares(message) => message.clone(),
            Self::Input { name, cause, .. } => message!("{name}: {}", cause),
            Self::Ambiguous(question) => question.message(),
            _ => self.to_string().into(),
        }
    }

    #[doc(hidden)]
    pub fn newer(path: &Path) -> Self {
        Self::input(
            path.display(),
            message!("it is from a newer biomat; upgrade, or choose another {}", flag("out")),
        )
    }

    #[doc(hidden)]
    pub fn report(cause: impl ToString) -> Self {
        Self::Report(cause.to_string())
    }

    #[doc(hidden)]
    pub fn no_threads(cause: impl std::fmt::Display) -> Self {
        Self::TooLarge(message!("cannot start threads ({cause}); try {}", flag("threads").is(1)))
    }

    /// Carries it through a writer. [`IoContext::trying_to`] gives it back as it was.
    #[doc(hidden)]
    pub fn into_io(self) -> io::Error {
        io::Error::other(self)
    }
}

impl From<Error> for Message {
    fn from(error: Error) -> Self {
        error.message()
    }
}

impl Spell for Error {
    fn spell(&self, spelling: Spelling) -> String {
        self.message().spell(spelling)
    }
}

fn advice(action: &str, error: &io::Error) -> &'static str {
    use io::ErrorKind::*;
    match error.kind() {
        StorageFull | QuotaExceeded | FileTooLarge => "; free some space, then run the same command again",
        IsADirectory => "; name a file, not a folder",
        // Windows has several errors for a file that is open, as in Excel.
        _ if ["replace", "remove", "back up"].contains(&action) => {
            "; close it if a program has it open, or check its permissions, then run the same command again"
        }
        PermissionDenied | ReadOnlyFilesystem => "; check the permissions, or choose another place",
        NotADirectory | AlreadyExists => "; a file stands where a folder should be, so choose another name",
        OutOfMemory => "; it needs more memory than is free",
        _ => "",
    }
}

/// Adds the action and the path to an I/O error.
pub trait IoContext<T> {
    fn trying_to(self, action: &'static str, path: impl AsRef<Path>) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn trying_to(self, action: &'static str, path: impl AsRef<Path>) -> Result<T> {
        let in_context = |source| Error::Io { action, path: path.as_ref().into(), source };
        self.map_err(|error| error.downcast().unwrap_or_else(in_context))
    }
}
