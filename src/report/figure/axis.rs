//! An axis: its range, its round ticks and their labels.

use std::ops::Range;

use crate::analysis::Kind;
use crate::words::thousands;

#[derive(Clone, Debug, PartialEq)]
pub enum Scale {
    Number,
    Whole,
    /// Whole numbers with no commas, as years are.
    Plain,
    Percent,
    /// The names of the places 0, 1, 2...
    Named(Vec<String>),
}

impl From<Kind> for Scale {
    fn from(kind: Kind) -> Self {
        if matches!(kind, Kind::Share | Kind::YesOrNo) { Self::Percent } else { Self::Number }
    }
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
            Scale::Plain => plain(value),
            _ if value >= 1000.0 && value.fract() == 0.0 => thousands(value as u64),
            Scale::Number | Scale::Whole => plain(value),
        }
    }

    /// Round values, at most `most` of them.
    pub fn ticks(&self, most: usize) -> Vec<f64> {
        let Range { start, end } = self.range;
        let (least_step, end) = match self.scale {
            Scale::Whole | Scale::Plain | Scale::Named(_) => (1.0, end),
            Scale::Percent => (0.0, end.min(1.0)),
            Scale::Number => (0.0, end),
        };
        let steps = (-9..19).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
        let multiples =
            |step: f64| (start / step - 1e-9).ceil() as i64..(end / step + 1e-9).floor() as i64 + 1;
        let fits = |&step: &f64| {
            step >= least_step && multiples(step).end.saturating_sub(multiples(step).start) <= most as i64
        };
        let step = steps.filter(|step| end / step < 1e15).find(fits).unwrap_or(end - start);
        multiples(step).map(|multiple| multiple as f64 * step).collect()
    }

    /// Where a value falls between two pixels.
    pub fn place(&self, value: f64, from: i32, to: i32) -> i32 {
        let share = (value - self.range.start) / (self.range.end - self.range.start);
        from + (share.clamp(0.0, 1.0) * f64::from(to - from)).round() as i32
    }
}
