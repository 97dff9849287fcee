//! The list that `biomat patterns` prints.

use formats::builtin;
use sim::error::Result;

pub fn listing() -> Result<String> {
    let mut text = String::new();
    for builtin in builtin::ALL {
        let cells = builtin.pattern()?.cells;
        text += &format!("{}  ({})  {}\n", builtin.name, cells.size(), builtin.description());
        text.extend((0..cells.size().rows).map(|row| format!("    {}\n", cells.row_text(row, 'O', '.'))));
        text.push('\n');
    }
    Ok(text + "Run one with, for example: biomat --init glider --iters 12\n")
}
