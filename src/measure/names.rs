//! What a measurement's files are called, and what its inputs are called in a memo.

use std::collections::{HashMap, HashSet};
use std::path::{Path, is_separator};

use super::Row;

pub use crate::output::file_names::measure::{
    BOARDS, CHANGES, CHANGES_TABLE, GAIN_AND_LOSS, MEASURES, OUTLINES, OVERVIEW, PATCHES,
};

pub const COVER: &str = "cover_chart.png";
pub const SIZES: &str = "patch_sizes.png";

/// Disks allow 255 bytes, and a draft's name is longer than its file's.
const LONGEST_STEM: usize = 200;

pub fn picture(folder: &str, stem: &str) -> String {
    format!("{folder}/{stem}.png")
}

pub fn raster(stem: &str) -> String {
    format!("{BOARDS}/{stem}.tif")
}

/// The files' stems, made to differ even on a disk that ignores case. A repeat never takes another's own.
pub fn stems(names: &[String]) -> Vec<String> {
    let folded = |stem: &str| stem.to_uppercase().to_lowercase();
    let own = Vec::from_iter(names.iter().map(|name| {
        let stem = Path::new(name).file_stem().map_or("board".into(), |stem| stem.to_string_lossy());
        stem[..stem.floor_char_boundary(LONGEST_STEM)].replace('\\', "_")
    }));
    let (taken, mut uses) = (HashSet::<_>::from_iter(own.iter().map(|stem| folded(stem))), HashMap::new());
    let unique = |stem: &String| loop {
        let number = *uses.entry(folded(stem)).and_modify(|number| *number += 1).or_insert(1);
        let numbered = format!("{stem}-{number}");
        match number {
            1 => break stem.clone(),
            _ if !taken.contains(&folded(&numbered)) => break numbered,
            _ => {}
        }
    };
    own.iter().map(unique).collect()
}

/// The names without the folders that all of them share.
pub fn short(names: &[String]) -> Vec<String> {
    let first = names.first().map_or("", String::as_str);
    let mut folders = first.rmatch_indices(is_separator).map(|(at, _)| &first[..=at]);
    let shared = folders.find(|folder| names.iter().all(|name| name.starts_with(folder))).unwrap_or("");
    names.iter().map(|name| name[shared.len()..].to_string()).collect()
}

/// The number by which figures and tables know a file.
pub fn number(row: &Row) -> usize {
    row.source.index + 1
}

/// Ever shorter forms of a name. They lose the words that all the names end with, and then those that all begin with.
pub fn abridged(name: &str, all: &[String]) -> Vec<String> {
    let breaks = Vec::from_iter(name.match_indices(|c: char| !c.is_alphanumeric()));
    let ends = breaks.iter().rev().map(|&(at, _)| at);
    let starts = breaks.iter().map(|(at, mark)| at + mark.len());
    let (mut forms, mut end) = (vec![name.to_string()], name.len());
    for at in ends.take_while(|&at| at > 0 && all.iter().all(|other| other.ends_with(&name[at..]))) {
        forms.push(format!("{}…", &name[..at]));
        end = at;
    }
    for at in starts.take_while(|&at| at < end && all.iter().all(|other| other.starts_with(&name[..at]))) {
        forms.push(format!("…{}{}", &name[at..end], if end < name.len() { "…" } else { "" }));
    }
    forms
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(names: &str) -> Vec<String> {
        names.split(' ').map(String::from).collect()
    }

    #[test]
    fn a_repeated_stem_is_numbered_in_the_order_given() {
        assert_eq!(stems(&split("x/a.jpg y/a.png b A.csv")), split("a a-2 b A-3"));
        assert_eq!(stems(&split("a.jpg a.png a-2.png a-2.csv ..")), split("a a-3 a-2 a-2-2 board"));
        let long = "é".repeat(120);
        assert_eq!(stems(&[long.clone(), long + "x"]), ["é".repeat(100), "é".repeat(100) + "-2"]);
    }

    #[test]
    fn an_abridged_name_keeps_what_tells_it_apart() {
        let all = split("é-plot_11_end.png é-plot_21_end.png");
        assert_eq!(
            abridged(&all[0], &all),
            split("é-plot_11_end.png é-plot_11_end… é-plot_11… …plot_11… …11…")
        );
        assert_eq!(abridged("a.png", &split("a.png a.jpg")), split("a.png …png"));
    }

    #[test]
    fn only_whole_shared_folders_are_dropped() {
        assert_eq!(short(&split("p/q1/a.jpg p/q2/a.jpg")), split("q1/a.jpg q2/a.jpg"));
        assert_eq!([short(&split("/p/a.jpg")), short(&split("p/a b"))], [split("a.jpg"), split("p/a b")]);
    }
}
