//! What became of the cells, between observations that are one iteration apart.

use serde::Serialize;

use super::Data;
use super::summary_statistics::Before;
use sim::error::Result;
use sim::model::Spread;
use sim::progress::Progress;

/// The quadrat is cut into this many blocks each way, to see how much its parts disagree.
const BLOCKS: usize = 8;
/// Habitat is in 256ths.
const LEVELS: usize = 257;

/// Cells that were alike in all that the model knows.
#[derive(Clone, Copy, Debug)]
pub struct Group {
    pub was_alive: bool,
    pub neighbours: usize,
    pub habitat: f64,
    pub cells: u64,
    pub alive_next: u64,
}

impl Group {
    pub fn chance(&self, Spread { growth, death, shelter, arrival }: Spread) -> f64 {
        let share = self.neighbours as f64 / 4.0;
        if self.was_alive {
            1.0 - death * (1.0 - shelter * share)
        } else {
            self.habitat * (arrival + growth * share).min(1.0)
        }
    }
}

/// A row of `transitions.csv`.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Transition {
    pub state: u8,
    pub neighbours: usize,
    pub cells: u64,
    pub alive_next: u64,
    /// How many the fitted `spread` would have alive.
    pub expected: f64,
}

/// The same cells three times over.
pub struct Counts {
    pub all: Vec<Group>,
    pub by_block: Vec<Vec<Group>>,
    pub by_pair: Vec<Vec<Group>>,
}

/// The cells, and those alive next, for each state, count and level of habitat.
#[derive(Clone)]
struct Tally(Vec<[u64; 2]>);

impl Tally {
    fn new() -> Self {
        Self(vec![[0; 2]; 10 * LEVELS])
    }

    fn groups(&self) -> Vec<Group> {
        let group = |(index, &[cells, alive_next]): (usize, &[u64; 2])| {
            let (class, habitat) = (index / LEVELS, (index % LEVELS) as f64 / 256.0);
            Group { was_alive: class >= 5, neighbours: class % 5, habitat, cells, alive_next }
        };
        self.0.iter().enumerate().map(group).filter(|group| group.cells > 0).collect()
    }
}

impl Counts {
    pub fn of(data: &Data, progress: &dyn Progress) -> Result<Self> {
        let (size, pairs) = (data.size, || data.pairs().filter(|&(.., gap)| gap == 1));
        let (mut all, mut blocks, mut by_pair) =
            (Tally::new(), vec![Tally::new(); BLOCKS * BLOCKS], Vec::new());
        progress.begin("counting", 10 * pairs().count() as u64);
        for (before, after, _) in pairs() {
            let mut pair = Tally::new();
            for (class, cells) in Before::of(before)?.classes.iter().flatten().enumerate() {
                let ground = data.ground.as_ref().filter(|_| class < 5);
                for (row, col) in cells.live_cells() {
                    let level =
                        ground.map_or(LEVELS - 1, |ground| ground.level(ground.value(size, row, col)).into());
                    let block = &mut blocks[BLOCKS * (BLOCKS * row / size.rows) + BLOCKS * col / size.cols];
                    for Tally(counts) in [&mut all, &mut pair, block] {
                        let [cells, alive] = &mut counts[class * LEVELS + level];
                        (*cells, *alive) = (*cells + 1, *alive + u64::from(after.cells().get(row, col)));
                    }
                }
                progress.advance(1)?;
            }
            by_pair.push(pair.groups());
        }
        let by_block = blocks.iter().map(Tally::groups).filter(|groups| !groups.is_empty()).collect();
        Ok(Self { all: all.groups(), by_block, by_pair })
    }

    /// Ten rows, or none if no observations are one iteration apart.
    pub fn transitions(&self, fitted: Spread) -> Vec<Transition> {
        let row = |class: usize| {
            let (state, neighbours) = (u8::from(class >= 5), class % 5);
            let is_own = |group: &&Group| group.was_alive == (class >= 5) && group.neighbours == neighbours;
            let groups = self.all.iter().filter(is_own);
            Transition {
                state,
                neighbours,
                cells: groups.clone().map(|group| group.cells).sum(),
                alive_next: groups.clone().map(|group| group.alive_next).sum(),
                expected: groups.fold(0.0, |sum, group| sum + group.cells as f64 * group.chance(fitted)),
            }
        };
        (0..10).filter(|_| !self.by_pair.is_empty()).map(row).collect()
    }
}
