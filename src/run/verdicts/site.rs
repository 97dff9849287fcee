//! What a site's numbers mean.

use std::ops::RangeInclusive;

use serde::Serialize;

use crate::run::findings::Results;
use crate::run::side_experiments::{SideExperiments, Warmed};
use sim::model::named::named;
use sim::model::site::Surface;
use sim::run::Experiment;
use sim::run::recovery::Recovery;

/// Luck alone moves a mat's cells about, so less than this share of it is no change to speak of.
const LEAST_SHARE: f64 = 0.05;
const LEAST_SHIFT: f64 = 1.0;
/// What becomes of fewer cells is luck.
const SMALLEST_MAT: u64 = 50;
/// The pool's temperatures from its nearest side to a fifth of the way out from its middle.
const RING: RangeInclusive<f64> = 35.0..=75.0;

named! {
    /// What became of the run's own damage.
    Healing { ClearedNothing, Healed, NotHealed }
    /// What warming does to the mat.
    Response { NoMat, Appears, WipedOut, Moves, Shrinks, Grows, Little, Unknown }
}

#[derive(Serialize)]
pub struct SiteVerdicts {
    /// Whether nothing can be born anywhere.
    pub is_barren: bool,
    pub healing: Option<Healing>,
    pub response: Option<Response>,
    /// Whether the mat keeps to a band of the example pool, clear of its middle and its corners.
    pub is_ring: bool,
    /// Whether warming makes such a ring larger, and moves it outward.
    pub finds_room: bool,
}

impl SiteVerdicts {
    pub fn of(experiment: &Experiment, results: &Results, evidence: &SideExperiments) -> Option<Self> {
        let pool = experiment.ground().filter(|ground| matches!(ground.field, Surface::Spring));
        let warmed = evidence.warming.as_ref();
        let occupied = warmed.and_then(|found| found.occupied);
        let is_ring =
            pool.zip(occupied).is_some_and(|(pool, ends)| is_ring(ends.map(|end| end - pool.warming)));
        let moves_outward = |found: &Warmed| found.gained > found.lost && found.shift > Some(0.0);
        Some(Self {
            is_ring,
            finds_room: is_ring && warmed.is_some_and(moves_outward),
            is_barren: experiment.site.as_ref()?.is_barren(),
            healing: results.recovery.as_ref().map(Healing::of),
            response: warmed.map(|found| {
                let sizes = [found.today.population, found.warmed.population];
                Response::of(sizes, [found.lost, found.gained], found.shift)
                    .given(found.is_long_enough, found.is_sure)
            }),
        })
    }
}

fn is_ring(temperatures: [f64; 2]) -> bool {
    temperatures.iter().all(|degrees| RING.contains(degrees))
}

impl Healing {
    fn of(recovery: &Recovery) -> Self {
        match recovery {
            Recovery { cleared: 0, .. } => Self::ClearedNothing,
            Recovery { recovered_after: Some(_), .. } => Self::Healed,
            _ => Self::NotHealed,
        }
    }
}

impl Response {
    fn given(self, is_long_enough: bool, is_sure: bool) -> Self {
        if is_long_enough && (is_sure || matches!(self, Self::NoMat | Self::Little)) {
            self
        } else {
            Self::Unknown
        }
    }

    fn of([today, warmed]: [u64; 2], [lost, gained]: [u64; 2], shift: Option<f64>) -> Self {
        let is_much = |cells: u64| cells as f64 >= LEAST_SHARE * today as f64;
        match (today, warmed) {
            (today, warmed) if today.max(warmed) < SMALLEST_MAT => Self::NoMat,
            (0, _) => Self::Appears,
            (_, 0) => Self::WipedOut,
            _ if is_much(lost.min(gained)) && shift.is_some_and(|shift| shift.abs() >= LEAST_SHIFT) => {
                Self::Moves
            }
            _ if is_much(lost.saturating_sub(gained)) => Self::Shrinks,
            _ if is_much(gained.saturating_sub(lost)) => Self::Grows,
            _ => Self::Little,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn warming_must_change_a_twentieth_of_the_mat_and_move_it_a_cell() {
        use Response::*;
        for (today, changes, shift, expected) in [
            (0, [0, 49], None, NoMat),
            (49, [49, 0], None, NoMat),
            (0, [0, 50], None, Appears),
            (100, [100, 0], None, WipedOut),
            (100, [5, 5], Some(1.0), Moves),
            (100, [5, 5], Some(-1.0), Moves),
            (100, [5, 5], Some(0.99), Little),
            (100, [4, 5], Some(9.0), Little),
            (100, [9, 4], Some(9.0), Shrinks),
            (100, [8, 4], None, Little),
            (100, [0, 5], None, Grows),
            (100, [0, 4], None, Little),
        ] {
            let sizes = [today, today + changes[1] - changes[0]];
            assert_eq!(Response::of(sizes, changes, shift), expected, "{changes:?} {shift:?}");
        }
        let doubted = [
            Moves.given(true, true),
            Moves.given(true, false),
            Little.given(true, false),
            Little.given(false, true),
        ];
        assert_eq!(doubted, [Moves, Unknown, Little, Unknown]);
    }

    #[test]
    fn a_ring_reaches_neither_the_corners_nor_the_middle() {
        assert_eq!([[35.0, 75.0], [34.9, 60.0], [50.0, 75.1]].map(is_ring), [true, false, false]);
    }

    #[test]
    fn damage_that_cleared_nothing_did_not_fail_to_heal() {
        let healing = |(cleared, recovered_after)| {
            Healing::of(&Recovery { cleared, recovered_after, counts: Vec::new() })
        };
        let expected =
            [Healing::ClearedNothing, Healing::ClearedNothing, Healing::NotHealed, Healing::Healed];
        assert_eq!([(0, None), (0, Some(3)), (1, None), (1, Some(3))].map(healing), expected);
    }
}
