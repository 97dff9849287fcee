//! A site, faintly, under the cells.

use std::sync::Arc;

use super::{Canvas, Ink, Pen, Tint};
use crate::error::Result;
use crate::grid::Size;
use crate::model::Site;
use crate::words::rounded;

pub const OUTSIDE: Tint = Ink::Black.tint(0.24);
const STRONGEST: f64 = 0.5;

#[derive(Clone, Default)]
pub struct Backdrop(pub Option<Arc<Site>>);

/// The key to a range of tints.
pub struct Ramp {
    pub label: String,
    pub ends: [String; 2],
    pub tint: fn(f64) -> Tint,
}

fn heat(share: f64) -> Tint {
    Ink::Vermilion.tint(STRONGEST * share)
}

fn habitat(share: f64) -> Tint {
    Ink::Green.tint(STRONGEST * share)
}

impl Backdrop {
    /// Under a cell of a board, which may be a miniature of the site. Even ground has none.
    pub fn tint(&self, board: Size, row: usize, col: usize) -> Option<Tint> {
        let site = self.0.as_ref()?;
        let (row, col) = site.size().under(board, row, col);
        if !site.is_inside(row, col) {
            return Some(OUTSIDE);
        }
        let (ground, [low, high]) = site.ground().zip(site.range())?;
        let value = ground.value(site.size(), row, col);
        Some(match ground.tolerance {
            Some(_) => heat(if high > low { (value - low) / (high - low) } else { 0.5 }),
            None => habitat(value),
        })
    }

    /// Only the study area.
    pub fn without_ground(&self) -> Result<Self> {
        Ok(Self(self.0.as_ref().map(|site| site.regrounded(None)).transpose()?.map(Arc::new)))
    }

    pub fn outside(&self) -> Option<(Tint, &'static str)> {
        self.0.as_ref()?.inside().map(|_| (OUTSIDE, "outside"))
    }

    pub fn ramp(&self) -> Option<Ramp> {
        let site = self.0.as_ref()?;
        let (ground, range) = site.ground().zip(site.range())?;
        Some(match ground.tolerance {
            Some(_) => Ramp {
                label: "temperature:".into(),
                ends: range.map(|end| format!("{} °C", rounded(end))),
                tint: heat,
            },
            None => {
                Ramp { label: "habitat:".into(), ends: ["none", "best"].map(String::from), tint: habitat }
            }
        })
    }
}

impl Ramp {
    /// Draws it across the middle of the canvas.
    pub fn draw(&self, canvas: &mut Canvas, y: i32, pen: Pen) {
        const BAR: i32 = 128;
        let (label, [low, high]) = (&self.label, &self.ends);
        let label = format!("{label}  {low}");
        let x = (canvas.width + pen.width(&label) - BAR - 60) / 2;
        canvas.text(&label, x - 8, y, Pen::right(pen.size, pen.tint));
        let tint = |step| (self.tint)(f64::from(step / 4) / f64::from(BAR / 4 - 1));
        (0..BAR).for_each(|step| canvas.fill(x + step..x + step + 1, y - 8..y + 8, tint(step)));
        canvas.outline(x..x + BAR, y - 8..y + 8, 1, Tint::QUIET);
        canvas.text(high, x + BAR + 8, y, pen);
    }
}
