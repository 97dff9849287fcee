//! Why an automatic threshold may not be trusted.

use serde::Serialize;

use super::Colour;
use crate::formats::Crop;
use crate::words::shell_word;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Doubt {
    /// There is nothing to split: the ground is all bare or all mat.
    OneKind,
    /// A plain border takes part in the split. `crop` is what lies within it.
    Frame {
        crop: Crop,
    },
    UnevenLight,
    ColourIsBetter {
        colour: Colour,
    },
}

impl Doubt {
    /// What seems wrong.
    pub fn cause(self) -> &'static str {
        match self {
            Self::OneKind => "its shades do not fall into two groups, so it may show only one kind of ground",
            Self::Frame { .. } => "it has a plain frame or border, which was read as ground",
            Self::UnevenLight => "its light is uneven, so shadow may be taken for dark ground",
            Self::ColourIsBetter { .. } => "its colours fall into two groups more clearly than its shades do",
        }
    }

    /// The flag to try, ready for a shell.
    pub fn flag(self) -> String {
        match self {
            Self::OneKind => "--threshold".into(),
            Self::Frame { crop } => format!("--crop {crop}"),
            Self::UnevenLight => "--flatten".into(),
            Self::ColourIsBetter { colour } => format!("--colour {}", shell_word(&colour.to_string())),
        }
    }

    /// The cause and the flag to try, to follow a file's name.
    pub fn warning(self) -> String {
        format!("{}; try {}", self.cause(), self.flag())
    }
}
