//! Pictures, drawn with a built-in font and no system library.

mod axis;
mod board;
mod canvas;
mod chart;
mod encode;
mod spy;

pub use axis::{Axis, Scale};
pub use board::{LIVE, View};
pub use canvas::{Canvas, Ink, Pen, Tint};
pub use chart::{Chart, Mark, Shape, TEXT_SIZE, draw_key, panels};
pub use encode::{is_unedited, write_gif};
pub use spy::Spy;

/// A finished PNG and its file name.
pub type Figure = (String, Vec<u8>);
