//! Where a raster lies on the ground, and how it is laid on the grid of another.

mod affine;
pub mod beside;
pub mod projection;
mod warp;

use std::sync::Arc;

use serde::{Serialize, Serializer};

pub use affine::Affine;
pub use warp::Warp;

use crate::raster::square_cells;
use crate::{Parsed, PixelMapping};
use projection::Projection;
use sim::grid::Size;
use sim::message;
use sim::model::{Scale, Unit};

/// Cells whose sides differ by less than this share are of one size.
const SAME_SIZE: f64 = 1e-3;

/// A grid of cells on the ground.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Georeference {
    #[serde(flatten)]
    pub size: Size,
    /// From columns and rows to coordinates.
    pub transform: Affine,
    #[serde(serialize_with = "named")]
    pub projection: Option<Arc<Projection>>,
}

fn named<S: Serializer>(projection: &Option<Arc<Projection>>, serializer: S) -> Result<S::Ok, S::Error> {
    projection.as_ref().map(|projection| projection.in_words()).serialize(serializer)
}

/// The grid that a series is laid on.
#[derive(Debug)]
pub struct Ground {
    /// Of the file that it comes from.
    pub name: String,
    pub grid: Georeference,
}

impl Georeference {
    /// That of the board which a file with this one became.
    pub fn of_board(&self, PixelMapping { board, extent, used, .. }: PixelMapping) -> Self {
        let zoom = Affine::scaling(
            used.size.cols as f64 / extent.size.cols as f64,
            used.size.rows as f64 / extent.size.rows as f64,
        );
        let to_pixels = Affine::shift(used.left as f64, used.top as f64)
            .after(zoom)
            .after(Affine::shift(-extent.left as f64, -extent.top as f64));
        Self { size: board, transform: self.transform.after(to_pixels), projection: self.projection.clone() }
    }

    /// The side of a cell on the ground, or why it has none.
    pub fn cell_size(&self) -> Parsed<Scale> {
        /// A raster may be this much more stretched at one end than at the other.
        const MOST_STRETCH: f64 = 0.1;
        let metres = match self.projection.as_deref() {
            Some(Projection { is_in_degrees: true, .. }) => {
                return Err("its cells are measured in degrees, so they have no one size".into());
            }
            Some(&Projection { metres: Some(metres), mercator: None, .. }) => metres,
            Some(&Projection { metres: Some(metres), mercator: Some(mercator), .. }) => {
                let [first, middle, last] = [0.0, 0.5, 1.0].map(|share| {
                    let (_, northing) =
                        self.transform.at(share * self.size.cols as f64, share * self.size.rows as f64);
                    mercator.ground_per_metre(northing * metres)
                });
                if (first - last).abs() > MOST_STRETCH * middle {
                    return Err("Mercator stretches it so unevenly that its cells have no one size".into());
                }
                metres * middle
            }
            _ => return Err("it gives no known unit of length, so its cells have no known size".into()),
        };
        let (width, height) = self.transform.sides();
        square_cells(width * metres, height * metres, Unit::Metre)
    }

    pub fn has_cells_of(&self, other: &Self) -> bool {
        let (width, height) = other.transform.inverse().after(self.transform).sides();
        (width - 1.0).abs().max((height - 1.0).abs()) <= SAME_SIZE
    }

    /// How to lay a raster that has this grid on that of the file called `name`, unless it lies so already.
    pub fn warp_to(&self, grid: &Self, name: &str) -> Parsed<Option<Warp>> {
        let advice = "biomat does not reproject, so put both on one grid first, as gdalwarp or QGIS can";
        if let Some((own, other)) = self.projection.as_ref().zip(grid.projection.as_ref())
            && own.differs_from(other)
        {
            return Err(message!(
                "its projection is {}, but that of {name} is {}; {advice}",
                own.in_words(),
                other.in_words()
            ));
        }
        if !self.has_cells_of(grid) {
            return Err(message!(
                "its cell size is {}, but that of {name} is {}; {advice}",
                self.sides(),
                grid.sides()
            ));
        }
        let warp = Warp {
            size: grid.size,
            to_file: self.transform.inverse().after(grid.transform),
            is_smooth: false,
        };
        if warp.footprint(self.size).size.cells() == 0 {
            let (own, other) = (self.extent(), grid.extent());
            return Err(message!(
                "its coordinates ({own}) share no ground with those of {name} ({other}); check that both map one plot"
            ));
        }
        Ok(Some(warp).filter(|warp| !warp.changes_nothing(self.size)))
    }

    fn sides(&self) -> String {
        let (width, height) = self.transform.sides();
        format!("{} by {}", width as f32, height as f32)
    }

    fn extent(&self) -> String {
        let (from, to) =
            (self.transform.at(0.0, 0.0), self.transform.at(self.size.cols as f64, self.size.rows as f64));
        let [west, east, south, north] =
            [from.0.min(to.0), from.0.max(to.0), from.1.min(to.1), from.1.max(to.1)]
                .map(|place| (place * 1e5).round() / 1e5);
        format!("x from {west} to {east}, y from {south} to {north}")
    }
}
