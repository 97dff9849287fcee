//! Feeds arbitrary bytes to every reader. docs/development.md says how to run it.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| biomat::read_anything(bytes));
