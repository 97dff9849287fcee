//! A site, faintly, under the cells.

use std::sync::Arc;

use super::Entry;
use super::colour::{GREEN, OUTSIDE, RGBColor, VERMILION, WHITE, tint};
use sim::error::Result;
use sim::grid::Size;
use sim::model::Site;
use sim::wording::rounded;

const STRONGEST: f64 = 0.5;

#[derive(Clone, Default)]
pub struct Backdrop(pub Option<Arc<Site>>);

fn heat(share: f64) -> RGBColor {
    tint(VERMILION, STRONGEST * share)
}

fn habitat(share: f64) -> RGBColor {
    tint(GREEN, STRONGEST * share)
}

impl Backdrop {
    /// Under a cell of a board, which may be a miniature of the site. Even ground is white.
    pub fn colour(&self, board: Size, row: usize, col: usize) -> RGBColor {
        let Some(site) = &self.0 else { return WHITE };
        let (row, col) = site.size().under(board, row, col);
        if !site.is_inside(row, col) {
            return OUTSIDE;
        }
        let Some((ground, [low, high])) = site.ground().zip(site.range()) else { return WHITE };
        let value = ground.value(site.size(), row, col);
        match ground.tolerance {
            Some(_) => heat(if high > low { (value - low) / (high - low) } else { 0.5 }),
            None => habitat(value),
        }
    }

    /// Only the study area.
    pub fn without_ground(&self) -> Result<Self> {
        Ok(Self(self.0.as_ref().map(|site| site.regrounded(None)).transpose()?.map(Arc::new)))
    }

    pub fn outside(&self) -> Option<Entry> {
        self.0.as_ref()?.inside().map(|_| Entry::square(OUTSIDE, "outside"))
    }

    pub fn ramp(&self) -> Option<Entry> {
        let site = self.0.as_ref()?;
        let (ground, range) = site.ground().zip(site.range())?;
        let [low, high] = range.map(|end| format!("{} °C", rounded(end)));
        Some(match ground.tolerance {
            Some(_) => Entry::ramp("temperature", [&low, &high], heat),
            None => Entry::ramp("habitat", ["none", "best"], habitat),
        })
    }
}
