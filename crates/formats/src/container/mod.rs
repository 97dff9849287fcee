//! Files that hold other files' worth of cells: workbooks, NumPy's archives and notebooks.

mod archive;
mod notebook;
mod workbook;

use crate::Parsed;

/// What a container holds, each as the bytes of a file of its own.
#[derive(Default)]
pub struct Held {
    pub boards: Vec<Vec<u8>>,
    /// A notebook's figures.
    pub plots: Vec<Vec<u8>>,
    /// What to say if there is no board.
    lack: &'static str,
}

impl Held {
    /// Gives nothing if the bytes are no container.
    pub fn of(bytes: &[u8]) -> Parsed<Option<Self>> {
        if bytes.starts_with(b"PK\x03\x04") {
            return archive::read(bytes).map(Some);
        }
        notebook::text_of(bytes).map(|text| notebook::read(&text)).transpose()
    }

    /// Named parts have no order of their own, so `final` comes after `start` however they were saved.
    fn of_named(mut parts: Vec<(String, Vec<u8>)>, lack: &'static str) -> Self {
        parts.sort_by_cached_key(|(name, _)| {
            let says = |words: [&str; 5]| words.iter().any(|word| name.to_lowercase().contains(word));
            i8::from(says(["end", "final", "last", "after", "result"]))
                - i8::from(says(["start", "init", "first", "before", "original"]))
        });
        Self { boards: parts.into_iter().map(|(_, bytes)| bytes).collect(), lack, ..Self::default() }
    }

    pub fn only_board(mut self) -> Parsed<Vec<u8>> {
        match self.boards.len() {
            0 => Err(self.lack.into()),
            1 => Ok(self.boards.remove(0)),
            boards => {
                Err(format!("it holds {boards} tables or arrays; save the one that you mean alone").into())
            }
        }
    }
}
