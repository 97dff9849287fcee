//! One row of cells as bits: column `j` is bit `j % 64` of word `j / 64`.

use std::ops::Range;

#[inline(always)]
pub fn get(row: &[u64], col: usize) -> bool {
    row[col / 64] >> (col % 64) & 1 == 1
}

/// Most rows of a spreading pattern are empty, and worth passing over.
#[inline(always)]
pub fn is_empty(row: &[u64]) -> bool {
    row.chunks(16).all(|words| words.iter().fold(0, |any, word| any | word) == 0)
}

/// The words that `cols` touches, each with a mask of the touched bits.
#[inline(always)]
fn masks(cols: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    let words = if cols.is_empty() { 0..0 } else { cols.start / 64..cols.end.div_ceil(64) };
    words.map(move |word| {
        let from_start = u64::MAX << cols.start.saturating_sub(64 * word);
        let to_end = u64::MAX >> (64 * word + 64).saturating_sub(cols.end);
        (word, from_start & to_end)
    })
}

pub fn fill(row: &mut [u64], cols: Range<usize>) {
    masks(cols).for_each(|(word, mask)| row[word] |= mask);
}

#[inline(always)]
pub fn count(row: &[u64], cols: Range<usize>) -> u64 {
    masks(cols).map(|(word, mask)| u64::from((row[word] & mask).count_ones())).sum()
}

/// Makes `cols` of `target` equal to the cells of `source` that lie `shift` columns further right.
pub fn copy(source: &[u64], target: &mut [u64], cols: Range<usize>, shift: i64) {
    let word_at = |index: i64| usize::try_from(index).ok().and_then(|index| source.get(index)).copied();
    let (words, bits) = (shift.div_euclid(64), shift.rem_euclid(64) as u32);
    let join = |low: u64, high: u64| low >> bits | high << 1 << (63 - bits);
    // The words in the middle need no mask and no check, so they can go a vector at a time.
    let first = (cols.start.div_ceil(64) as i64).max(-words);
    let end = ((cols.end / 64) as i64).min(source.len() as i64 - 1 - words);
    let mut ends = [cols.clone(), 0..0];
    if first < end {
        let from = &source[(first + words) as usize..];
        for ((word, &low), &high) in target[first as usize..end as usize].iter_mut().zip(from).zip(&from[1..])
        {
            *word = join(low, high);
        }
        ends = [cols.start..64 * first as usize, 64 * end as usize..cols.end];
    }
    for (word, mask) in ends.into_iter().flat_map(masks) {
        let [low, high] = [0, 1].map(|next| word_at(word as i64 + words + next).unwrap_or(0));
        target[word] = target[word] & !mask | join(low, high) & mask;
    }
}

/// The places of a word's set bits, lowest first.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}

/// The live columns, in order.
pub fn live(row: &[u64]) -> impl Iterator<Item = usize> {
    row.iter().enumerate().flat_map(|(index, &word)| ones(word).map(move |place| 64 * index + place))
}

/// The unbroken stretches of live columns, in order.
pub fn runs(row: &[u64]) -> impl Iterator<Item = Range<usize>> {
    let mut live = live(row).peekable();
    std::iter::from_fn(move || {
        let start = live.next()?;
        let mut end = start + 1;
        while live.next_if_eq(&end).is_some() {
            end += 1;
        }
        Some(start..end)
    })
}
