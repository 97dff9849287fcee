//! What a reader says of how it read a file.

use serde::Serialize;

use sim::message::Message;

/// Something that was skipped or assumed. JSON holds only its text.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Note {
    #[serde(skip)]
    pub topic: Topic,
    pub message: Message,
}

/// What a note is about, where a command treats it apart from the others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Topic {
    Other,
    /// Which cells the threshold made alive.
    Threshold,
}

impl Topic {
    pub fn note(self, message: impl Into<Message>) -> Note {
        Note { topic: self, message: message.into() }
    }
}

impl<T: Into<Message>> From<T> for Note {
    fn from(message: T) -> Self {
        Topic::Other.note(message)
    }
}
