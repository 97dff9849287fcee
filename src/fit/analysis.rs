//! Fits the rules that the data allow, chooses one, tests it and forecasts with it.

use serde::Serialize;
use serde_json::{Map, Value};

use super::forecast::{Forecaster, whole};
use super::iterations::is_whole;
use super::{Adequacy, Data, ExactRule, Fit, Forecast, Held, HoldOut, Method, Rule, work};
use sim::error::{Error, Result};
use sim::grid::Stream;
use sim::message;
use sim::message::{Message, flag};
use sim::model::Site;
use sim::model::named::named;
use sim::progress::{Progress, Uncounted};

/// `spread` did clearly worse on the last visit if its error was so many times that of `surroundings`.
const CLEARLY_WORSE: f64 = 1.03;
const KEYS_OF_SPREAD: [&str; 11] = [
    "method",
    "estimates",
    "held",
    "assumed",
    "spread",
    "widening",
    "simulated",
    "transitions",
    "adequate",
    "checks",
    "intervals_agree",
];

named! {
    /// Why the rule that forecasts was chosen. From `LeftOut` on, they are reasons against `spread`.
    Reason { Exact, Asked, Passed, LeftOut, Rejected, OneInterval, UnlikeIntervals, DidWorse, BetweenIterations }
}

#[derive(Default)]
pub struct Request<'a> {
    /// As `--rule` gives it.
    pub rule: Option<Rule>,
    pub held: Held,
    /// In iterations, which need not be whole.
    pub forecast: Option<f64>,
    pub what_if: Option<&'a Site>,
    pub has_warming: bool,
    pub seed: u32,
}

#[derive(Serialize)]
pub struct Analysis {
    #[serde(flatten)]
    pub fitted: Option<Fitted>,
    /// In place of those keys.
    #[serde(flatten)]
    nulls: Map<String, Value>,
    /// Why `spread` was left out, and what to give instead.
    pub unfitted: Option<Message>,
    pub exact_rule: Option<ExactRule>,
    pub forecast: Option<Forecast>,
    pub hold_out: Option<HoldOut>,
    #[serde(skip)]
    pub choice: (Rule, Reason),
}

/// `spread`, and how well it fits.
#[derive(Serialize)]
pub struct Fitted {
    #[serde(flatten)]
    pub fit: Fit,
    #[serde(flatten)]
    pub adequacy: Adequacy,
}

impl Request<'_> {
    /// Whether it has settings that only `spread` knows.
    pub fn needs_spread(&self) -> bool {
        self.has_warming || self.held.0.iter().any(Option::is_some)
    }

    /// 0 without a forecast.
    pub(super) fn iterations(&self) -> u64 {
        self.forecast.map_or(0, whole)
    }

    /// How many are made: a what-if is compared with the plot left alone.
    pub(super) fn forecasts(&self) -> f64 {
        f64::from(self.forecast.is_some()) + f64::from(self.what_if.is_some())
    }

    /// Any exact rule, or else why `spread` cannot be fitted, if so.
    fn survey(&self, data: &Data, progress: &dyn Progress) -> Result<Result<Option<ExactRule>, Message>> {
        let too_long = || {
            message!(
                "it would take more than a minute; {} fits it however long that takes",
                flag("rule").is("spread")
            )
        };
        Ok(match self.rule {
            Some(Rule::Surroundings) => Err(message!("{} leaves it out", flag("rule").is("surroundings"))),
            _ if data.iterations.is_none() => Err(data.calendar.advice()),
            Some(_) => Ok(None),
            None if work::of_counting(data) > work::FOR_SPREAD => Err(too_long()),
            None => {
                let may_be_exact = Method::of(data) == Method::Counting && !self.needs_spread();
                let exact = if may_be_exact { ExactRule::find(data, progress)? } else { None };
                let work = work::of_spread(data, self, exact.as_ref().map(|exact| exact.model))?;
                if work > work::FOR_SPREAD { Err(too_long()) } else { Ok(exact) }
            }
        })
    }
}

impl Fitted {
    fn of(
        data: &Data,
        held: Held,
        is_exact: bool,
        stream: &mut Stream,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let mut fit = Fit::of(data, held, stream, progress)?;
        let adequacy =
            if is_exact { Adequacy::of_exact_rule() } else { Adequacy::of(data, &fit, stream, progress)? };
        // Counting has allowed for unlike intervals already.
        if let (Method::Simulation, Some(factor)) = (fit.method, adequacy.agreement.widening) {
            fit.widen(factor);
        }
        Ok(Self { fit, adequacy })
    }
}

impl Analysis {
    pub fn of(data: &Data, request: &Request, progress: &dyn Progress) -> Result<Self> {
        let &Request { held, what_if, .. } = request;
        let intervals = data.quadrats.len() - 1;
        let (exact_rule, unfitted) = match request.survey(data, progress)? {
            Ok(exact_rule) => (exact_rule, None),
            Err(cause) => (None, Some(cause)),
        };
        let wants_spread = request.rule == Some(Rule::Spread)
            || intervals > 0 && request.needs_spread() && (request.forecast.is_some() || unfitted.is_none());
        if let Some(cause) = unfitted.as_ref().filter(|_| wants_spread || intervals == 0) {
            return Err(Error::settings(message!("spread is needed, but cannot be fitted: {}", cause)));
        }
        if exact_rule.is_none() && !wants_spread && intervals > 0 {
            work::check_surroundings(data, request)?;
        }

        let stream = &mut Stream::new(request.seed);
        let fit = || Fitted::of(data, held, exact_rule.is_some(), stream, progress);
        let fitted = unfitted.is_none().then(fit).transpose()?;
        let adequacy = fitted.as_ref().map(|fitted| &fitted.adequacy);
        let mut choice = match adequacy {
            _ if exact_rule.is_some() => (Rule::Exact, Reason::Exact),
            _ if wants_spread => (Rule::Spread, Reason::Asked),
            _ if request.rule.is_some() => (Rule::Surroundings, Reason::Asked),
            None => (Rule::Surroundings, Reason::LeftOut),
            Some(own) if !own.adequate => (Rule::Surroundings, Reason::Rejected),
            Some(_) if intervals == 1 => (Rule::Surroundings, Reason::OneInterval),
            Some(own) if own.agreement.intervals_agree == Some(false) => {
                (Rule::Surroundings, Reason::UnlikeIntervals)
            }
            Some(_) if intervals > 0 && request.forecast.is_some_and(|own| !is_whole(own)) => {
                (Rule::Surroundings, Reason::BetweenIterations)
            }
            Some(_) => (Rule::Spread, Reason::Passed),
        };
        if intervals == 0 && choice.1 == Reason::Rejected && request.forecast.is_some() {
            return Err(Error::settings(message!(
                "nothing was forecast: spread does not explain this plot, and the other rule needs two files. \
                 Give an earlier or a later file of the plot too, or add {} to see what the rejected rule would do",
                flag("rule").is("spread")
            )));
        }

        let (test_seed, seed) = (stream.next_seed(), stream.next_seed());
        let swings = |intervals| adequacy.and_then(|own| own.agreement.swings(intervals));
        let test = |rule, progress: &dyn Progress| {
            HoldOut::of(data, rule, (held, swings(intervals.saturating_sub(1))), test_seed, progress)
        };
        let mut tested = None;
        if choice.1 == Reason::Passed {
            let (own, rival) = (test(Rule::Spread, progress)?, test(Rule::Surroundings, progress)?);
            let error = |test: &Option<HoldOut>| test.as_ref().map(|test| test.score.error);
            if error(&own) > error(&rival).map(|error| CLEARLY_WORSE * error) {
                choice = (Rule::Surroundings, Reason::DidWorse);
            }
            tested = Some(if choice.0 == Rule::Spread { own } else { rival });
        }
        let forecaster = match (choice.0, &exact_rule, &fitted) {
            (_, Some(exact), _) => Forecaster::Exact(exact),
            (Rule::Spread, _, Some(fitted)) => Forecaster::Spread(&fitted.fit, swings(intervals)),
            _ => Forecaster::Surroundings,
        };
        progress.begin("testing", 0);
        let (forecast, hold_out) = rayon::join(
            || {
                request
                    .forecast
                    .map(|last| Forecast::of(data, forecaster, what_if, last, seed, progress))
                    .transpose()
            },
            || tested.map_or_else(|| test(choice.0, &Uncounted(progress)), Ok),
        );
        let (forecast, hold_out) = (forecast?, hold_out?);
        let nulls = KEYS_OF_SPREAD
            .iter()
            .filter(|_| fitted.is_none())
            .map(|&key| (key.into(), Value::Null))
            .collect();
        Ok(Self { fitted, nulls, unfitted, exact_rule, forecast, hold_out, choice })
    }
}
