//! The one decoder that all text goes through.

use super::Parsed;
use crate::progress::Gauge;

/// A line of a file and its number, from 1.
#[derive(Clone, Copy, Debug)]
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

    pub fn fault(&self, cause: impl std::fmt::Display) -> String {
        format!("line {}: {cause}", self.number)
    }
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

/// Goes through lines, showing how far it has got if there is much in them.
pub fn watched<'a, 'b>(task: &'static str, lines: &'b [Line<'a>]) -> impl Iterator<Item = &'b Line<'a>> {
    Gauge::over(task, lines.iter().map(|line| line.text.len() as u64).sum(), lines.iter())
}

/// UTF-8, UTF-16 or Latin-1 as a string with plain spaces and `\n` line ends.
pub fn decode(bytes: &[u8]) -> Parsed<String> {
    check_memory(bytes)?;
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => utf16(bytes, u16::from_be_bytes)?,
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            Err(_) => {
                bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).iter().copied().map(char::from).collect()
            }
        },
    };
    if text.contains('\0') {
        return Err("this is a binary file of an unknown kind; save it as CSV, RLE, .npy or PNG".into());
    }
    if text.is_ascii() && !text.contains(['\r', '\x1a']) {
        return Ok(text);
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

/// Parsing makes many small allocations, any of which would abort. So ask first for all it may need:
/// copies of the text, a few records for each line, and a record for each field of the longest.
pub fn check_memory(bytes: &[u8]) -> Parsed<()> {
    let lengths = bytes.split(|&byte| byte == b'\n' || byte == b'\r').map(<[u8]>::len);
    let (lines, longest) =
        lengths.fold((0usize, 0), |(lines, longest), length| (lines + 1, longest.max(length)));
    let needed = (bytes.len().saturating_mul(3))
        .saturating_add(lines.saturating_mul(224))
        .saturating_add(longest.min(1 << 24) * 64);
    let advice = "reading it needs more memory than is free; save the board as .npy or .png, or crop it";
    std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(needed).map_err(|_| advice.into())
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Parsed<String> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>();
    text.ok()
        .filter(|_| odd_byte.is_empty())
        .ok_or_else(|| "its UTF-16 text is damaged; save it again".into())
}
