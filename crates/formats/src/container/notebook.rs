//! Jupyter's `.ipynb`: what its cells printed and plotted. Their code is not read.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::Held;
use crate::{Parsed, printout, text};

pub fn text_of(bytes: &[u8]) -> Option<String> {
    text::decode(&bytes[..bytes.len().min(64)]).ok().filter(|start| start.trim_start().starts_with('{'))?;
    text::decode(bytes).ok().filter(|text| text.contains("\"cell_type\"") || text.contains("\"nbformat\""))
}

pub fn read(text: &str) -> Parsed<Held> {
    let notebook: Value = serde_json::from_str(text).map_err(|error| {
        format!("line {}: this notebook is damaged or truncated; save it again", error.line())
    })?;
    let (mut printed, mut plots) = (String::new(), Vec::new());
    for cell in items(&notebook["cells"]) {
        for output in items(&cell["outputs"]).filter(|output| output["name"] != "stderr") {
            // A stream may be cut into outputs anywhere, even within a line.
            printed += &joined(&output["text"]);
            let data = &output["data"];
            if let Some(picture) = data.get("image/png").or(data.get("image/jpeg")) {
                plots.extend(BASE64_STANDARD.decode(joined(picture).replace('\n', "")));
            } else if let Some(shown) = data.get("text/plain") {
                printed += &format!("\n\n{}\n\n", joined(shown));
            }
        }
        printed += "\n\n";
    }
    let printed = text::decode(printed.as_bytes())?;
    let boards = printout::boards(&printed).into_iter().map(Vec::from).collect();
    Ok(Held {
        boards,
        plots,
        lack: "this notebook shows no printed board; print one, run it and save it again",
    })
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Text is stored whole, or as a list of lines.
fn joined(text: &Value) -> String {
    items(text).chain([text]).filter_map(Value::as_str).collect()
}
