//! Which rule could have made these boards, how well does it fit, and what comes next?

mod adequacy;
mod agreement;
mod analysis;
pub mod command;
mod counting;
mod data;
mod estimate;
mod exact;
mod figures;
mod forecast;
mod forecast_maps;
mod hold_out;
mod iterations;
mod likelihood;
pub mod memo;
pub mod options;
pub mod record;
mod simulated_area;
mod simulated_fit;
mod simulated_futures;
mod simulation;
mod space;
pub mod summary;
mod summary_statistics;
mod surroundings;
pub mod tables;
mod verdicts;
mod work;

use serde::Serialize;

use crate::date::Date;
use crate::series::{Files, Provenance};
use crate::setup::site::{self, SiteChoices, SitePlan};
pub use adequacy::{Adequacy, Check};
pub use analysis::{Analysis, Fitted, Reason, Request};
pub use counting::Transition;
pub use data::Data;
pub use estimate::{Estimate, Fit, Held, Method, NAMES};
pub use exact::ExactRule;
pub use forecast::{Forecast, Point, Rule};
pub use hold_out::HoldOut;
use iterations::Calendar;
use sim::error::{Error, Result};
use sim::message;
use sim::message::{Message, flag};
use sim::model::{Choices, Model, Site};
use sim::progress::Progress;
pub use summary_statistics::Statistic;
use verdicts::Verdicts;

pub struct Fitting {
    /// A series. Any mask is among its options.
    pub files: Files,
    calendar: Calendar,
    pub site: SiteChoices,
    /// `spread`'s parameters are held at these values. Warming and damage are for the forecast.
    pub flags: Choices,
    pub rule: Option<Rule>,
    pub forecast: Option<f64>,
    pub seed: u32,
}

#[derive(Serialize)]
pub struct Findings {
    #[serde(flatten)]
    pub analysis: Analysis,
    /// If the files have dates, how many days an iteration is, and when any forecast ends.
    pub iteration_days: Option<f64>,
    pub forecast_date: Option<Date>,
    pub verdicts: Verdicts,
    #[serde(flatten)]
    pub data: Data,
    pub site: SitePlan,
    pub sources: Vec<Provenance>,
    /// What may have been a slip.
    pub warnings: Vec<Message>,
}

impl Findings {
    /// The exact rule if there is one, or else any fitted `spread`.
    pub fn model(&self) -> Result<Option<Model>> {
        match &self.analysis {
            Analysis { exact_rule: Some(exact), .. } => Ok(Some(exact.model)),
            Analysis { fitted, .. } => fitted.as_ref().map(|fitted| fitted.fit.best.model()).transpose(),
        }
    }

    /// Those between the observations that are one iteration apart, if `spread` was fitted.
    pub fn transitions(&self) -> &[Transition] {
        self.analysis.fitted.as_ref().map_or(&[], |fitted| &fitted.fit.transitions)
    }
}

impl Fitting {
    /// Refuses what is wrong whatever the files hold.
    fn check(&self) -> Result<()> {
        self.site.check(self.flags)?;
        let is_single = self.files.inputs.len() == 1;
        let has_what_if =
            self.flags.warming.is_some() || self.flags.damage.is_some() || self.site.damage.is_some();
        let fault = match (self.forecast, self.flags.death.map(f64::from)) {
            _ if self.rule == Some(Rule::Surroundings) && is_single => {
                message!(
                    "{} learns from change, so it needs two files or more",
                    flag("rule").is("surroundings")
                )
            }
            _ if self.rule == Some(Rule::Surroundings) && self.request().needs_spread() => message!(
                "only spread knows {} and held parameters; leave those out, or {}",
                flag("warming"),
                flag("rule").is("surroundings")
            ),
            (None, _) if has_what_if => message!(
                "{} and {} apply to a forecast; add {}",
                flag("damage"),
                flag("warming"),
                flag("forecast").is("N")
            ),
            (Some(last), _) if self.site.damage_at.is_some_and(|at| at as f64 > last) => message!(
                "the damage comes after the forecast ends; lower {}, or raise {}",
                flag("damage-at"),
                flag("forecast")
            ),
            (Some(_), None) if is_single => message!(
                "one file has no time scale, so a forecast needs the chance of death in one iteration; \
                 give {}, or a later file",
                flag("death")
            ),
            (_, Some(..simulation::LEAST_DEATH)) if is_single => message!(
                "one file is taken to show a balance of growth and death, which takes too long to reach \
                 at a {} below 0.005; take a longer iteration",
                flag("death")
            ),
            _ => return Ok(()),
        };
        Err(Error::settings(fault))
    }

    fn request(&self) -> Request<'static> {
        let &Self { rule, forecast, seed, flags, .. } = self;
        Request {
            rule,
            held: Held::of(flags),
            forecast,
            what_if: None,
            has_warming: flags.warming.is_some(),
            seed,
        }
    }

    pub fn run(&self, progress: &dyn Progress) -> Result<Findings> {
        let (data, site_plan, sources) = Data::read(&self.files, &self.calendar, &self.site, progress)?;
        let site = site_plan.under(self.flags);
        // The what-if is made first, so that a fault in it is found before any long work.
        let what_if = if site.has_damage || site.warming.is_some() { site.site(data.size)? } else { None };
        let warnings = warnings(&data, &site_plan, what_if.as_ref(), &sources)?;
        warnings.iter().for_each(|warning| progress.warn(warning));

        let analysis =
            Analysis::of(&data, &Request { what_if: what_if.as_ref(), ..self.request() }, progress)?;
        Ok(Findings {
            verdicts: Verdicts::of(&data, &analysis),
            iteration_days: self.calendar.days(),
            forecast_date: analysis.forecast.as_ref().and_then(|own| self.calendar.date_after(own.elapsed)),
            analysis,
            data,
            site,
            sources,
            warnings,
        })
    }
}

fn warnings(
    data: &Data,
    site_plan: &SitePlan,
    what_if: Option<&Site>,
    sources: &[Provenance],
) -> Result<Vec<Message>> {
    let mut warnings = Vec::new();
    let repeat =
        data.quadrats.windows(2).position(|pair| pair[0] == pair[1] && pair[0].cells().bounds().is_some());
    if let Some(pair) = repeat {
        warnings.push(message!(
            "{} is the same as the file before it, cell for cell; leave it out if it is a copy",
            sources[pair + 1].origin.name
        ));
    }
    for (covers, source) in data.covers.windows(3).zip(&sources[1..]) {
        if covers[1] > 0.0 || covers[0] == 0.0 || covers[2] == 0.0 {
            continue;
        }
        let sight =
            format!("{} has no live cell, though the files on each side of it do", source.origin.name);
        // A board says what it holds, but a photograph may have been misread.
        if source.origin.image.is_some() {
            return Err(Error::settings(message!(
                "{sight}. Mark it too with {}, or leave it out. If the plot was bare then, fit the boards that \
                 `biomat measure` saves",
                flag("teach")
            )));
        }
        warnings.push(message!("{sight}; if the plot was not bare then, leave it out"));
    }
    warnings.extend(site_plan.site(data.size)?.as_ref().and_then(site::barrenness));
    let damage = what_if.and_then(|site| site.damage.as_ref());
    if damage.is_some_and(|damage| damage.cells.overlap(data.last().cells()) == 0) {
        warnings.push(message!(
            "the damage falls on no live cell of the last file; put it on the mat with {}",
            flag("damage-centre").is("ROW,COL")
        ));
    }
    Ok(warnings)
}
