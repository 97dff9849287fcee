//! A site's temperatures, in degrees C.

use formats::Map;
use sim::error::{Error, Result};
use sim::message;
use sim::message::flag;
use sim::model::named::spelled;
use sim::wording::rounded;

pub const BOILING: f64 = 100.0;
const ABSOLUTE_ZERO: f64 = -273.15;

#[derive(Clone, Copy, PartialEq)]
pub enum Degrees {
    Celsius,
    Fahrenheit,
    Kelvin,
}

spelled! { Degrees, "a unit of temperature": Celsius = "c" | "celsius", Fahrenheit = "f" | "fahrenheit", Kelvin = "k" | "kelvin" }

impl Degrees {
    fn in_celsius(self, value: f64) -> f64 {
        match self {
            Self::Celsius => value,
            Self::Fahrenheit => (value - 32.0) / 1.8,
            Self::Kelvin => value + ABSOLUTE_ZERO,
        }
    }
}

pub enum Temperatures {
    Spring,
    Map(Box<Map>),
}

impl Temperatures {
    pub fn of(mut map: Map, unit: Option<Degrees>) -> Result<Self> {
        map.check_values()?;
        let hottest = map.values.iter().copied().filter(|value| value.is_finite()).fold(f64::MIN, f64::max);
        if unit.is_none() && hottest > BOILING {
            let [fahrenheit, kelvin] =
                [Degrees::Fahrenheit, Degrees::Kelvin].map(|unit| rounded(unit.in_celsius(hottest)));
            return Err(Error::settings(message!(
                "{}: it reaches {}, which is past boiling in C; add {} if that is {fahrenheit} C, {} if it is {kelvin} C, or {}",
                map.name,
                rounded(hottest),
                flag("degrees").is("F"),
                flag("degrees").is("K"),
                flag("degrees").is("C")
            )));
        }
        for value in &mut map.values {
            let degrees = unit.unwrap_or(Degrees::Celsius).in_celsius(*value);
            // What is no warmer than absolute zero is a code for no data.
            *value = if degrees > ABSOLUTE_ZERO && degrees.is_finite() { degrees } else { f64::NAN };
        }
        Ok(Self::Map(Box::new(map)))
    }
}
