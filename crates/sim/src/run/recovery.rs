//! How fast does damage heal?

use serde::Serialize;

use super::{Experiment, Run};
use crate::error::Result;
use crate::message;
use crate::message::{Message, flag};
use crate::progress::Progress;

/// Damage has healed once its cells hold this many tenths of the live cells that they would have held.
const HEALED_TENTHS: u64 = 9;
const MOST_COUNTS: usize = 1000;
const LOOK_EVERY: u64 = 64;

pub fn cleared_nothing() -> Message {
    message!(
        "the damage cleared no live cell, so there is nothing to recover from; unless it is a control, put it on the mat with {}",
        flag("damage-centre").is("ROW,COL")
    )
}

#[derive(Debug, Serialize)]
pub struct Recovery {
    /// The live cells that the damage killed.
    pub cleared: u64,
    pub recovered_after: Option<u64>,
    /// At evenly spaced times since the damage.
    #[serde(skip)]
    pub counts: Vec<Count>,
}

/// The live cells in the damaged place, and there in the same run without damage.
#[derive(Clone, Copy, Debug)]
pub struct Count {
    pub after: u64,
    pub damaged: u64,
    pub spared: u64,
}

impl Count {
    fn is_healed(self) -> bool {
        self.spared > 0 && 10 * self.damaged >= HEALED_TENTHS * self.spared
    }
}

impl Recovery {
    /// Follows any damage up to iteration `last`.
    pub fn of(experiment: &Experiment, last: u64, progress: &dyn Progress) -> Result<Option<Self>> {
        let Some(damage) = experiment.damage().filter(|damage| damage.at <= last) else { return Ok(None) };
        let mut runs =
            [experiment.run_to(damage.at, progress)?, experiment.undamaged().run_to(damage.at, progress)?];
        let (mut counts, mut spacing, mut recovered_after) = (Vec::new(), 1, None);
        let gauge = experiment.gauge(last - damage.at);
        for after in 0..=last - damage.at {
            runs.iter_mut().try_for_each(|run| run.skip_to(damage.at + after, progress))?;
            gauge.show(after);
            let [damaged, spared] = runs.each_ref().map(|run| run.grid().overlap(&damage.cells));
            let count = Count { after, damaged, spared };
            recovered_after = recovered_after.or(count.is_healed().then_some(after));
            counts.extend(after.is_multiple_of(spacing).then_some(count));
            if counts.len() > MOST_COUNTS {
                spacing *= 2;
                counts.retain(|count| count.after.is_multiple_of(spacing));
            }
            // A chart goes on a little, to show that it stays healed.
            let is_shown = recovered_after.is_some_and(|healed| after >= healed + healed / 2 + 2);
            if is_shown || after % LOOK_EVERY == LOOK_EVERY - 1 && are_frozen(&runs)? {
                break;
            }
        }
        Ok(Some(Self { cleared: counts[0].spared, recovered_after, counts }))
    }
}

fn are_frozen([damaged, spared]: &[Run; 2]) -> Result<bool> {
    Ok(!damaged.can_change()? && !spared.can_change()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damage_heals_at_nine_tenths_of_something() {
        let is_healed = |(damaged, spared)| Count { after: 1, damaged, spared }.is_healed();
        assert_eq!(
            [(27, 30), (26, 30), (31, 30), (0, 0), (1, 0)].map(is_healed),
            [true, false, true, false, false]
        );
    }
}
