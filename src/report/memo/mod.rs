//! Memos: prose in templates, filled from results, as Markdown and as a web page.

mod markdown;
mod page;

use std::path::PathBuf;

use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, UndefinedBehavior, Value};
use serde::Serialize;

use super::figure::Figure;
use crate::error::{Error, Result};
use crate::words;

pub const MARKDOWN: &str = "MEMO.md";
pub const PAGE: &str = "memo.html";

macro_rules! templates {
    ($($name:literal)+) => { const TEMPLATES: &[(&str, &str)] = &[$(($name, include_str!(concat!("templates/", $name, ".j2")))),+]; };
}

templates! { "heading.md" "run.md" "summary.md" "algorithm.md" "results.md" "findings.md" "limits.md" "check.py" "sweep.md" }

#[derive(Clone, Debug, Serialize)]
pub struct Heading {
    pub to: String,
    pub author: String,
    pub date: String,
}

/// Where the files will be, so that they can be named and linked to.
pub struct Places {
    pub out: PathBuf,
    pub memo: PathBuf,
    /// What goes before a figure's name in a link from the memo.
    pub link_prefix: String,
}

impl Places {
    /// The closing lines of a summary.
    pub fn told(&self, has_memo: bool) -> String {
        let (folder, page) = (self.out.join(""), self.out.join(PAGE));
        let memo = format!("\nMemo:  {} (or open {} in a browser)", self.memo.display(), page.display());
        format!("Files: {}{}", folder.display(), if has_memo { &memo } else { "" })
    }
}

pub struct Memo {
    pub markdown: String,
    pub page: String,
}

/// A measure to three decimals, and never "-0.000".
fn decimal(value: f64) -> String {
    format!("{value:.3}").replace("-0.000", "0.000")
}

fn environment(link_prefix: String) -> Result<Environment<'static>, minijinja::Error> {
    let mut env = Environment::new();
    env.set_syntax(
        SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true).build()?,
    );
    env.set_undefined_behavior(UndefinedBehavior::Strict);
    env.set_auto_escape_callback(|_| AutoEscape::None);
    env.set_loader(|name| {
        Ok(TEMPLATES.iter().find(|(own, _)| *own == name).map(|(_, source)| source.to_string()))
    });
    env.add_global("version", env!("CARGO_PKG_VERSION"));
    env.add_filter("text", |text: &str| markdown::escaped(text));
    env.add_filter("fenced", |code: &str, language: &str| markdown::fenced(code, language));
    env.add_filter("link", move |name: &str| format!("{link_prefix}{name}"));
    env.add_filter("thousands", |number: f64| words::thousands(number.round() as u64));
    env.add_filter("counted", |number: f64, noun: &str| words::count(number.round() as u64, noun));
    env.add_filter("percent", words::percent);
    env.add_filter("percent_to", |share: f64, decimals: usize| format!("{:.decimals$}%", 100.0 * share));
    env.add_filter("decimal", decimal);
    env.add_filter("listed", |items: Vec<Value>, conjunction: &str| {
        words::list(&items.iter().map(Value::to_string).collect::<Vec<_>>(), conjunction)
    });
    Ok(env)
}

pub fn render(
    template: &str,
    facts: Value,
    figures: &[&Figure],
    slides: &[(u64, Vec<u8>)],
    places: &Places,
) -> Result<Memo> {
    let rendered =
        environment(places.link_prefix.clone()).and_then(|env| env.get_template(template)?.render(facts));
    let text = markdown::tidied(&rendered.map_err(Error::report)?);
    Ok(Memo { page: page::render(&text, figures, slides), markdown: text.replace("<!-- slider -->\n\n", "") })
}
