//! How settings are spelled in flags and files.

use crate::error::Error;
use crate::wording::{excerpt, list, nearest};

/// Gives an enum its words for flags and files, in both directions.
#[macro_export]
macro_rules! spelled {
    ($type:ty, $what:literal: $($value:ident = $word:literal $(| $alias:literal)*),+) => {
        $crate::model::named::stored_as_text!($type);

        impl ::std::fmt::Display for $type {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.write_str(match self { $(Self::$value => $word),+ })
            }
        }

        impl ::std::str::FromStr for $type {
            type Err = $crate::error::Error;

            fn from_str(text: &str) -> $crate::error::Result<Self> {
                match text.trim().to_ascii_lowercase().as_str() {
                    $($word $(| $alias)* => Ok(Self::$value),)+
                    _ => Err($crate::model::named::unknown_word(text, $what, &[$($word),+])),
                }
            }
        }
    };
}
pub use spelled;

/// Enums that JSON and templates know by their names, in kebab case.
#[macro_export]
macro_rules! named {
    ($($(#[$about:meta])* $name:ident { $($value:ident),+ })+) => {$(
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ::serde::Serialize, ::serde::Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum $name { $($value),+ }

        impl $name {
            #[allow(dead_code)]
            pub const ALL: &[Self] = &[$(Self::$value),+];
        }
    )+};
}
pub use named;

/// Stores a setting in JSON as it is written in a flag.
#[macro_export]
macro_rules! stored_as_text {
    ($($type:ty),+) => {$(
        impl ::serde::Serialize for $type {
            fn serialize<S: ::serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> ::serde::Deserialize<'de> for $type {
            fn deserialize<D: ::serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(::serde::de::Error::custom)
            }
        }
    )+};
}
pub use stored_as_text;

pub fn unknown_word(typed: &str, what: &str, words: &[&str]) -> Error {
    let guess = nearest(typed, words.iter().copied())
        .map_or(String::new(), |word| format!(" (did you mean {word}?)"));
    let choices = list(words, "or");
    Error::settings(format!("{} is not {what}{guess}; choose {choices}", excerpt(typed)))
}
