//! From what a flag names to a pattern or a rule.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::container::Held;
use crate::contents::{Contents, refuse_other_binaries};
use crate::place::beside::Beside;
use crate::segment::Refusal;
use crate::{Format, Input, Layer, Parsed, Pattern, ReadOptions, builtin, choices, table, text};
use sim::error::{Error, IoContext, Result};
use sim::message;
use sim::model::RuleChoice;
use sim::wording::{nearest, printable};

/// Far more than nine rows and any titles take.
const MAX_TABLE_BYTES: u64 = 1 << 20;
const MAX_UNPACKED_BYTES: u64 = 64 << 20;

/// Reads an input, or else the built-in pattern of that name.
pub fn load(source: &Input, options: &ReadOptions) -> Result<Pattern> {
    if let Some(builtin) = builtin::named(&source.given().to_string_lossy()).filter(|_| !source.is_file()) {
        return builtin.pattern();
    }
    if source.is_missing() {
        let stem = source.given().file_stem().unwrap_or_default().to_string_lossy();
        let advice = match nearest(&stem, builtin::ALL.iter().map(|builtin| builtin.name)) {
            Some(guess) => format!("did you mean {guess}?"),
            None => "check the name, or see `biomat patterns`".into(),
        };
        let cause = format!("there is no such file or built-in pattern; {advice}");
        return Err(Error::missing(source.name(), cause));
    }
    read(source, options)
}

/// What `--rule` names: a rule, or else a file with a table of chances.
pub fn load_rule(text: &str) -> Result<RuleChoice> {
    let path = Path::new(text);
    let is_file =
        || path.is_file() || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv"));
    text.parse().or_else(|error| {
        if !is_file() {
            return Err(error);
        }
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_TABLE_BYTES).read_to_end(&mut bytes))
            .trying_to("read", path)?;
        let chances = unpacked(&bytes).and_then(|bytes| {
            refuse_other_binaries(&bytes)?;
            table::chances::read(&text::decode(&bytes)?)
        });
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Ok(RuleChoice::table(&name, chances.map_err(|cause| Error::input(text, cause))?))
    })
}

pub fn read(source: &Input, options: &ReadOptions) -> Result<Pattern> {
    with_contents(source, options.format, |contents| read_contents(&source.name(), contents, options))
}

/// Hands `then` what an input holds.
pub(super) fn with_contents<T>(
    source: &Input,
    format: Option<Format>,
    then: impl FnOnce(&Contents) -> Result<T>,
) -> Result<T> {
    let (bytes, named) = (source.bytes()?, |cause| Error::input(source.name(), cause));
    if let Some(layout) = source.layout() {
        return then(&Contents::of_array(
            layout.over(&bytes).and_then(|array| array.only(source.layer)).map_err(named)?,
        ));
    }
    let bytes = unpacked(&bytes).map_err(named)?;
    let mut contents = Contents::of(&bytes, format, source.layer).map_err(named)?;
    if let Some(path) = source.path().filter(|_| contents.is_raster()) {
        let band = if let Some(Layer::Band(band)) = source.layer { band } else { 0 };
        contents.beside = Beside::of(path, band).map_err(named)?;
    }
    then(&contents)
}

pub fn read_bytes(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Pattern> {
    let named = |cause| Error::input(name, cause);
    let bytes = unpacked(bytes).map_err(named)?;
    read_contents(name, &Contents::of(&bytes, options.format, None).map_err(named)?, options)
}

pub(super) fn read_contents(name: &str, contents: &Contents, options: &ReadOptions) -> Result<Pattern> {
    let mut pattern = contents.pattern(options).map_err(|refusal| match refusal {
        Refusal::Fault(cause) => Error::input(name, cause),
        Refusal::Elsewhere(cause) => Error::settings(message!("{name}: {}", cause)),
        Refusal::Doubt(doubt) => Error::Ambiguous(choices::question(name, doubt, contents, options).into()),
    })?;
    pattern.origin.name = printable(name);
    options.finish(&mut pattern).map_err(|cause| Error::input(name, cause))?;
    if pattern.cells.bounds().is_none() {
        pattern.note("it holds no live cells");
    }
    let rule = pattern.model.rule.and_then(RuleChoice::rule);
    if let Some(rule) = rule.filter(|rule| rule.fills_empty_space()) {
        pattern.note(format!(
            "its rule {rule} has B0, which biomat runs literally; Golly runs other rules in its place"
        ));
    }
    Ok(pattern)
}

/// The bytes without any gzip, workbook, archive or notebook around them.
pub fn unpacked(bytes: &[u8]) -> Parsed<Cow<'_, [u8]>> {
    let bytes = without_gzip(bytes)?;
    Held::of(&bytes)?.map_or(Ok(bytes), |held| held.only_board().map(Cow::from))
}

pub(super) fn without_gzip(bytes: &[u8]) -> Parsed<Cow<'_, [u8]>> {
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        return Ok(bytes.into());
    }
    let unpacker = || flate2::read::MultiGzDecoder::new(bytes).take(MAX_UNPACKED_BYTES + 1);
    let damaged = |_| "its gzip data is damaged or truncated; download or pack it again";
    // Measuring first keeps a small file that unpacks without end from taking any memory.
    if io::copy(&mut unpacker(), &mut io::sink()).map_err(damaged)? > MAX_UNPACKED_BYTES {
        return Err("it unpacks past the limit of 64 MiB; unpack it yourself, and give the result".into());
    }
    let mut unpacked = Vec::new();
    unpacker().read_to_end(&mut unpacked).map_err(damaged)?;
    Ok(unpacked.into())
}
