//! Which rule could have made these boards, how well does it fit, and what comes next?

mod adequacy;
pub mod command;
mod counting;
mod data;
mod estimate;
mod exact;
mod figures;
mod forecast;
mod iterations;
mod likelihood;
pub mod memo;
pub mod options;
pub mod record;
mod simulated_area;
mod simulated_fit;
mod simulation;
mod space;
pub mod summary;
mod summary_statistics;
pub mod tables;
pub mod unfitted;
mod verdicts;

use serde::Serialize;

use crate::date::Date;
use crate::series::{Files, Provenance};
use crate::setup::site::{self, SiteChoices, SitePlan};
pub use adequacy::{Adequacy, Check};
pub use counting::Transition;
pub use data::Data;
pub use estimate::{Estimate, Fit, Held, Method, NAMES};
pub use exact::ExactRule;
pub use forecast::{Forecast, HoldOut, Point};
use formats::Format;
use iterations::Calendar;
use sim::error::{Error, Result};
use sim::grid::Stream;
use sim::message;
use sim::message::{Message, flag};
use sim::model::{Choices, Model, Site};
use sim::progress::Progress;
pub use summary_statistics::Statistic;
use unfitted::Unfitted;
use verdicts::Verdicts;

pub struct Fitting {
    /// A series. Any mask is among its options.
    pub files: Files,
    calendar: Calendar,
    pub site: SiteChoices,
    /// `spread`'s parameters are held at these values. Warming and damage are for the forecast.
    pub flags: Choices,
    pub forecast: Option<u64>,
    pub seed: u32,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Outcome {
    Fitted(Box<Findings>),
    Unfitted(Box<Unfitted>),
}

impl Outcome {
    pub fn sources(&self) -> Vec<&Provenance> {
        match self {
            Self::Fitted(findings) => findings.sources.iter().collect(),
            Self::Unfitted(unfitted) => unfitted.sources.iter().collect(),
        }
    }
}

#[derive(Serialize)]
pub struct Findings {
    #[serde(flatten)]
    pub fit: Fit,
    #[serde(flatten)]
    pub adequacy: Adequacy,
    pub forecast: Option<Forecast>,
    /// If the files have dates, how many days an iteration is, and when any forecast ends.
    pub iteration_days: Option<f64>,
    pub forecast_date: Option<Date>,
    pub hold_out: Option<HoldOut>,
    pub verdicts: Verdicts,
    #[serde(flatten)]
    pub data: Data,
    pub site: SitePlan,
    pub sources: Vec<Provenance>,
    /// What may have been a slip.
    pub warnings: Vec<Message>,
}

impl Findings {
    /// The exact rule if there is one, or else the fitted `spread`.
    pub fn model(&self) -> Result<Model> {
        self.fit.exact_rule.as_ref().map_or_else(|| self.fit.best.model(), |exact| Ok(exact.model))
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
            (Some(_), _) if self.calendar.iterations()?.is_none() => {
                message!("nothing can be forecast, since {}", self.calendar.advice())
            }
            (None, _) if has_what_if => message!(
                "{} and {} apply to a forecast; add {}",
                flag("damage"),
                flag("warming"),
                flag("forecast").is("N")
            ),
            (Some(last), _) if self.site.damage_at > Some(last) => message!(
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

    pub fn run(&self, progress: &dyn Progress) -> Result<Outcome> {
        let (data, site_plan, sources) = Data::read(&self.files, &self.calendar, &self.site, progress)?;
        if self.calendar.iterations()?.is_none() {
            return Ok(Outcome::Unfitted(Unfitted::new(data, site_plan, sources).into()));
        }
        let (site, held, stream) =
            (site_plan.under(self.flags), Held::of(self.flags), &mut Stream::new(self.seed));
        // The what-if is made first, so that a fault in it is found before any long work.
        let what_if = if site.has_damage || site.warming.is_some() { site.site(data.size)? } else { None };

        let warnings = warnings(&data, &site_plan, what_if.as_ref(), &sources)?;
        warnings.iter().for_each(|warning| progress.warn(warning));

        let fit = Fit::of(&data, held, stream, progress)?;
        let adequacy = Adequacy::of(&data, &fit, stream, progress)?;
        let hold_out = HoldOut::of(&data, held, stream, progress)?;
        let forecast_of = |last| Forecast::of(&data, &fit, what_if.as_ref(), last, stream, progress);
        let forecast = self.forecast.map(forecast_of).transpose()?;
        let format = sources[0].origin.format;
        let is_reducible = !format.is_life() && format != Format::Coordinates;
        let verdicts =
            Verdicts::of(&data, is_reducible, &fit, &adequacy, forecast.as_ref(), hold_out.as_ref())?;
        let (iteration_days, forecast_date) =
            (self.calendar.days(), self.forecast.and_then(|last| self.calendar.date_after(last)));
        let findings = Findings {
            fit,
            adequacy,
            forecast,
            iteration_days,
            forecast_date,
            hold_out,
            verdicts,
            data,
            site,
            sources,
            warnings,
        };
        Ok(Outcome::Fitted(findings.into()))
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
        data.pairs().position(|(before, after, _)| before == after && before.cells().bounds().is_some());
    if let Some(pair) = repeat {
        warnings.push(message!(
            "{} is the same as the file before it, cell for cell; leave it out if it is a copy",
            sources[pair + 1].origin.name
        ));
    }
    warnings.extend(site_plan.site(data.size)?.as_ref().and_then(site::barrenness));
    let damage = what_if.and_then(|site| site.damage.as_ref());
    if damage.is_some_and(|damage| damage.cells.overlap(data.last().cells()) == 0) {
        warnings.push(message!(
            "the damage falls where the last file is bare; put it on the mat with {}",
            flag("damage-centre").is("ROW,COL")
        ));
    }
    Ok(warnings)
}
