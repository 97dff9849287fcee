//! What all figures share. plotters draws them, with a built-in font and no system library.

mod axis;
mod backdrop;
pub mod colour;
mod encode;
mod graph;
mod key;
mod map;
pub mod overlay;
mod sheet;
pub mod text;

use plotters::coord::Shift;
use plotters::prelude::*;

pub use axis::{Axis, Ticks};
pub use backdrop::Backdrop;
pub use encode::{Bitmap, is_unedited, write_gif};
pub use graph::{Chart, Mark, Series, histogram};
pub use key::{Entry, Key};
pub use map::{Map, Zoom, shade};
pub use sheet::{Body, Panel, Sheet, resized};

use sim::error::{Error, Result};

/// A file's name, and the finished PNG or SVG.
pub type Figure = (String, Vec<u8>);

pub type Area<Backend> = DrawingArea<Backend, Shift>;
pub type Drawn<Backend> = Result<(), DrawingAreaErrorKind<<Backend as DrawingBackend>::ErrorType>>;

/// The width of the text on a page from pandoc, which would shrink a wider picture and its labels.
pub const PAGE_INCHES: f64 = 5.82;

/// A figure that can be drawn on either of plotters' back ends.
pub trait Draw {
    fn size(&self) -> (u32, u32);

    /// Word and the memo's page size a picture by this. It must leave every label at least 7 points high.
    fn dots_per_inch(&self) -> f64;

    fn draw<Backend: DrawingBackend>(&self, area: &Area<Backend>) -> Drawn<Backend>;

    fn bitmap(&self) -> Result<Bitmap> {
        let (width, height) = self.size();
        let mut pixels = vec![255; 3 * width as usize * height as usize];
        self.draw(&BitMapBackend::with_buffer(&mut pixels, (width, height)).into_drawing_area())
            .map_err(Error::report)?;
        Ok(Bitmap { width, height, pixels, dots_per_inch: self.dots_per_inch() })
    }

    fn svg(&self) -> Result<Vec<u8>> {
        let mut svg = String::new();
        let area = SVGBackend::with_string(&mut svg, self.size()).into_drawing_area();
        area.fill(&WHITE).and_then(|()| self.draw(&area)).map_err(Error::report)?;
        drop(area);
        // Smoothing would show seams between cells that touch.
        Ok(svg.replace("</svg>", "<style>rect { shape-rendering: crispEdges }</style>\n</svg>").into())
    }

    /// The files that are wanted of it. `name` is that of the PNG.
    fn files(&self, name: &str, png: bool, svg: bool) -> Result<Vec<Figure>> {
        let mut files = Vec::new();
        if png {
            files.push((name.into(), self.bitmap()?.png()?));
        }
        if svg {
            files.push((name.replace(".png", ".svg"), self.svg()?));
        }
        Ok(files)
    }
}

/// The name of a PNG or SVG file, less its extension.
pub fn stem_of(name: &str) -> Option<&str> {
    name.strip_suffix(".png").or(name.strip_suffix(".svg"))
}
