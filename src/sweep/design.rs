//! What a sweep runs: its conditions, its seeds, and the chunks in which the work is stored.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::{Settings, tables};
use crate::options::values::MOST_VALUES;
use sim::error::{Error, Result};
use sim::grid::Size;
use sim::message;
use sim::message::flag;
use sim::model::{Choices, Edges, Model, PARAMETERS, Parameter, Part, RuleChoice, Update, Value, site};
use sim::run::{Experiment, Start};
use sim::table::Table;
use sim::wording::thousands;

const MAX_RUNS: u64 = 1_000_000_000;

/// One combination of settings.
#[derive(Clone, Debug)]
pub struct Condition {
    /// The value of each parameter, whether it was listed or implied.
    pub values: Choices,
    pub model: Model,
    pub size: Size,
    /// Its columns in both tables, each followed by a comma.
    pub columns: String,
    /// Its values of the parameters that end the tables.
    pub last_columns: Vec<Option<f64>>,
}

impl Condition {
    fn new(listed: Choices, settings: &Settings, first_columns: &Table<Choices>) -> Result<Self> {
        let rule = listed.rule.unwrap_or(RuleChoice::Preset(Model::YELLOWSTONE));
        let choices = settings.init.as_ref().map_or(listed, |init| listed.over(init.choices()));
        let model = choices
            .model()
            .map_err(|error| Error::settings(message!("with the rule {}, {}", rule.words(), error)))?;
        if settings.site.has_effect() {
            site::check_edges(model.edges())?;
        }
        let size = listed.size.unwrap_or(Size::DEFAULT);
        let values = Choices { rule: Some(rule), size: Some(size), ..listed }.or(model.into());
        let columns = first_columns.prefix(values);
        let last_columns =
            settings.last_parameters().map(|parameter| (parameter.value)(&values)?.number()).collect();
        Ok(Self { values, model, size, columns, last_columns })
    }

    /// Its value of a parameter, in words. Only the density can be open, and is then a coin toss.
    pub fn shown(&self, parameter: &Parameter) -> String {
        (parameter.value)(&self.values).map_or("0.5".into(), |value| value.words())
    }

    /// Whether a parameter means anything under its rule, and on its site.
    fn has(&self, parameter: &Parameter) -> bool {
        parameter.about.part.is_in_every_table() || (parameter.value)(&self.values).is_some()
    }

    pub fn label(&self, parameters: &[&Parameter]) -> String {
        let phrase = |parameter: &&Parameter| parameter.about.phrase.replace("{}", &self.shown(parameter));
        parameters.iter().filter(|parameter| self.has(parameter)).map(phrase).collect::<Vec<_>>().join(", ")
    }

    /// Its first replicate.
    pub fn experiment(&self, settings: &Settings) -> Result<Experiment> {
        let density = self.values.density.map(f64::from);
        let mut experiment = Experiment::with_random_start(self.model, self.size, density, settings.seed);
        if let Some(board) = settings.init.as_ref().and_then(|init| init.board.clone()) {
            experiment.start = Start::Given(board);
        }
        experiment.on(settings.site.under(self.values).site(self.size)?)
    }
}

/// Consecutive replicates of one condition, which are computed and stored together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Chunk {
    pub condition: u32,
    pub first: u32,
    pub count: u32,
}

/// Settings that have been checked, and the conditions that they make.
#[derive(Debug)]
pub struct Design {
    pub settings: Settings,
    pub conditions: Vec<Condition>,
    /// The condition for each combination of the lists. Under another rule, those that differ only
    /// in `spread`'s parameters are one condition.
    pub combinations: Vec<usize>,
}

impl Design {
    pub fn new(mut settings: Settings) -> Result<Self> {
        if settings.lists.rule.is_empty() && settings.shapes_spread() {
            settings.lists.rule.push(RuleChoice::Spread);
        }
        settings.site.check_damage_time(settings.iters)?;
        let Settings { replicates, seed, .. } = &settings;
        let count = settings.combinations_of(PARAMETERS.iter());
        let runs = count.saturating_mul(u64::from(*replicates));
        for (number, what, limit, fewer) in [
            (runs, "runs", MAX_RUNS, message!("{} or values", flag("replicates"))),
            (count, "conditions", MOST_VALUES as u64, "values".into()),
        ] {
            if number > limit {
                let [number, limit] = [number, limit].map(thousands);
                let cause = message!("{number} {what} are past the limit of {limit}; use fewer {}", fewer);
                return Err(Error::settings(cause));
            }
        }
        if seed.checked_add(replicates.saturating_sub(1)).is_none() {
            let cause = format!("{replicates} replicates from seed {seed} would pass the largest seed");
            return Err(Error::settings(message!("{cause}, {}; use a smaller {}", u32::MAX, flag("seed"))));
        }
        let (conditions, combinations) = settings.conditions()?;
        Ok(Self { settings, conditions, combinations })
    }

    pub fn runs(&self) -> u64 {
        self.conditions.len() as u64 * u64::from(self.settings.replicates)
    }

    /// Whether every combination of the lists is a condition of its own.
    pub fn is_full(&self) -> bool {
        self.combinations.len() == self.conditions.len()
    }

    /// The parameters that were given several values.
    pub fn varied(&self) -> Vec<&'static Parameter> {
        PARAMETERS.iter().filter(|parameter| (parameter.listed)(&self.settings.lists).len() > 1).collect()
    }

    /// The distinct values of a parameter, in order.
    pub fn values(&self, parameter: &Parameter) -> Vec<String> {
        let mut seen = HashSet::new();
        let having = self.conditions.iter().filter(|condition| condition.has(parameter));
        having.map(|condition| condition.shown(parameter)).filter(|text| seen.insert(text.clone())).collect()
    }

    /// Whether varying the synchrony also varies the update order, since a preset is in place only at 1.
    pub fn mixes_orders(&self) -> bool {
        let any = |test: fn(&Model) -> bool| self.conditions.iter().any(|condition| test(&condition.model));
        any(Model::has_synchrony) && any(|model| model.update() == Update::InPlace)
    }

    /// Equal for two designs exactly when their runs agree, replicate for replicate.
    pub fn identity(&self) -> String {
        let Settings { iters, until_settled, seed, init, site, .. } = &self.settings;
        let described = |one: &Condition| match one.values.rule.filter(|_| self.settings.records_deaths()) {
            Some(rule) => format!("{}{rule}{:?},", one.columns, one.last_columns),
            None => one.columns.clone(),
        };
        let inputs =
            init.iter().map(|init| init.checksum.clone()).chain(site.has_effect().then(|| site.identity()));
        let parts: String = self.conditions.iter().map(described).chain(inputs).collect();
        format!("{iters},{until_settled},{seed},{parts}")
    }

    /// Every chunk in the order of `runs.csv`, with the share of `shares` that it belongs to.
    ///
    /// Stored shares depend on these formulas. Chunks start small, so that a short sweep still
    /// divides well, and grow to a fraction of a second's work. Neither their bounds nor their
    /// shares depend on the number of replicates, so extending a sweep keeps what is done.
    pub fn chunks(&self, shares: u32) -> impl Iterator<Item = (Chunk, u32)> + Send {
        let Settings { iters, replicates, .. } = self.settings;
        let has_site = self.settings.site.has_effect();
        self.conditions.iter().zip(0..).flat_map(move |(Condition { model, size, .. }, condition)| {
            let passes =
                if model.is_stochastic() || has_site { iters } else { iters / 256 }.saturating_add(2);
            let spread = if model.edges() == Edges::Infinite { iters } else { 0 };
            let cells = (size.rows as u64)
                .saturating_add(spread)
                .saturating_mul((size.cols as u64).max(512).saturating_add(spread));
            let longest = ((1 << 26) / cells.saturating_mul(passes)).clamp(1, 4096) as u32;
            let length = move |first: u32| (first / 4).clamp(1, longest);
            let firsts = std::iter::successors(Some(0), move |&first| Some(first + length(first)));
            firsts.take_while(move |&first| first < replicates).zip(0u64..).map(move |(first, index)| {
                let share = (u64::from(condition) * 1_000_003 + index) % u64::from(shares);
                (Chunk { condition, first, count: length(first).min(replicates - first) }, share as u32)
            })
        })
    }
}

impl Settings {
    fn conditions(&self) -> Result<(Vec<Condition>, Vec<usize>)> {
        let mut combinations = vec![Choices::default()];
        let lists = PARAMETERS.iter().map(|parameter| (parameter.listed)(&self.lists));
        for values in lists.filter(|values| !values.is_empty()) {
            combinations =
                combinations.iter().flat_map(|so_far| values.iter().map(|&value| so_far.or(value))).collect();
        }
        let has_spread = self.lists.rule.contains(&RuleChoice::Spread);
        let [of_spread, later] =
            [Part::Spread, Part::Site].map(|part| self.combinations_of(Parameter::of(part)) as usize);
        let first_columns = tables::conditions(self);
        let (mut conditions, mut places) = (Vec::new(), Vec::<usize>::new());
        for (index, listed) in combinations.into_iter().enumerate() {
            let is_indifferent = has_spread && listed.rule != Some(RuleChoice::Spread);
            if is_indifferent && !(index / later).is_multiple_of(of_spread) {
                places.push(places[index - later]);
            } else {
                places.push(conditions.len());
                let listed = if is_indifferent { listed.without_spread() } else { listed };
                conditions.push(Condition::new(listed, self, &first_columns)?);
            }
        }
        let key = |one: &Condition| format!("{}{:?}", one.columns, one.last_columns);
        if conditions.iter().map(key).collect::<HashSet<_>>().len() < conditions.len() {
            let cause = "a value is listed twice, which would count the same runs twice; list it once";
            return Err(Error::settings(cause));
        }
        Ok((conditions, places))
    }
}
