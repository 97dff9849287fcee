//! The few lines that a fit prints.

use super::verdicts::{Skill, Trust};
use super::{Estimate, Findings, Method, NAMES};
use crate::memo::columns::aligned;
use crate::series::notes;
use sim::message;
use sim::message::{Message, flag, switch};
use sim::model::Spread;
use sim::wording::{count, list, percent, rounded};

pub fn summary(findings: &Findings) -> Message {
    let Findings { fit, data, verdicts, forecast, sources, site, .. } = findings;
    let method = match fit.method {
        Method::Counting => "fitted by counting",
        Method::Simulation => "fitted by simulation",
        Method::Balance => "fitted by simulation, as a mat in balance",
    };
    let alive = list(&notes::readings(&Vec::from_iter(sources)), "or");
    let mut lines = vec![message!(
        "{} of {}, {method}; alive: {alive}\n",
        count(sources.len() as u64, "file"),
        data.size
    )];
    lines.push(match &fit.exact_rule {
        Some(exact) => {
            let untested = if exact.untested.is_empty() {
                "every case came up".into()
            } else {
                count(exact.untested.len() as u64, "case") + " never came up"
            };
            message!(
                "An exact rule explains every change inside the rim: {}, {} ({untested}).",
                exact.rule,
                exact.update
            )
        }
        None => estimates(findings).into(),
    });
    lines.extend(match verdicts.trust {
        Trust::Exact => None,
        Trust::Adequate if !verdicts.neighbours_matter => Some("Adequate, but the data show no effect of neighbours.".into()),
        Trust::Adequate => Some("Adequate: the fitted model's mats look like the data.".into()),
        Trust::Inadequate => Some(message!("NOT adequate: the fitted model's mats differ from the data, so do not rely on it. The memo says how{}.",
            match verdicts.coarser_size {
                _ if sources.iter().any(|source| source.is_astray()) => message!("; try {}", switch("align")),
                size => size.map(|side| message!("; try {}", flag("size").is(side))).unwrap_or_default(),
            }
        )),
    });
    lines.extend(verdicts.skill.map(|skill| {
        let (how, proviso) = match skill {
            Skill::Better => ("beat", ""),
            Skill::OnlyByChances => ("beat", ", but only because it gives chances"),
            Skill::Same => ("equalled", ""),
            Skill::Worse => ("did worse than", ""),
        };
        message!("A forecast of the last file from the others {how} \"nothing changes\"{proviso}.")
    }));
    lines.extend(forecast.as_ref().map(|forecast| {
        let (end, after) = (forecast.end(), count(forecast.iterations, site.step()));
        let [now, mean, low, high] =
            [data.covers[data.covers.len() - 1], end.mean, end.low, end.high].map(percent);
        let band = if low == high { String::new() } else { format!(" ({low} to {high})") };
        message!("Cover: {now} at the last file, and {mean}{band} {after} later.")
    }));
    Message::join(&lines, "\n")
}

fn estimates(Findings { fit, .. }: &Findings) -> String {
    let given = Spread::to_array(fit.best);
    let row = |name: &str| {
        let value = || NAMES.iter().position(|own| *own == name).map(|place| rounded(given[place]));
        let [value, interval] = match fit.estimates.get(name) {
            Some(Some(Estimate { value, low, high })) => {
                [rounded(*value), format!("{} to {}", rounded(*low), rounded(*high))]
            }
            Some(None) => ["-".into(), "the data cannot tell".into()],
            None if fit.held.contains_key(name) => [value()?, "given".into()],
            None if fit.assumed.contains_key(name) => [value()?, "assumed".into()],
            None => return None,
        };
        Some(vec![name.replace('_', " "), value, interval])
    };
    aligned(
        &["parameter", "value", "95% interval"],
        ["growth_per_death"].into_iter().chain(NAMES).filter_map(row).collect(),
    )
}
