//! Each threshold, from both sides.

use super::*;
use sim::grid::{Grid, Size};
use sim::stats::{Connectivity, Domain};

#[test]
fn standings_and_effects() {
    use Standing::*;
    assert_eq!(
        [0.399, 0.4, 0.6, 0.601].map(|own| Standing::between(own, 0.4, 0.6)),
        [Below, Inside, Inside, Above]
    );
    assert_eq!([0.0199, 0.02].map(|highest| start_matters(0.0, highest)), [false, true]);
}

#[test]
fn likeness_rests_on_every_measure() {
    use Likeness::*;
    let among = |measure, own| {
        let ((low, high), sorted) = ((0.4, 0.6), vec![0.3, 0.7]);
        let (runs, mean, sd, others_below, others_above) = Default::default();
        Comparison { measure, own, low, high, runs, mean, sd, others_below, others_above, sorted }
    };
    let with = |measure, own| Likeness::of(&[among(Measure::MoransI, 0.5), among(measure, own)]).0;
    assert_eq!([0.6, 0.601, 0.7, 0.701].map(|own| with(Measure::Patches, own)), [Alike, Near, Near, Unlike]);
    assert_eq!([0.289, 0.291].map(|own| with(Measure::Cover, own)), [Unlike, Near]);
    assert_eq!(Likeness::of(&[among(Measure::Cover, 0.5)]).0, Unknown);
}

#[test]
fn patches_must_be_the_rules_doing_and_sizeable() {
    use Outcome::*;
    let board = Grid::drawn("#");
    let any = Stats::of(&board, Domain::flat(board.frame()), Connectivity::Four, None).unwrap();
    let clumped = |change, (cover, patches, largest_patch)| {
        let mut stats = any;
        (stats.population, stats.cover, stats.patches, stats.largest_patch) =
            (100, cover, patches, largest_patch);
        Outcome::of_mixed(change, &stats, Some(Dispersion::Clumped))
    };
    assert_eq!([0.049, 0.05].map(|change| clumped(change, (0.3, 20, 10))), [NoEvidence, Patches]);
    let boards = [
        (0.3, 20, 9),
        (0.3, 21, 24),
        (0.3, 21, 25),
        (0.49, 2, 90),
        (0.5, 2, 89),
        (0.5, 2, 90),
        (0.1, 1, 100),
    ];
    assert_eq!(
        boards.map(|board| clumped(0.3, board)),
        [Specks, Specks, Patches, Patches, Patches, Sheet, Sheet]
    );
    assert_eq!(
        [-0.049, -0.05].map(|change| Outcome::of_mixed(change, &any, Some(Dispersion::Dispersed))),
        [NoEvidence, EvenTexture]
    );
}

#[test]
fn a_run_is_finished_from_its_first_settled_board() {
    let settling = |settled| Settling::new(Size::DEFAULT, 20, settled, Grid::drawn("#"));
    let at_8 = |period| settling(Some(Settled::new(8, Some(period))));
    assert_eq!([7, 8].map(|last| Finished::of(&at_8(1), last)), [Finished::NotYet, Finished::Yes]);
    assert_eq!([20, 21].map(|last| Finished::of(&settling(None), last)), [Finished::No, Finished::Unknown]);
    assert_eq!([1, 2].map(|period| Ending::of(&at_8(period))), [Ending::Stops, Ending::Cycles]);
}
