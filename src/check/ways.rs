//! The ways in which right programs differ: how they draw the start, and how they read the exercise's loop.

use sim::error::Result;
use sim::model::Edges;
use sim::run::Experiment;

/// Another way to draw a start from the same seed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Draw {
    /// `randint(0, 2)`
    Integers,
    /// `rand() < density`
    Below,
    /// `rand() > 1 - density`, which `round(rand())` and `choice` with chances also give.
    Above,
}

/// The default is the way that the flags describe.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Way {
    pub draw: Option<Draw>,
    /// Whether it has the `range(n-1)` loop with which the exercise is often handed out.
    pub skips_last: bool,
}

/// Each way with its experiment, the default first.
pub fn all(experiment: &Experiment) -> Result<Vec<(Way, Experiment)>> {
    let (&Experiment { model, seed, .. }, size, density) =
        (experiment, experiment.size(), experiment.density());
    let random = |density| Experiment::with_random_start(model, size, density, seed);
    let mut starts = vec![(None, experiment.clone())];
    if experiment.given_start().is_none() {
        let mut add = |draw, other: Experiment| {
            other.on(experiment.site.as_deref().cloned()).map(|other| starts.push((Some(draw), other)))
        };
        match density {
            None => add(Draw::Below, random(Some(0.5)))?,
            Some(0.5) => add(Draw::Integers, random(None))?,
            Some(_) => {}
        }
        // A given start would leave random updates at another place in the stream.
        if !experiment.is_stochastic() {
            let below = random(Some(1.0 - density.unwrap_or(0.5))).board_at(0)?;
            if below.size() == size {
                add(Draw::Above, Experiment::with_given_start(model, below.inverted()?, seed))?;
            }
        }
    }
    let skip_last = model.with_edges(Edges::SkipLast).ok().filter(|_| model.edges() == Edges::Skip);
    let mut ways = Vec::new();
    for (draw, experiment) in starts {
        let other = skip_last.map(|model| (Way { draw, skips_last: true }, experiment.with_model(model)));
        ways.push((Way { draw, skips_last: false }, experiment));
        ways.extend(other);
    }
    Ok(ways)
}
