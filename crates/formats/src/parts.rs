//! Takes apart a file that may hold several boards.

use std::sync::Arc;

use crate::container::Held;
use crate::load::without_gzip;
use crate::survey::Header;
use crate::{Input, Layer, Layers, MOST_LAYERS, printout, text};
use sim::error::{Error, Result};

/// Each can be read as a file of its own.
pub struct Parts {
    /// The layers, sheets, arrays or printed tables, in order.
    pub boards: Vec<Input>,
    /// A notebook's figures.
    pub plots: Vec<Input>,
}

impl Parts {
    pub fn of(input: &Input) -> Result<Self> {
        let named = |cause| Error::input(input.name(), cause);
        let part = |index: usize, bytes: Vec<u8>| {
            Input::unsaved(&format!("{}[{}]", input.name(), index + 1), String::new(), Arc::new(bytes))
        };
        let held = match input.is_array() {
            true => None,
            false => Held::of(&without_gzip(&input.bytes()?).map_err(named)?).map_err(named)?,
        };
        let numbered =
            |files: Vec<Vec<u8>>| Vec::from_iter((0..).zip(files).map(|(at, file)| part(at, file)));
        let (files, plots) = match held {
            Some(held) => (numbered(held.boards), numbered(held.plots)),
            None => (vec![input.clone()], Vec::new()),
        };
        let (mut boards, is_alone) = (Vec::new(), files.len() == 1);
        for file in files {
            if let Layers::Pages(pages) = Header::of(&file).layers {
                boards.extend(file.split((0..pages.min(MOST_LAYERS + 1)).map(Layer::Page))?);
            } else {
                let text = text::decode(&without_gzip(&file.bytes()?).map_err(named)?).unwrap_or_default();
                let text = printout::without_prompts(&text).unwrap_or(text);
                match printout::boards(&text) {
                    printed if printed.len() > usize::from(!is_alone) && !file.is_array() => {
                        for board in printed.into_iter().take(MOST_LAYERS + 1) {
                            boards.push(part(boards.len(), board.into()));
                        }
                    }
                    _ => boards.push(file),
                }
            }
            if boards.len() > MOST_LAYERS {
                return Err(named(
                    "it is past the limit of 10,000 boards; save the first and the last".into(),
                ));
            }
        }
        Ok(Self { boards, plots })
    }
}
