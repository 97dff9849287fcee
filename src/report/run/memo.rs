//! Gathers a run's figures and facts for the memo's templates.

use std::path::Path;

use minijinja::context;
use minijinja::value::Serde;
use rayon::prelude::*;

use super::frames::Album;
use super::record::Record;
use super::{charts, emit, pictures};
use crate::error::Result;
use crate::model::Rule;
use crate::report::figure::Figure;
use crate::report::memo::{self, Memo, Places};
use crate::study::evidence::Evidence;
use crate::study::findings::Results;
use crate::study::single::Single;

const REFERENCE_SOURCE: &str = include_str!("../../engine/reference.rs");

/// Each figure for which there is something to show.
pub fn figures(single: &Single, results: &Results, evidence: &Evidence) -> Result<Vec<Figure>> {
    let Evidence { example, clumping, peers, settling, methods, density } = evidence;
    let (last, edges) = (results.last.iteration, single.experiment.model.edges());
    let (source, start) = (single.source.as_ref(), single.experiment.given_start());
    let comparable = (settling.size == single.experiment.size()).then_some((last, &results.board));
    let draw = |&name: &&str| {
        let canvas = match name {
            "photo" => return Some(pictures::photo(source?.origin.image.as_ref()?, start?, source?.extent)),
            "example" => pictures::example(example.as_ref()?),
            "history" if last > 0 => charts::history(&results.history),
            "clumping" => charts::clumping(clumping.as_ref()?),
            "typical" => {
                charts::peers(peers.as_ref()?, peers.as_ref()?.comparisons.first()?, source.is_some())
            }
            "settled" => pictures::settling(settling, comparable, edges),
            "methods" => pictures::methods(methods),
            "density" => charts::density(density.as_ref()?),
            _ => return None,
        };
        Some(canvas.raster().png())
    };
    emit::FIGURES
        .par_iter()
        .filter_map(|name| Some(draw(name)?.map(|png| (format!("{name}.png"), png))))
        .collect()
}

pub fn write(record: &Record, album: &Album, figures: &[Figure], places: &Places) -> Result<Memo> {
    let (model, rule) = (record.settings.model, record.settings.model.rule());
    let start_copy = places.out.join(emit::START).to_string_lossy().into_owned();
    let facts = context! {
        rule => context! {
            birth => rule.counts(false),
            survival => rule.counts(true),
            offsets => Serde(rule.neighbourhood().offsets()),
            neighbours => rule.neighbourhood().size(),
            preset => model.preset_name(),
            is_conways => rule == Rule::LIFE,
            stays_in_bounds => rule == Rule::YELLOWSTONE,
        },
        plots => Serde(album.in_memo.iter().map(|(iteration, (name, _))| (iteration, name)).collect::<Vec<_>>()),
        figures => figures.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>(),
        file_name => record.settings.init.as_ref().and_then(|init| Path::new(&init.origin.name).file_name()?.to_str()),
        // JSON's way of quoting a string is also Python's.
        start_copy => serde_json::Value::from(start_copy).to_string(),
        reference_source => REFERENCE_SOURCE.find("/// One iteration").map(|start| REFERENCE_SOURCE[start..].trim_end()),
        ..Serde(record)
    };
    let shown: Vec<&Figure> = album.in_memo.iter().map(|(_, plot)| plot).chain(figures).collect();
    memo::render("run.md", facts, &shown, &album.slides, places)
}
