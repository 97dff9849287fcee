//! From keywords to a command's flags, by the command line's own parser.

use std::cell::RefCell;
use std::error::Error as _;
use std::ffi::OsString;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{ArgMatches, Command, FromArgMatches};

use super::Function;
use super::catalogue::keyword_of;
use super::spelling::literal;
use crate::commands::inputs;
use crate::error::{Error, Result};
use crate::formats::Input;
use crate::words::{list, printable};

pub enum Value {
    /// Turns a switch on.
    On,
    /// As it would be typed after the flag.
    Text(OsString),
    Input(Input),
}

pub struct Given {
    /// None for a file to measure, fit or check.
    pub keyword: Option<String>,
    pub value: Value,
}

thread_local! {
    /// Building a parser takes longer than evolving a small board.
    static PARSERS: RefCell<[Option<Command>; Function::ALL.len()]> = RefCell::default();
}

pub(super) fn parsed<A: FromArgMatches>(function: Function, given: &[Given]) -> Result<A> {
    let mut lent = Vec::new();
    let word = |Given { keyword, value }: &Given| {
        let flag = keyword.as_ref().map(|keyword| format!("--{}", keyword.replace('_', "-")));
        let mut word = OsString::from(flag.unwrap_or_default());
        word.push(if word.is_empty() || matches!(value, Value::On) { "" } else { "=" });
        match value {
            Value::On => {}
            Value::Text(text) => word.push(text),
            Value::Input(input) => {
                word.push(inputs::ticket(lent.len()));
                lent.push(input.clone());
            }
        }
        word
    };
    let words = Vec::from_iter(given.iter().map(word));
    let matches = PARSERS.with_borrow_mut(|parsers| {
        let parser = parsers[function as usize].get_or_insert_with(|| function.command());
        inputs::lending(lent, || parser.try_get_matches_from_mut(words))
    });
    matches
        .and_then(|mut matches: ArgMatches| A::from_arg_matches_mut(&mut matches))
        .map_err(|error| refusal(&error, given))
}

/// clap's own message would show a usage line and placeholders.
fn refusal(error: &clap::Error, given: &[Given]) -> Error {
    let texts = |kind| match error.get(kind) {
        Some(ContextValue::String(one)) => vec![one.as_str()],
        Some(ContextValue::Strings(all)) => all.iter().map(String::as_str).collect(),
        _ => Vec::new(),
    };
    let flags = |kind| Vec::from_iter(texts(kind).into_iter().filter_map(|arg| arg.split(' ').next()));
    let named = list(&flags(ContextKind::InvalidArg), "and");
    let cause = match (error.kind(), error.source().map(|cause| (cause, cause.downcast_ref()))) {
        (_, Some((_, Some(Error::Io { action, path, source })))) => {
            return Error::Io { action, path: path.clone(), source: source.kind().into() };
        }
        (_, Some((cause, _))) => cause.to_string(),
        (ErrorKind::ArgumentConflict, _) => {
            let others = list(&flags(ContextKind::PriorArg), "or");
            return Error::settings(format!("{named} cannot be given with {others}"));
        }
        (ErrorKind::MissingRequiredArgument, _) if named.starts_with("--") => {
            let needy = given.iter().any(|given| given.keyword.as_deref() == Some("at"));
            return Error::settings(format!("{} needs {named}", if needy { "--at" } else { "this call" }));
        }
        (ErrorKind::MissingRequiredArgument, _) => {
            return Error::settings("there is no file or array to read; give at least one");
        }
        _ => match &texts(ContextKind::ValidValue)[..] {
            [] => "it is empty, or not text; give a value".into(),
            valid => format!("choose {}", list(valid, "or")),
        },
    };
    let value = printable(texts(ContextKind::InvalidValue).concat());
    Error::settings(format!("{}={}: {cause}", keyword_of(named.trim_start_matches('-')), literal(&value)))
}
