//! The names that each kind of folder keeps for itself. Every command must know the others' folders, to leave them whole.

use std::path::is_separator;

use super::{Layout, copies};
use crate::chart::stem_of;
use crate::memo::{MARKDOWN, PAGE};

pub const ALL: [&Layout; 4] = [&run::LAYOUT, &sweep::LAYOUT, &measure::LAYOUT, &fit::LAYOUT];

/// Whether `name` is a memo, one of these files, or one of these figures as PNG or SVG.
fn is_among(name: &str, files: &[&str], figures: &[&str]) -> bool {
    [MARKDOWN, PAGE].contains(&name)
        || files.contains(&name)
        || stem_of(name).is_some_and(|stem| figures.contains(&stem))
}

pub mod run {
    use super::*;

    pub const LAYOUT: Layout =
        Layout { work: "a single run", manifest: "run.json", version: 1, is_own_name, subfolders: &[] };

    pub const STATS: &str = "stats.csv";
    pub const MATRIX: &str = "final.csv";
    pub const GIF: &str = "evolution.gif";
    pub const START: &str = "start.rle";
    /// Loaded from its padded copy, a start would have its padding tested as data.
    pub const UNPADDED: &str = "unpadded.rle";
    pub const PHOTO: &str = "photo.png";
    const MAPS: [&str; 4] = ["site_mask.npy", "site_habitat.npy", "site_temperature.npy", "site_damage.npy"];
    const FIGURES: [&str; 12] = [
        "example", "earlier", "closeup", "history", "clumping", "typical", "settled", "methods", "density",
        "collapse", "recovery", "warming",
    ];

    fn is_own_name(name: &str) -> bool {
        let digits = stem_of(name).and_then(|stem| stem.strip_prefix("iteration_"));
        digits.is_some_and(|digits| digits.len() >= 3 && digits.bytes().all(|byte| byte.is_ascii_digit()))
            || MAPS.contains(&name)
            || is_among(name, &[STATS, MATRIX, GIF, START, UNPADDED, PHOTO], &FIGURES)
    }
}

pub mod sweep {
    use super::*;

    pub const LAYOUT: Layout = Layout {
        work: "a sweep",
        manifest: "sweep.json",
        version: 1,
        is_own_name: |name| is_among(name, &[RUNS, SUMMARY], &["covers", "effects", "heatmap", "curves"]),
        subfolders: &[SHARES, COPIES],
    };

    pub const RUNS: &str = "runs.csv";
    pub const SUMMARY: &str = "summary.csv";
    pub const SHARES: &str = "shares";
    /// Where the start and the maps are kept.
    pub const COPIES: &str = "copies";
}

pub mod measure {
    use super::*;

    pub const LAYOUT: Layout = Layout {
        work: "a measurement",
        manifest: "measure.json",
        version: 1,
        is_own_name: |name| is_output(name) || copies::is_copy(name),
        subfolders: &[],
    };

    pub const MEASURES: &str = "measures.csv";
    pub const CHANGES_TABLE: &str = "changes.csv";
    pub const PATCHES: &str = "patches.csv";
    pub const OVERVIEW: &str = "overview.png";
    pub const GAIN_AND_LOSS: &str = "gain_and_loss.png";
    /// Subfolders, with a picture for each input.
    pub const BOARDS: &str = "boards";
    pub const OUTLINES: &str = "outlines";
    pub const CHANGES: &str = "changes";

    pub fn is_output(name: &str) -> bool {
        match name.split_once('/') {
            Some((folder, file)) => {
                [BOARDS, OUTLINES, CHANGES].contains(&folder)
                    && (file.ends_with(".png") || folder == BOARDS && file.ends_with(".tif"))
                    && !file.contains(is_separator)
            }
            None => is_among(
                name,
                &[MEASURES, CHANGES_TABLE, PATCHES, OVERVIEW, GAIN_AND_LOSS],
                &["cover_chart", "patch_sizes"],
            ),
        }
    }
}

pub mod fit {
    use super::*;

    pub const LAYOUT: Layout = Layout {
        work: "a fit",
        manifest: "fit.json",
        version: 1,
        is_own_name: |name| {
            is_among(name, &[TRANSITIONS, RULE, FORECAST, FORECAST_MAP], &FIGURES) || copies::is_copy(name)
        },
        subfolders: &[],
    };

    pub const TRANSITIONS: &str = "transitions.csv";
    pub const RULE: &str = "rule.csv";
    pub const FORECAST: &str = "forecast.csv";
    pub const FORECAST_MAP: &str = "forecast.tif";
    const FIGURES: [&str; 6] = ["data", "likeness", "transitions", "forecast", "futures", "outlook"];
}

#[cfg(test)]
mod tests {
    use super::measure::is_output;

    #[test]
    fn a_measurement_owns_nothing_outside_its_own_subfolders() {
        assert!(["boards/a b.png", "patch_sizes.svg"].into_iter().all(is_output));
        assert!(!["boards/../../a.png", "../a.png", "boards/a.txt", "a.png"].into_iter().any(is_output));
    }
}
