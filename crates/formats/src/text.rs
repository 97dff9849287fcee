//! The one decoder that all text goes through.

use crate::Parsed;
use sim::message;
use sim::message::Message;
use sim::progress::Gauge;

/// What [`decode`] makes of bytes that are not UTF-8. It may stand for several characters, so it is never a cell.
pub const UNREADABLE: char = char::REPLACEMENT_CHARACTER;

/// A line of a file and its number, from 1.
#[derive(Clone, Copy, Default)]
pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

impl Line<'_> {
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    pub fn is_comment(&self) -> bool {
        let text = self.text.trim_start().trim_start_matches('"');
        text.starts_with('#') && !is_spreadsheet_error(text)
    }

    pub fn fault(&self, cause: impl Into<Message>) -> Message {
        let advice = if self.text.contains(UNREADABLE) {
            "; the line is not UTF-8, so save the file as that"
        } else {
            ""
        };
        let cause = cause.into();
        message!("line {}: {}{advice}", self.number, cause)
    }
}

impl AsRef<str> for Line<'_> {
    fn as_ref(&self) -> &str {
        self.text
    }
}

/// The letters of a line. Among words, but not among cells, what is unreadable was most likely an accented one.
pub fn letters(text: &str) -> impl Iterator<Item = char> {
    let has_words = || text.contains(|c: char| c.is_ascii_alphabetic() && !"oOxX".contains(c));
    let has_accents = text.contains(UNREADABLE) && has_words();
    text.chars().filter(move |&c| c.is_alphabetic() || has_accents && c == UNREADABLE)
}

/// Whether the text starts with what a spreadsheet leaves in place of a value.
pub fn is_spreadsheet_error(text: &str) -> bool {
    ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#NV", "#REF!", "#VALUE!"]
        .iter()
        .any(|error| text.starts_with(error))
}

/// The lines, less the fences of a block that was copied from a chat or a Markdown page.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let gauge = Gauge::new("a pass through its lines", text.len() as u64, text.len() as u64);
    text.lines()
        .inspect(move |line| gauge.show((line.as_ptr().addr() - text.as_ptr().addr()) as u64))
        .enumerate()
        .map(|(index, text)| Line { number: index + 1, text })
        .filter(|line| !line.text.starts_with("```"))
}

/// The lines that are not blank.
pub fn filled_lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    lines(text).filter(|line| !line.is_blank())
}

/// Goes through lines, showing how far it has got if there is much in them.
pub fn watched<'a, T: AsRef<str>>(task: &'static str, lines: &'a [T]) -> impl Iterator<Item = &'a T> {
    Gauge::over(task, lines.iter().map(|line| line.as_ref().len() as u64).sum(), lines.iter())
}

/// UTF-8, or UTF-16 under its byte-order mark, as a string with plain spaces and `\n` line ends.
pub fn decode(bytes: &[u8]) -> Parsed<String> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        return Err(
            "this is neither UTF-8 text nor a binary file of a known kind; save it as CSV or RLE in UTF-8, \
            or as .npy or PNG"
                .into(),
        );
    }
    if text.is_ascii() && !text.contains(['\r', '\x1a']) {
        return Ok(text.into_owned());
    }
    // Python's csv module on Windows, without newline="", ends its lines with CR CR LF.
    let unix = text.replace("\r\r\n", "\n").replace("\r\n", "\n");
    Ok(unix
        .chars()
        .filter_map(|c| match c {
            '\u{feff}' | '\u{200b}' | '\x1a' => None,
            '\r' => Some('\n'),
            '\u{a0}' | '\u{202f}' => Some(' '),
            '\u{2212}' => Some('-'),
            other => Some(other),
        })
        .collect())
}
