//! The few lines that a fit prints.

use super::verdicts::{Skill, Trust};
use super::{ExactRule, Findings, Fit, Method, NAMES, Outcome};
use crate::memo::columns::aligned;
use crate::series::notes;
use sim::message;
use sim::message::{Message, flag};
use sim::wording::{count, list, percent, rounded};

pub fn summary(outcome: &Outcome) -> Message {
    let Findings { fit, data, verdicts, forecast, forecast_date, sources, site, .. } = match outcome {
        Outcome::Fitted(findings) => &**findings,
        Outcome::Unfitted(unfitted) => return unfitted.summary(),
    };
    let method = match fit.method {
        Method::Counting => "fitted by counting",
        Method::Simulation => "fitted by simulation",
        Method::Balance => "fitted by simulation, as a mat in balance",
    };
    let alive = list(&notes::readings(&Vec::from_iter(sources)), "or");
    let files = count(sources.len() as u64, "file");
    let mut lines = vec![message!("{files} of {}, {method}; alive: {alive}\n", data.size)];
    lines.push(match &fit.exact_rule {
        Some(ExactRule { rule, update, untested, .. }) => {
            let cases = match untested.len() {
                0 => "every case came up".into(),
                cases => count(cases as u64, "case") + " never came up",
            };
            message!("An exact rule explains every change inside the rim: {}, {} ({cases}).", rule, update)
        }
        None => estimates(fit).into(),
    });
    let hint = match verdicts.coarser_size {
        Some(side) => message!("; try {}", flag("size").is(side)),
        None => Message::default(),
    };
    match verdicts.trust {
        Trust::Exact => {}
        Trust::Adequate if verdicts.neighbours_matter => {
            lines.push("Adequate: the fitted model's mats look like the data.".into())
        }
        Trust::Adequate => lines.push("Adequate, but the data show no effect of neighbours.".into()),
        Trust::Inadequate => lines.push(message!(
            "NOT adequate: the fitted model's mats differ from the data, so do not rely on it. \
             The memo says how{}.",
            hint
        )),
    }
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
        let [now, mean, low, high] = [data.last_cover(), end.mean, end.low, end.high].map(percent);
        let band = if low == high { String::new() } else { format!(" ({low} to {high})") };
        let date = forecast_date
            .map_or(String::new(), |date| format!(", on {}", data.calendar.timeline.shown(date)));
        message!("Cover: {now} at the last file, and {mean}{band} {after} later{date}.")
    }));
    Message::join(&lines, "\n")
}

fn estimates(fit: &Fit) -> String {
    let mut rows = Vec::new();
    for name in ["growth_per_death"].into_iter().chain(NAMES) {
        let [value, interval] = match fit.estimates.get(name) {
            Some(Some(own)) => [rounded(own.value), format!("{} to {}", rounded(own.low), rounded(own.high))],
            Some(None) => ["-".into(), "the data cannot tell".into()],
            None if fit.held.contains_key(name) => [rounded(fit.held[name]), "given".into()],
            None if fit.assumed.contains_key(name) => [rounded(fit.assumed[name]), "assumed".into()],
            None => continue,
        };
        rows.push(vec![name.replace('_', " "), value, interval]);
    }
    aligned(&["parameter", "value", "95% interval"], rows)
}
