//! A fixed palette of 8 inks in 32 tints.

use crate::model::spelling::named;

named! {
    /// Black, and colours that readers with any common colour blindness can tell apart.
    Ink { Black, Blue, Vermilion, Green, Purple, Orange, Sky, Indigo }
}

/// In the order of [`Ink`].
const COLOURS: [u32; 8] = [0x1c1f24, 0x146cb0, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x332288];
pub(super) const FULL: u8 = 31;

/// An index into the palette: an ink, and how far it is from white.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tint(pub(super) u8);

impl Ink {
    pub const fn tint(self, strength: f64) -> Tint {
        Tint(self as u8 * 32 + (strength.clamp(0.0, 1.0) * FULL as f64 + 0.5) as u8)
    }

    pub const fn full(self) -> Tint {
        self.tint(1.0)
    }
}

impl Tint {
    pub const WHITE: Self = Self(0);
    pub const TEXT: Self = Ink::Black.full();
    pub const QUIET: Self = Ink::Black.tint(0.68);

    pub fn rgb(self) -> [u8; 3] {
        let [_, full @ ..] = COLOURS[usize::from(self.0 / 32)].to_be_bytes();
        full.map(|channel| {
            255 - (u16::from(255 - channel) * u16::from(self.0 & FULL) / u16::from(FULL)) as u8
        })
    }
}

/// Red, green and blue for each of the 256 tints.
pub fn palette() -> Vec<u8> {
    (0..=255).flat_map(|index| Tint(index).rgb()).collect()
}
