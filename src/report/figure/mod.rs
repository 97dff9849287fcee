//! Pictures, drawn with a built-in font and no system library.

mod axis;
mod backdrop;
mod board;
mod canvas;
mod chart;
mod encode;
mod ink;
mod lzw;
mod raster;
mod spy;
mod svg;
mod text;

pub use axis::{Axis, Scale};
pub use backdrop::{Backdrop, OUTSIDE, Ramp};
pub use board::{LIVE, RIM, View};
pub use canvas::{Canvas, Tiles};
pub use chart::{Chart, Mark, Shape, TEXT_SIZE, draw_key, histogram, panels};
pub use encode::{is_unedited, stem_of, write_gif};
pub use ink::{Ink, Tint};
pub use spy::Spy;
pub use text::Pen;

/// A file name, and the finished PNG or SVG.
pub type Figure = (String, Vec<u8>);
