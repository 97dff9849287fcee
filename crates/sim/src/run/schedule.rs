//! Evenly spaced iterations.

/// Iteration 0, every `every`th, and `last`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Schedule {
    pub every: u64,
    pub last: u64,
}

impl Schedule {
    pub fn count(self) -> u64 {
        self.last.div_ceil(self.every).saturating_add(1)
    }

    pub fn contains(self, iteration: u64) -> bool {
        iteration == self.last || iteration < self.last && iteration.is_multiple_of(self.every)
    }

    /// The first iteration after `iteration`, if it is not the last.
    pub fn after(self, iteration: u64) -> Option<u64> {
        (iteration < self.last)
            .then(|| (iteration / self.every + 1).saturating_mul(self.every).min(self.last))
    }

    pub fn next_on_any(schedules: &[Self], iteration: u64) -> Option<u64> {
        schedules.iter().filter_map(|schedule| schedule.after(iteration)).min()
    }

    pub fn iter(self) -> impl Iterator<Item = u64> {
        std::iter::successors(Some(0), move |&iteration| self.after(iteration))
    }

    /// At most `most` of these iterations, with both ends.
    pub fn thinned(self, most: u64) -> Self {
        let stride = (self.count() - 1).div_ceil(most - 1).max(1);
        Self { every: self.every.saturating_mul(stride), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ends_are_always_there() {
        let listed = |every, last| Schedule { every, last }.iter().collect::<Vec<_>>();
        assert_eq!(listed(1, 0), [0]);
        assert_eq!(listed(4, 10), [0, 4, 8, 10]);
        assert_eq!(listed(u64::MAX, 3), [0, 3]);
    }

    #[test]
    fn thinning_keeps_a_subset_within_the_limit() {
        for (every, last) in (1..5).flat_map(|every| (0..300).map(move |last| (every, last))) {
            let all = Schedule { every, last };
            let few: Vec<u64> = all.thinned(7).iter().collect();
            assert!(few.len() <= 7 && few.len() as u64 == all.thinned(7).count(), "{all:?}");
            assert!(
                few.iter().all(|&iteration| all.contains(iteration)) && few.last() == Some(&last),
                "{all:?}"
            );
        }
    }
}
