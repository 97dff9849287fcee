//! The patterns that are compiled in.

use crate::{Pattern, ReadOptions, read_bytes};
use sim::error::Result;

pub struct Builtin {
    pub name: &'static str,
    text: &'static str,
}

macro_rules! builtins {
    ($($name:literal)+) => {
        pub const ALL: &[Builtin] = &[$(Builtin { name: $name, text: include_str!(concat!("../patterns/", $name, ".cells")) }),+];
    };
}

builtins! {
    "u" "r-pentomino" "acorn" "glider" "lightweight-spaceship" "gosper-gun"
    "blinker" "toad" "beacon" "pulsar" "pentadecathlon"
    "block" "tub" "boat" "long-boat" "ship" "snake" "python" "barge" "aircraft-carrier"
    "beehive" "loaf" "pond" "eater" "half-bakery" "half-fleet"
}

/// The pattern of this name, whatever its case, spaces and hyphens.
pub fn named(name: &str) -> Option<&'static Builtin> {
    let letters = |name: &str| name.replace([' ', '-', '_'], "").to_lowercase();
    let wanted = match letters(name).as_str() {
        "lwss" => letters("lightweight-spaceship"),
        "gosperglidergun" => letters("gosper-gun"),
        other => other.to_string(),
    };
    ALL.iter().find(|builtin| letters(builtin.name) == wanted)
}

impl Builtin {
    pub fn title(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches("!Name: ")
    }

    /// What it does under Conway's rule: the file's first comment after its name.
    pub fn description(&self) -> &'static str {
        self.text.lines().nth(1).unwrap_or_default().trim_start_matches('!')
    }

    pub fn pattern(&self) -> Result<Pattern> {
        let mut pattern = read_bytes(self.name, self.text.as_bytes(), &ReadOptions::default())?;
        pattern.origin.built_in = true;
        Ok(pattern)
    }
}
