//! Building a site from arrays.

use std::sync::Arc;

use ndarray::{Array2, ArrayRef2};

use super::{Damage, Site, Suitability, Surface, Tolerance};
use crate::error::{Error, Result};
use crate::grid::{Grid, Size, reserve};

impl Site {
    /// Even ground, all of it inside the study area.
    ///
    /// # Errors
    /// An empty or oversized shape.
    pub fn new(shape: (usize, usize)) -> Result<Self> {
        Self::of(Size::new(shape.0, shape.1).checked()?, None, None)
    }

    /// The temperatures of an example pool: 85 C in the middle, and 35 C at the nearest side.
    ///
    /// # Errors
    /// An empty or oversized shape.
    pub fn spring(shape: (usize, usize)) -> Result<Array2<f64>> {
        let size = Size::new(shape.0, shape.1).checked()?;
        let mut degrees = reserve(size.cells(), size)?;
        degrees.extend(size.places().map(|(row, col)| Surface::Spring.at(size, row, col)));
        Array2::from_shape_vec(shape, degrees).map_err(|error| Error::settings(error.to_string()))
    }

    /// Puts the cells that are 0 outside the study area. They stay empty, and count in no statistic.
    ///
    /// # Errors
    /// Another shape, a value other than 0 and 1, or no cell left inside.
    pub fn with_mask(self, mask: &ArrayRef2<u8>) -> Result<Self> {
        self.check_shape(mask.dim())?;
        self.within(Grid::from_array(mask)?, self.ground.clone())
    }

    /// Lets a birth succeed only with each cell's chance, rounded to 256ths. Cells that are NaN are outside.
    /// It replaces any earlier habitat or temperatures.
    ///
    /// # Errors
    /// Another shape, a value outside 0 to 1, or no cell left inside.
    pub fn with_habitat(self, habitat: &ArrayRef2<f64>) -> Result<Self> {
        self.with_field(habitat, None)
    }

    /// The same, with habitat that is 0 at the tolerance's first temperature, 1 at its second, 0 at its
    /// third, and linear between. For warming, add to the temperatures.
    ///
    /// # Errors
    /// Another shape, a tolerance that does not rise, or no cell left inside.
    pub fn with_temperature(self, degrees: &ArrayRef2<f64>, tolerance: [f64; 3]) -> Result<Self> {
        self.with_field(degrees, Some(Tolerance::new(tolerance)?))
    }

    /// Clears the cells that are 1, once this iteration is computed. It replaces any earlier damage.
    ///
    /// # Errors
    /// Another shape, or a value other than 0 and 1.
    pub fn with_damage(self, cells: &ArrayRef2<u8>, iteration: u64) -> Result<Self> {
        self.check_shape(cells.dim())?;
        Ok(self.damaged(Some(Damage { cells: Arc::new(Grid::from_array(cells)?), at: iteration })))
    }

    fn with_field(self, array: &ArrayRef2<f64>, tolerance: Option<Tolerance>) -> Result<Self> {
        self.check_shape(array.dim())?;
        let mut values = reserve(self.size.cells(), self.size)?;
        values.extend(array);
        if tolerance.is_none() {
            Suitability::check_habitat(&values, self.size)?;
        }
        let known = Grid::from_fn(self.size, |row, col| !array[[row, col]].is_nan())?;
        let field = Surface::Map(Arc::new(values));
        self.within(known, Some(Suitability { field, tolerance, warming: 0.0 }))
    }

    fn within(&self, cells: Grid, ground: Option<Suitability>) -> Result<Self> {
        let inside = cells.combined(self.inside().unwrap_or(&cells), |new, old| new & old)?;
        let inside = match inside.population() {
            0 => return Err(Error::settings("no cell is inside the study area; mark those that are with 1")),
            cells => (cells < self.size.cells()).then(|| Arc::new(inside)),
        };
        Ok(Self::of(self.size, inside, ground)?.damaged(self.damage.clone()))
    }

    fn check_shape(&self, (rows, cols): (usize, usize)) -> Result<()> {
        let (map, site) = (Size::new(rows, cols), self.size);
        if map == site {
            return Ok(());
        }
        Err(Error::settings(format!("the map is {map}, but the site is {site}; make them alike")))
    }
}
