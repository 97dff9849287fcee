//! Memos: prose in templates, filled from results, as Markdown and as a web page.

pub mod columns;
mod markdown;
pub mod numbers;
mod page;
mod template;

use std::path::PathBuf;

use serde::Serialize;

pub(crate) use template::templates;
pub use template::{Templates, Text};

use crate::chart::Figure;

pub const MARKDOWN: &str = "MEMO.md";
pub const PAGE: &str = "memo.html";
pub const USUAL_READER: &str = "Yellowstone National Park managers";

#[derive(Clone, Serialize)]
pub struct Heading {
    pub to: String,
    pub author: String,
    pub date: String,
}

/// Where the files will be, so that they can be named and linked to.
pub struct OutputPaths {
    pub out: PathBuf,
    pub memo: PathBuf,
    /// What goes before a figure's name in a link from the memo.
    pub link_prefix: String,
}

pub struct Memo {
    pub markdown: String,
    pub page: String,
}

impl Memo {
    /// `figures` are the PNGs that the text shows, and `slides` those of its slider.
    pub fn new(Text { markdown, .. }: &Text, figures: &[&Figure], slides: &[(u64, Vec<u8>)]) -> Self {
        let page = page::render(markdown, figures, slides);
        Self { markdown: markdown.replace(&format!("{}\n\n", page::SLIDER_MARK), ""), page }
    }
}
