//! Files that hold several layers, which may be the dates of one plot.

use sim::message;
use sim::message::{Message, flag, switch};

pub const MOST_LAYERS: usize = 10_000;

/// One of them, from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layer {
    Page(usize),
    Band(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layers {
    One,
    /// The pages of a TIFF, or the first axis of an array.
    Pages(usize),
    Bands {
        count: usize,
        may_be_colours: bool,
    },
    /// Pages that run through several channels or depths at each time.
    Channels,
}

impl Layers {
    /// Why they cannot be read as one board.
    pub fn refusal(self) -> Message {
        match self {
            Self::Bands { count, .. } => message!(
                "its {count} bands are not known to be colours. If they are dates, measure or fit it alone with {}; \
                 otherwise save the one band that you want",
                flag("times").is(Vec::from_iter((0..count).map(|time| time.to_string())).join(","))
            ),
            Self::Pages(count) => message!(
                "it is a stack of {count} pages or frames. Measure or fit it as a series, alone or with {}; \
                 otherwise save the one that you want",
                switch("series")
            ),
            Self::Channels => {
                "its pages are several channels or depths at each time; save one channel as a stack".into()
            }
            Self::One => Message::default(),
        }
    }
}
