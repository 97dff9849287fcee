//! An axis: its range, its round ticks and their labels.

use std::ops::Range;

use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint, Ranged};
use plotters::coord::types::RangedCoordf64;

use crate::words::thousands;

#[derive(Clone, Debug, PartialEq)]
pub enum Scale {
    Number,
    Whole,
    Percent,
    /// The names of the places 0, 1, 2...
    Named(Vec<String>),
}

#[derive(Clone, Debug)]
pub struct Axis {
    pub label: String,
    pub scale: Scale,
    pub range: Range<f64>,
}

impl Axis {
    /// Just holds `values`, with a little room at any end that is not a natural limit.
    pub fn around(label: &str, scale: Scale, values: impl IntoIterator<Item = f64>) -> Self {
        let extremes =
            values.into_iter().map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (low, high) = extremes.unwrap_or((0.0, 0.0));
        let room = match scale {
            _ if high > low => 0.05 * (high - low),
            Scale::Whole => 1.0,
            _ => 0.05,
        };
        let end = if scale == Scale::Percent && (0.0..=1.0).contains(&high) {
            (high + room).min(1.02)
        } else {
            high + room
        };
        Self { label: label.into(), scale, range: if low == 0.0 { 0.0 } else { low - room }..end }
    }

    pub fn from_zero(label: &str, scale: Scale, values: impl IntoIterator<Item = f64>) -> Self {
        Self::around(label, scale, values.into_iter().chain([0.0]))
    }

    pub fn named(label: &str, names: Vec<String>) -> Self {
        Self { label: label.into(), range: -0.5..names.len() as f64 - 0.5, scale: Scale::Named(names) }
    }

    pub fn tick_label(&self, value: f64) -> String {
        let plain = |value: f64| ((value * 1e9).round() / 1e9 + 0.0).to_string();
        match &self.scale {
            Scale::Named(names) => names.get(value as usize).cloned().unwrap_or_default(),
            Scale::Percent => format!("{}%", plain(100.0 * value)),
            _ if value >= 1000.0 && value.fract() == 0.0 => thousands(value as u64),
            Scale::Number | Scale::Whole => plain(value),
        }
    }
}

impl Ranged for Axis {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, limit: (i32, i32)) -> i32 {
        RangedCoordf64::from(self.range()).map(value, limit)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let most = hint.max_num_points();
        match &self.scale {
            _ if most == 0 => Vec::new(),
            Scale::Named(names) => (0..names.len())
                .step_by(names.len().div_ceil(most).max(1))
                .map(|place| place as f64)
                .collect(),
            scale => {
                let mut ticks = RangedCoordf64::from(self.range()).key_points(most);
                ticks.retain(|tick| match scale {
                    Scale::Whole => (tick - tick.round()).abs() < 1e-9,
                    Scale::Percent => (-1e-9..1.0 + 1e-9).contains(tick),
                    _ => true,
                });
                ticks
            }
        }
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}
