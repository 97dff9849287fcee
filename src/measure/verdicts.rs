//! What the measures mean. Every verdict of the memo is reached here, and its templates only word it.

use serde::Serialize;

use super::Row;
use sim::model::named::named;
use sim::stats::Dispersion;
use sim::stats::quadrat::{Clumping, Overlap};

/// Among millions of cells any Moran's I beats chance. One nearer to 0 than this cannot be seen.
const LEAST_TEXTURE: f64 = 0.05;
/// Two covers differ if they are this far apart, or if the gap is this share of the larger.
const LEAST_GAP: f64 = 0.02;
const LEAST_RELATIVE_GAP: f64 = 0.1;
/// The cover has moved if this share of the first was lost, and this share of the last is new.
const LEAST_TURNOVER: f64 = 0.25;

/// There is no trend if the cover strays beyond both its ends by this share of the change between them.
const LEAST_DETOUR: f64 = 0.5;

named! {
/// What the memo is about.
Subject { OneFile, Collection, Series }
/// How the live cells hang together.
Form { Bare, Full, OnePatch, MostlyOnePatch, Patches }
/// The live cells beside the same number scattered at random.
Arrangement { Clumped, Dispersed, NearlyRandom, Random, Untestable }
/// The last cover of a series beside the first, on the ground that both show.
Trend { Rose, Fell, Level, Varied, NoSharedGround }
/// Whether the same cells are alive at both ends.
Turnover { Unchanged, Stayed, Moved }
}

#[derive(Clone, Debug, Serialize)]
pub struct Verdicts {
    pub subject: Subject,
    /// The first rows with the least cover and the most.
    pub least_cover: usize,
    pub most_cover: usize,
    pub covers_differ: bool,
    /// Always null, since what was once a caution is now asked about.
    caution: (),
    #[serde(flatten)]
    pub history: Option<History>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct History {
    pub trend: Trend,
    pub turnover: Turnover,
    /// Whether the most cover lay clearly above both ends, and the least clearly below both.
    pub peaked: bool,
    pub dipped: bool,
}

impl Verdicts {
    /// Gives nothing if there is no row.
    pub(super) fn of(rows: &[Row], overall: Option<Overlap>) -> Option<Self> {
        let cover = |row: usize| rows[row].cover;
        let least_cover = (0..rows.len()).min_by(|&a, &b| cover(a).total_cmp(&cover(b)))?;
        let most_cover = (0..rows.len()).min_by(|&a, &b| cover(b).total_cmp(&cover(a)))?;
        let (ends, extremes) = ([0, rows.len() - 1].map(cover), [least_cover, most_cover].map(cover));
        // Covers of different ground show no peak or dip.
        let extremes_of_series =
            if rows.iter().all(|row| row.outside == rows[0].outside) { extremes } else { ends };
        Some(Self {
            subject: match (rows.len(), overall) {
                (1, _) => Subject::OneFile,
                (_, None) => Subject::Collection,
                (_, Some(_)) => Subject::Series,
            },
            least_cover,
            most_cover,
            covers_differ: exceeds(extremes[1], extremes[0]),
            caution: (),
            history: overall.map(|overall| History::of(overall, ends, extremes_of_series)),
        })
    }
}

fn exceeds(cover: f64, other: f64) -> bool {
    cover > other && cover - other >= LEAST_GAP.min(LEAST_RELATIVE_GAP * cover)
}

impl History {
    fn of(overall: Overlap, ends: [f64; 2], [least, most]: [f64; 2]) -> Self {
        let [first, last] = [overall.first, overall.second].map(|live| live as f64 / overall.cells as f64);
        let is_much = |part: u64, whole: u64| part > 0 && part as f64 >= LEAST_TURNOVER * whole as f64;
        let (peaked, dipped) =
            (ends.iter().all(|&end| exceeds(most, end)), ends.iter().all(|&end| exceeds(end, least)));
        let detour = (most - ends[0].max(ends[1])).max(ends[0].min(ends[1]) - least);
        Self {
            trend: match overall.cells {
                0 => Trend::NoSharedGround,
                _ if (peaked || dipped) && detour >= LEAST_DETOUR * (last - first).abs() => Trend::Varied,
                _ if exceeds(last, first) => Trend::Rose,
                _ if exceeds(first, last) => Trend::Fell,
                _ => Trend::Level,
            },
            turnover: match (overall.gained(), overall.lost()) {
                (0, 0) => Turnover::Unchanged,
                (gained, lost) if is_much(gained, overall.second) && is_much(lost, overall.first) => {
                    Turnover::Moved
                }
                _ => Turnover::Stayed,
            },
            peaked,
            dipped,
        }
    }
}

impl Form {
    pub(super) fn of(cells: u64, population: u64, largest_patch: u64) -> Self {
        match population {
            0 => Self::Bare,
            _ if population == cells => Self::Full,
            _ if largest_patch == population => Self::OnePatch,
            _ if 2 * largest_patch > population => Self::MostlyOnePatch,
            _ => Self::Patches,
        }
    }
}

impl Arrangement {
    /// `test` is Moran's I with its p-values, if it has one.
    pub(super) fn of(rarer_cells: u64, test: Option<(f64, Clumping)>) -> Self {
        let Some((morans_i, Clumping { p_clumped, p_dispersed, .. })) = test else { return Self::Untestable };
        match Dispersion::of(rarer_cells, morans_i, [p_clumped, p_dispersed]) {
            Dispersion::Untestable => Self::Untestable,
            Dispersion::Chance => Self::Random,
            _ if morans_i.abs() < LEAST_TEXTURE => Self::NearlyRandom,
            Dispersion::Clumped => Self::Clumped,
            Dispersion::Dispersed => Self::Dispersed,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of 10,000 cells.
    fn history(first: u64, second: u64, both: u64, extremes: [f64; 2]) -> History {
        let ends = [first, second].map(|live| live as f64 / 1e4);
        History::of(Overlap { cells: 10_000, first, second, both }, ends, extremes)
    }

    #[test]
    fn a_trend_needs_two_points_or_a_tenth_of_the_cover() {
        use Trend::*;
        let trend = |first, second| {
            let ends = [first, second].map(|live| live as f64 / 1e4);
            history(first, second, 0, [ends[0].min(ends[1]), ends[0].max(ends[1])]).trend
        };
        assert_eq!([5201, 5199, 4801, 4799].map(|last| trend(5000, last)), [Rose, Level, Level, Fell]);
        assert_eq!([trend(89, 100), trend(91, 100), trend(100, 89), trend(0, 0)], [Rose, Level, Fell, Level]);
        assert_eq!([0.351, 0.349].map(|least| history(4000, 5000, 0, [least, 0.5]).trend), [Rose, Varied]);
        assert_eq!(History::of(Overlap::default(), [0.0, 1.0], [0.0, 1.0]).trend, NoSharedGround);
    }

    #[test]
    fn a_peak_or_a_dip_lies_clearly_beyond_both_ends() {
        let detour = |extremes| {
            let History { peaked, dipped, .. } = history(4000, 5000, 0, extremes);
            (peaked, dipped)
        };
        assert_eq!([[0.379, 0.519], [0.381, 0.521]].map(detour), [(false, true), (true, false)]);
    }

    #[test]
    fn the_cover_has_moved_if_a_quarter_was_lost_and_a_quarter_is_new() {
        use Turnover::*;
        let turnover = |first, second, both| history(first, second, both, [0.0, 1.0]).turnover;
        assert_eq!([turnover(400, 400, 300), turnover(400, 400, 400)], [Moved, Unchanged]);
        assert_eq!([turnover(399, 400, 300), turnover(400, 399, 300), turnover(0, 400, 0)], [Stayed; 3]);
    }

    #[test]
    fn a_form_follows_from_the_largest_patch() {
        let forms = [(0, 0), (100, 100), (99, 99), (50, 26), (50, 25)]
            .map(|(live, largest)| Form::of(100, live, largest));
        assert_eq!(forms, Form::ALL);
    }

    #[test]
    fn an_arrangement_needs_enough_cells_a_small_p_and_a_visible_effect() {
        use Arrangement::*;
        let of = |cells, morans_i, p_clumped: f64| {
            let test = Clumping { p_clumped, p_dispersed: 1.0 - p_clumped, shuffles: None };
            Arrangement::of(cells, Some((morans_i, test)))
        };
        assert_eq!(
            [of(10, 0.05, 0.05), of(9, 0.05, 0.05), of(10, 0.049, 0.05), of(10, 0.05, 0.051)],
            [Clumped, Untestable, NearlyRandom, Random]
        );
        assert_eq!(
            [of(10, -0.05, 0.96), of(10, -0.049, 0.96), Arrangement::of(10, None)],
            [Dispersed, NearlyRandom, Untestable]
        );
    }
}
