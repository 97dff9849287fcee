//! Asks how a file is to be read.

use std::path::Path;

use super::console::Console;
use crate::output::choices;
use sim::message::Message;
use sim::question::{Question, teaching};
use sim::wording::percent;

/// The choices are drawn in `out`.
pub fn ask(question @ Question { name, cause, .. }: &Question, out: Option<&Path>, console: &Console) {
    console.tell("error", format_args!("{name}: {cause}"));
    let drawn = out.map(|out| choices::write(question, out, console));
    console.add(match &drawn {
        Some(Ok(Some(path))) => {
            format!("Open {}, and run the command again with the flags that look right:", path.display())
        }
        _ => "Run the command again with one of these:".into(),
    });
    let flags = Vec::from_iter(question.choices.iter().map(|choice| Message::settings(&choice.settings)));
    let width = flags.iter().map(|flags| flags.len()).max().unwrap_or(0);
    for ((flags, choice), number) in flags.iter().zip(&question.choices).zip(1..) {
        console.add(format_args!("  {flags:width$}   # {number}: cover {}", percent(choice.cover)));
    }
    console.add(format_args!(
        "If none is right, teach it with {}. --mask leaves out a dish or a ruler.",
        teaching()
    ));
    if let Some(Err(error)) = drawn {
        console.tell("note", format_args!("the choices were not drawn: {error}"));
    }
}
