//! Dates as ISO 8601 writes them, with a time of day unless that is midnight.

use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use sim::error::{Error, Result};
use sim::model::named::stored_as_text;
use sim::wording::excerpt;

const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);
const SECONDS_A_DAY: f64 = 86_400.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date(DateTime);

stored_as_text!(Date);

impl Date {
    /// From the year down to the second.
    pub fn new([year, rest @ ..]: [u16; 6]) -> Option<Self> {
        let [month, day, hour, minute, second] = rest.map(|part| i8::try_from(part).unwrap_or(-1));
        DateTime::new(year.try_into().ok()?, month, day, hour, minute, second, 0).ok().map(Self)
    }

    /// Since 1970.
    pub fn days(self) -> f64 {
        self.0.duration_since(EPOCH).as_secs() as f64 / SECONDS_A_DAY
    }

    pub fn of_days(days: f64) -> Option<Self> {
        Timestamp::from_second((days * SECONDS_A_DAY).round() as i64).ok().map(Self::of_moment)
    }

    fn of_moment(moment: Timestamp) -> Self {
        Self(moment.to_zoned_datetime(TimeZone::UTC).datetime())
    }

    pub fn days_since(self, earlier: Self) -> f64 {
        self.0.duration_since(earlier.0).as_secs() as f64 / SECONDS_A_DAY
    }

    /// As a memo shows it among dates that lie so many days apart: without its time of day, unless that matters.
    pub fn beside(self, days: f64) -> String {
        let shown = if days >= 1.0 {
            "%Y-%m-%d"
        } else if days >= 1.0 / 1440.0 {
            "%Y-%m-%d %H:%M"
        } else {
            "%Y-%m-%d %H:%M:%S"
        };
        self.0.strftime(shown).to_string()
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 == self.0.start_of_day() { self.0.date().fmt(f) } else { self.0.fmt(f) }
    }
}

impl FromStr for Date {
    type Err = Error;

    /// One with an offset is taken in UTC, and a month is its first day.
    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let moment = text.parse().ok().map(Self::of_moment);
        let civil = || text.parse().or_else(|_| format!("{text}-01").parse()).ok().map(Self);
        moment.or_else(civil).ok_or_else(|| {
            Error::settings(format!(
                "{} is not a date; write it as 2024-06-25 or 2024-06-25T10:30",
                excerpt(text)
            ))
        })
    }
}
