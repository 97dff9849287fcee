//! Does a Life-like rule explain every change inside the rim?

use serde::Serialize;

use super::Data;
use super::data::study_area;
use sim::error::Result;
use sim::model::{Edges, Model, Neighbourhood, Rule, Update};
use sim::progress::Progress;
use sim::run::Experiment;
use sim::stats::Vicinity;

/// In bits, which is odds of about 1,000 to 1.
const LEAST_EVIDENCE: f64 = 10.0;

#[derive(Debug, Serialize)]
pub struct ExactRule {
    pub rule: Rule,
    pub update: Update,
    /// The state and live neighbours of each entry that no cell tested, and that is taken as 0.
    pub untested: Vec<[usize; 2]>,
    /// On a torus, unless other edges explain the rim.
    #[serde(skip)]
    pub model: Model,
    /// Whether its edges explain the rim too.
    #[serde(skip)]
    pub explains_rim: bool,
}

impl ExactRule {
    /// The preset that has this update order, and this rule in every case that was tested.
    pub fn preset(&self) -> Option<&'static str> {
        let agrees = |preset: &Model| {
            let (own, other) = (self.rule, preset.rule());
            let lives = |alive: bool, count| {
                other.next_state(alive, count) && !self.untested.contains(&[usize::from(alive), count])
            };
            preset.update() == self.update && Rule::from_fn(other.neighbourhood(), lives) == own
        };
        [Model::YELLOWSTONE, Model::CLASSIC].iter().find(|preset| agrees(preset))?.preset_name()
    }

    /// Of several, that with the fewest neighbours, and then that which updates all cells at once.
    pub fn find(data: &Data, progress: &dyn Progress) -> Result<Option<Self>> {
        progress.begin("looking for an exact rule", 0);
        for neighbourhood in [Neighbourhood::VonNeumann, Neighbourhood::Hexagonal, Neighbourhood::Moore] {
            for update in [Update::Synchronous, Update::InPlace] {
                let probe = Model::new(Rule::LIFE.on(neighbourhood), update, Edges::Torus)?;
                let Some(outcomes) = outcomes(data, probe, progress)? else { continue };
                let rule = Rule::from_fn(neighbourhood, |alive, count| {
                    outcomes[usize::from(alive)][count] == Some(true)
                });
                let entries =
                    (0..2).flat_map(|state| (0..=neighbourhood.size()).map(move |count| [state, count]));
                let untested = entries.filter(|&[state, count]| outcomes[state][count].is_none()).collect();
                let torus = Model::new(rule, update, Edges::Torus)?;
                let whole = with_the_rims_edges(data, torus)?;
                let (model, explains_rim) = (whole.unwrap_or(torus), whole.is_some());
                return Ok(Some(Self { rule, update, untested, model, explains_rim }));
            }
        }
        Ok(None)
    }
}

/// What became of the cells, by state and by the count that `probe` would see, if all alike fared alike and
/// that is beyond luck.
fn outcomes(data: &Data, probe: Model, progress: &dyn Progress) -> Result<Option<[[Option<bool>; 9]; 2]>> {
    let (mut outcomes, mut fates) = ([[None; 9]; 2], [[0.0f64; 2]; 2]);
    let (rows, cols) = data.size.at(0, 0).indices_of(data.seen);
    for (before, after, _) in data.pairs() {
        for row in rows.start + 1..rows.end - 1 {
            progress.check()?;
            for col in (cols.start + 1..cols.end - 1)
                .filter(|&col| before.inside().is_none_or(|inside| inside.get(row, col)))
            {
                let [was, is] = [before, after].map(|quadrat| quadrat.cells().get(row, col));
                let count = Vicinity::of((row, col), probe, before.cells(), after.cells()).live_neighbours;
                if *outcomes[usize::from(was)][count].get_or_insert(is) != is {
                    return Ok(None);
                }
                fates[usize::from(was)][usize::from(is)] += 1.0;
            }
        }
    }
    // The bits that the rule saves over one chance for each state, less one for each of its entries. A few cells, or
    // a mat that simply died, save none.
    let bits = |own: [f64; 2]| own.map(|cells| cells * ((own[0] + own[1]) / cells.max(1.0)).max(1.0).log2());
    let saved = fates.map(bits).as_flattened().iter().sum::<f64>()
        - outcomes.as_flattened().iter().flatten().count() as f64;
    Ok((saved >= LEAST_EVIDENCE).then_some(outcomes))
}

fn with_the_rims_edges(data: &Data, model: Model) -> Result<Option<Model>> {
    'edges: for edges in [Edges::Skip, Edges::SkipLast, Edges::Dead, Edges::Torus] {
        let model = model.with_edges(edges)?;
        for (before, after, _) in data.pairs() {
            let experiment = Experiment::with_given_start(model, before.cells().try_clone()?, 0)
                .on(Some(study_area(data.last())?))?;
            if experiment.board_at(1)? != *after.cells() {
                continue 'edges;
            }
        }
        return Ok(Some(model));
    }
    Ok(None)
}
