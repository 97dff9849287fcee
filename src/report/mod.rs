//! Results as words, pictures and tables, in memory. Nothing here simulates, or opens a file.

pub mod check;
pub mod fit;
pub mod measure;
pub mod memo;
pub mod patterns;
pub mod run;
pub mod sources;
pub mod sweep;
pub mod tables;
