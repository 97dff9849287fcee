//! The line that says how far the work has got.

use std::sync::atomic::Ordering::Relaxed;

use crate::progress::Meter;
use crate::words::thousands;

const BAR_WIDTH: usize = 20;

/// The task's own estimate if it has one yet, or else that of the long step in hand.
pub fn line(task: &Meter, step: Option<&Meter>) -> String {
    let (name, done, total) = (task.task.name, task.done.load(Relaxed), task.task.total);
    let count = if total > 0 { format!(" {}/{}", thousands(done), thousands(total)) } else { String::new() };
    match (estimate(task), step.and_then(|step| Some((step, estimate(step)?)))) {
        (Some(left), _) => format!("{name} {}{count}, {left}", bar(task)),
        (None, Some((step, left))) => {
            format!("{name}{count}: {} {} {left} for that", step.task.name, bar(step))
        }
        (None, None) => format!("{name}{count}, {} so far", duration(task.seconds())),
    }
}

fn estimate(meter: &Meter) -> Option<String> {
    let bound = if meter.task.may_end_early { "at most " } else { "" };
    Some(format!("{bound}{} left", duration(meter.seconds_left()?)))
}

fn bar(meter: &Meter) -> String {
    let share = meter.done.load(Relaxed) as f64 / meter.task.total as f64;
    format!("{:░<BAR_WIDTH$}", "█".repeat((share.min(1.0) * BAR_WIDTH as f64) as usize))
}

fn duration(seconds: f64) -> String {
    let units = [(31_557_600.0, " years"), (86_400.0, " days"), (3600.0, "h"), (60.0, "min")];
    let (length, unit) = units.into_iter().find(|&(length, _)| seconds >= 2.0 * length).unwrap_or((1.0, "s"));
    format!("{}{unit}", thousands((seconds / length).round().max(1.0) as u64))
}
