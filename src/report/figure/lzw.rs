//! GIF's compression, for pictures that are mostly long runs of one colour.
//!
//! The crates look up every pixel, which took half of the usual command's time. This also keeps the codes that
//! stand for runs, and so passes over a run in one step.

const PIXEL_BITS: u8 = 8;
const CLEAR: u16 = 1 << PIXEL_BITS;
const END: u16 = CLEAR + 1;
const MOST_CODES: u16 = 1 << 12;
const SLOTS: usize = 1 << 14;

/// The strings of pixels that have a code.
struct Table {
    /// A hash table. Each entry is a string's code over those of its beginning and its last pixel, or else 0.
    slots: Vec<u32>,
    /// For each colour, the codes of its runs of 1, 2, 3 and so on.
    runs: Vec<Vec<u16>>,
    next: u16,
}

impl Table {
    fn new() -> Self {
        Self { slots: vec![0; SLOTS], runs: (0..CLEAR).map(|colour| vec![colour]).collect(), next: END + 1 }
    }

    fn clear(&mut self) {
        self.slots.fill(0);
        self.runs.iter_mut().for_each(|codes| codes.truncate(1));
        self.next = END + 1;
    }

    /// The code and the length of the longest known string with which `pixels` begin. That string and the pixel
    /// after it get the next code.
    fn longest(&mut self, pixels: &[u8]) -> (u16, usize) {
        let runs = &mut self.runs[usize::from(pixels[0])];
        let run = run_length(&pixels[..pixels.len().min(runs.len())]);
        let mut code = runs[run - 1];
        for (length, &pixel) in pixels.iter().enumerate().skip(run) {
            let key = u32::from(code) << 8 | u32::from(pixel);
            let mut slot = (key.wrapping_mul(0x9E37_79B1) >> (32 - SLOTS.ilog2())) as usize;
            while self.slots[slot] != 0 && self.slots[slot] & 0xF_FFFF != key {
                slot = (slot + 1) % SLOTS;
            }
            if self.slots[slot] == 0 {
                self.slots[slot] = u32::from(self.next) << 20 | key;
                runs.extend((length == run && pixel == pixels[0]).then_some(self.next));
                return (code, length);
            }
            code = (self.slots[slot] >> 20) as u16;
        }
        (code, pixels.len())
    }
}

/// How many pixels are like the first, without a break.
fn run_length(pixels: &[u8]) -> usize {
    let whole = 16 * pixels.as_chunks().0.iter().take_while(|&&chunk| chunk == [pixels[0]; 16]).count();
    whole + pixels[whole..].iter().take_while(|&&pixel| pixel == pixels[0]).count()
}

/// A frame's data as [`gif::Encoder::write_lzw_pre_encoded_frame`] takes them.
pub fn compress(mut pixels: &[u8]) -> Vec<u8> {
    let (mut bytes, mut waiting, mut waiting_bits) = (vec![PIXEL_BITS], 0u32, 0);
    // A code is as wide as the highest that has been given out.
    let mut write = |code: u16, next: u16| {
        waiting |= u32::from(code) << waiting_bits;
        waiting_bits += (next - 1).ilog2() + 1;
        while waiting_bits >= 8 {
            bytes.push(waiting as u8);
            (waiting, waiting_bits) = (waiting >> 8, waiting_bits - 8);
        }
    };
    let mut table = Table::new();
    write(CLEAR, table.next);
    while !pixels.is_empty() {
        let (code, length) = table.longest(pixels);
        write(code, table.next);
        (table.next, pixels) = (table.next + 1, &pixels[length..]);
        if table.next == MOST_CODES {
            write(CLEAR, table.next);
            table.clear();
        }
    }
    write(END, table.next);
    bytes.extend((waiting_bits > 0).then_some(waiting as u8));
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Stream;

    #[test]
    fn another_decoder_gets_the_pixels_back() {
        let mut stream = Stream::new(1);
        let few_runs = (0..600).map(|runs| (runs, 255, 0));
        for (runs, colours, longest) in few_runs.chain([(20_000, 255, 0), (9000, 2, 300), (30, 0, 400_000)]) {
            let run = |_| vec![stream.up_to(colours) as u8; 1 + stream.up_to(longest)];
            let pixels = Vec::from_iter((0..runs).map(run)).concat();
            let mut decoder = weezl::decode::Decoder::new(weezl::BitOrder::Lsb, PIXEL_BITS);
            assert!(decoder.decode(&compress(&pixels)[1..]).unwrap() == pixels, "{runs} runs");
        }
    }
}
