//! Weighs the guesses at a move against chance, against growth and against standing still.

use super::blocks;
use super::fit::Fit;
use super::mat::Sketch;
use super::similarity::{Point, Similarity, centre};
use super::view::View;
use super::{Outcome, keypoints, search};

/// A move of fewer pixels than this, everywhere, is none.
const STILL: f64 = 0.35;
/// The largest standard error of a confident move, in pixels at the picture's corners.
const ACCURATE: f64 = 0.5;
/// A similarity needs this many votes, and on top of them this share of the blocks that were compared.
const FEWEST_VOTES: f64 = 3.0;
const LEAST_SHARE: f64 = 0.01;
/// With such a share of the blocks in favour, no other guess is tried.
const CLEAR_SHARE: f64 = 0.1;
/// The share of each side where timestamps and labels lie, which shows nothing about standing still.
const MARGIN: f64 = 0.12;
/// The least spread of still ground, as a share of half the diagonal.
const STILL_SPREAD: f64 = 0.25;
/// The share of the blocks found near their own place that must lie right on it.
const STILL_AGREEMENT: f64 = 0.2;
/// Still ground wins over a move with these shares of the move's votes and of its spread.
const RIVAL_VOTES: f64 = 0.05;
const RIVAL_SPREAD: f64 = 0.55;
/// A turn in radians and a change of scale that are more than a fit's own error.
const CLEAR_TURN: f64 = 0.05;
const CLEAR_ZOOM: f64 = 0.02;
/// Support is lopsided when its centroid lies this share of half the diagonal from the centre.
const LOPSIDED: f64 = 0.25;
/// Shares of the diagonal: the width of one peak and of one fit, and how far uneven growth draws a peak.
const SAME_PEAK: f64 = 0.12;
const SAME_FIT: f64 = 0.01;
const UNEVEN_GROWTH: f64 = 0.025;
/// The prominence at which a peak of the search is worth refining, and at which it is seldom chance.
const PROMISING: f64 = 1.3;
const PROMINENT: f64 = 3.3;
const MOST_PEAKS: usize = 3;
const MOST_KEYPOINT_PIXELS: u64 = 300_000;
/// How far the scale may lie from the ratio of the diagonals.
const SCALES: std::ops::Range<f64> = 0.75..1.34;

/// Whether the blocks that were matched in place leave no room for a move.
pub fn is_clearly_still(earlier: &View, unmoved: &Fit) -> bool {
    let central = central(earlier, unmoved);
    central.support() > FEWEST_VOTES + CLEAR_SHARE * central.compared
        && is_wide(earlier, &central)
        && stays(earlier, central)
}

/// The fit without its blocks along the margin.
fn central(view: &View, fit: &Fit) -> Fit {
    let (middle, mut fit) = (centre(view.size), fit.clone());
    let reach = middle * (1.0 - 2.0 * MARGIN);
    fit.matches.retain(|own| {
        (own.from.re - middle.re).abs() < reach.re && (own.from.im - middle.im).abs() < reach.im
    });
    fit
}

fn is_wide(view: &View, fit: &Fit) -> bool {
    fit.spread().1 > STILL_SPREAD * centre(view.size).norm()
}

fn stays(view: &View, fit: Fit) -> bool {
    fit.refined().similarity.distance(Similarity::IDENTITY, view.size) < STILL
}

/// A fit, and what speaks for it.
struct Candidate {
    fit: Fit,
    /// Without those that growth could have cast.
    votes: f64,
    error: f64,
    /// The simplest similarity that the error allows, or none if that is no move.
    simplest: Option<Similarity>,
}

impl Candidate {
    /// One or more when the votes are too many for chance.
    fn strength(&self) -> f64 {
        self.votes / (FEWEST_VOTES + LEAST_SHARE * self.fit.compared)
    }

    fn is_clear(&self) -> bool {
        self.error < ACCURATE / 2.0 && self.votes > FEWEST_VOTES + 2.0 * CLEAR_SHARE * self.fit.compared
    }
}

pub struct Pair<'a> {
    earlier: &'a View,
    later: &'a View,
    sketches: [Sketch; 2],
    /// Of the diagonals.
    ratio: f64,
    /// Set when growth (true) or dieback (false) alone would explain the change in the mat.
    spreading: Option<bool>,
    is_lone: bool,
    candidates: Vec<Candidate>,
}

impl<'a> Pair<'a> {
    pub fn of(earlier: &'a View, later: &'a View) -> Option<Self> {
        let sketches = Sketch::of([earlier, later])?;
        let ratio = centre(later.size).norm() / centre(earlier.size).norm();
        let (spreading, is_lone) =
            (sketches[0].spreading(&sketches[1]), sketches.iter().all(Sketch::is_lone));
        Some(Self { earlier, later, sketches, ratio, spreading, is_lone, candidates: Vec::new() })
    }

    pub fn outcome(mut self, unmoved: Fit) -> Outcome {
        self.candidates.push(self.weighed(unmoved.clone().refined()));
        let likely = self.try_guesses();
        let best = self.best();
        if self.stands_still(unmoved, best.filter(|best| best.simplest.is_some())) {
            return Outcome::Still;
        }
        match best {
            Some(best) if best.error < ACCURATE => best.simplest.map_or(Outcome::Still, Outcome::Moved),
            Some(best) => best.simplest.map_or(Outcome::NoEvidence, Outcome::Unsure),
            None if self.spreading.is_some() => Outcome::NoEvidence,
            None if self.is_lone => {
                self.sketches[0].colony_shift(&self.sketches[1]).map_or(Outcome::NoEvidence, Outcome::Moved)
            }
            None => likely.and_then(|peak| self.suspected(peak)).map_or(Outcome::NoEvidence, Outcome::Unsure),
        }
    }

    /// Gathers candidates until one is clear. Gives the highest peak of the search, if that is prominent.
    fn try_guesses(&mut self) -> Option<Similarity> {
        let levels = &self.earlier.levels;
        for (index, level) in levels.iter().enumerate().rev() {
            if level.size().cells() <= MOST_KEYPOINT_PIXELS
                && !self.candidates.iter().any(Candidate::is_clear)
            {
                let other = self.later.level_near(level.step * self.ratio);
                if let Some(guess) = keypoints::guess(level, other, |guess| self.is_plausible(guess)) {
                    self.follow(guess, index);
                }
            }
        }
        if self.candidates.iter().any(Candidate::is_clear) {
            return None;
        }
        let mut peaks = search::peaks(&self.sketches[0], &self.sketches[1], self.ratio);
        let likely = peaks.first().filter(|peak| peak.prominence > PROMINENT).map(|peak| peak.similarity);
        for _ in 0..MOST_PEAKS {
            let Some(peak) = peaks.first().filter(|peak| peak.prominence > PROMISING) else { break };
            let guess = peak.similarity;
            peaks.retain(|other| !self.is_near(other.similarity, guess, SAME_PEAK));
            self.follow(guess, levels.len() - 1);
        }
        likely
    }

    /// Refines a guess from that level down, until it loses its support or joins an earlier guess.
    fn follow(&mut self, mut guess: Similarity, start: usize) {
        let (levels, known) = (&self.earlier.levels, self.candidates.len());
        // The first level is matched twice, since a guess may be off by more than a block's reach.
        for (round, level) in std::iter::once(&levels[start]).chain(levels[..=start].iter().rev()).enumerate()
        {
            let is_same = |own: &Candidate| {
                own.fit.step == level.step
                    && own.fit.similarity.distance(guess, self.earlier.size) < level.step
            };
            if self.candidates[..known].iter().any(is_same) {
                return;
            }
            let fit = Fit::at(level, self.later, guess).refined();
            guess = fit.similarity;
            let is_lost = round > 1 && fit.support() < FEWEST_VOTES / 2.0;
            if is_lost || !self.is_plausible(guess) {
                return;
            }
            self.candidates.push(self.weighed(fit));
        }
    }

    fn weighed(&self, fit: Fit) -> Candidate {
        let (before, factor) = (&self.sketches[0], fit.similarity.factor() / self.ratio);
        // One colony may carry its pattern along as it grows, and then looks like a zoom.
        let is_turned = factor.arg().abs() > CLEAR_TURN;
        let is_zoom = (factor.norm() - 1.0).abs() > CLEAR_ZOOM && !is_turned;
        let may_have_grown = self.is_lone && (is_zoom || self.spreading.is_some());
        // So may a sheet that advances from one side, or two that close in. But growth turns nothing.
        let (middle, spreading) = (centre(self.earlier.size), self.spreading.filter(|_| !is_turned));
        let sheet =
            spreading.filter(|_| is_zoom || (fit.spread().0 - middle).norm() > LOPSIDED * middle.norm());
        let (mut ground, mut outline, mut lean, mut dissent) = (0.0, 0.0, Point::ZERO, 0.0);
        for own in &fit.matches {
            let vote = fit.firm_vote(own);
            match before.facing(own.from, 0.65 * blocks::SIDE as f64 * fit.step) {
                _ if may_have_grown && before.is_mat(own.from) => {}
                None if sheet == Some(before.is_mat(own.from)) => {}
                Some(_) if may_have_grown || spreading.is_some() => {}
                Some(way) => {
                    (outline, lean) = (outline + vote, lean + vote * way);
                    dissent += own.weight - fit.vote(own);
                }
                None => ground += vote,
            }
        }
        // Growth shifts all the edges that face one way alike. Only a move takes the opposite ones along.
        let votes = ground + (outline - 1.5 * lean.norm()).max(0.0);
        // A fit to outlines can settle on the part that grew alike, and is then less precise than it looks.
        let doubt = if outline > 2.0 * ground { (0.7 * dissent / outline).max(1.0) } else { 1.0 };
        let error = doubt * fit.error(centre(self.earlier.size).norm());
        Candidate { votes, error, simplest: self.simplest(&fit, error), fit }
    }

    /// The first of no move, a shift, and a shift with a turn that the error allows, or else the full fit.
    fn simplest(&self, fit: &Fit, error: f64) -> Option<Similarity> {
        let (full, middle, size) = (fit.similarity, fit.spread().0, self.earlier.size);
        let simpler = [Point::ONE, Point::cis(full.factor().arg())]
            .map(|factor| Similarity::taking(middle, full.of(middle), factor));
        let simplest = simpler
            .into_iter()
            .find(|own| own.distance(full, size) < error.min(fit.step / 2.0))
            .unwrap_or(full);
        let least = (STILL * fit.step).max(3.0 * error);
        [full, simplest]
            .iter()
            .all(|own| own.distance(Similarity::IDENTITY, size) > least)
            .then_some(simplest)
    }

    /// The most precise fit among those that lie near the strongest.
    fn best(&self) -> Option<&Candidate> {
        // What stayed in place in one spot or along the margin may be only a timestamp.
        let counts = |own: &Candidate| {
            own.simplest.is_some() || is_wide(self.earlier, &central(self.earlier, &own.fit))
        };
        let strong = self.candidates.iter().filter(|own| own.strength() >= 1.0 && counts(own));
        let merit = |own: &Candidate| own.strength() / own.fit.step;
        let strongest = strong.clone().max_by(|a, b| merit(a).total_cmp(&merit(b)))?;
        // A fit with few votes may look more precise than it is.
        let near = strong.filter(|own| {
            own.strength() > strongest.strength() / 2.0
                && self.is_near(own.fit.similarity, strongest.fit.similarity, SAME_FIT)
        });
        near.min_by(|a, b| a.error.total_cmp(&b.error))
    }

    /// Whether enough of the picture stayed in place, and widely enough to outweigh any rival move.
    fn stands_still(&self, unmoved: Fit, rival: Option<&Candidate>) -> bool {
        let (share, spread) =
            rival.map_or((0.0, 0.0), |own| (own.votes / own.fit.compared, own.fit.spread().1));
        let coarser = self
            .earlier
            .levels
            .iter()
            .skip(1)
            .take(1)
            .map(|level| Fit::at(level, self.later, Similarity::IDENTITY));
        std::iter::once(unmoved).chain(coarser).any(|fit| {
            let mut fit = central(self.earlier, &fit);
            // A block that the move leaves looking the same, such as a turned plate's rim, takes no side.
            fit.matches.retain(|own| rival.is_none_or(|rival| rival.fit.misses(own, 2.0 * fit.step)));
            let votes: f64 = fit.matches.iter().map(|own| fit.vote(own)).sum();
            let found: f64 = fit.matches.iter().map(|own| own.weight).sum();
            votes > FEWEST_VOTES.max(STILL_AGREEMENT * found).max(RIVAL_VOTES * share * fit.compared)
                && is_wide(self.earlier, &fit)
                && fit.spread().1 > RIVAL_SPREAD * spread
                && (rival.is_some() || stays(self.earlier, fit))
        })
    }

    /// The move at a prominent peak that too few blocks confirm, as when every outline has changed.
    fn suspected(&self, peak: Similarity) -> Option<Similarity> {
        let near = self.candidates.iter().filter(|own| self.is_near(own.fit.similarity, peak, SAME_PEAK));
        let guess =
            near.max_by(|a, b| a.strength().total_cmp(&b.strength())).map_or(peak, |own| own.fit.similarity);
        (!self.is_near(guess, Similarity::IDENTITY, UNEVEN_GROWTH)).then_some(guess)
    }

    fn is_plausible(&self, guess: Similarity) -> bool {
        SCALES.contains(&(guess.factor().norm_sqr().sqrt() / self.ratio))
    }

    /// Within that share of the diagonal.
    fn is_near(&self, one: Similarity, other: Similarity, share: f64) -> bool {
        one.distance(other, self.earlier.size) < share * 2.0 * centre(self.later.size).norm()
    }
}
