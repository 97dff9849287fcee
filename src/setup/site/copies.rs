//! Copies of a site's maps as the board saw them, from which a run or a sweep can be repeated.

use std::io::{self, Write};
use std::path::Path;

use super::{Maps, SPRING, SitePlan};
use formats::{write_npy, write_npy_numbers};
use sim::error::Error;
use sim::grid::Grid;
use sim::model::site::Tolerance;
use sim::words::shell_path;

/// A map's flag, which also names its copy.
#[derive(Clone, Copy, PartialEq)]
pub struct MapCopy(pub &'static str);

impl MapCopy {
    pub const ALL: [Self; 4] = [Self("mask"), Self("habitat"), Self("temperature"), Self("damage")];

    pub fn name(self) -> String {
        format!("site_{}.npy", self.0)
    }
}

impl SitePlan {
    pub fn copies(&self) -> impl Iterator<Item = MapCopy> {
        let has_area = self.mask.is_some() || self.outside > 0;
        let is_used = [
            has_area,
            self.habitat.is_some(),
            self.temperature.is_some() && !self.is_spring,
            self.damage_map.is_some(),
        ];
        MapCopy::ALL.into_iter().zip(is_used).filter_map(|(copy, is_used)| is_used.then_some(copy))
    }

    pub fn write_copy(&self, copy: MapCopy, out: &mut dyn Write) -> io::Result<()> {
        let Maps { size, inside, values, damaged } = &self.maps;
        let size = size.ok_or(io::ErrorKind::NotFound)?;
        match (copy.0, inside, values, damaged) {
            ("mask", Some(cells), ..) | ("damage", .., Some(cells)) => write_npy(cells, out),
            ("habitat" | "temperature", _, Some(values), _) => write_npy_numbers(size, values, out),
            _ => write_npy(&Grid::from_fn(size, |_, _| true).map_err(Error::into_io)?, out),
        }
    }

    /// The flags that ask for it from copies in `folder`, but for those that a sweep can vary.
    pub fn flags(&self, folder: &Path) -> Vec<String> {
        let maps =
            self.copies().map(|copy| format!("--{} {}", copy.0, shell_path(&folder.join(copy.name()))));
        let others = [
            self.is_spring.then(|| format!("--temperature {SPRING}")),
            self.tolerance.filter(|&own| own != Tolerance::USUAL).map(|own| format!("--tolerance {own}")),
            self.damage_centre.map(|[row, col]| format!("--damage-centre {row},{col}")),
            (self.damage_at > 0).then(|| format!("--damage-at {}", self.damage_at)),
            self.scale.map(|scale| format!("--scale {scale}")),
            self.time_unit.as_ref().map(|unit| format!("--time-unit {unit}")),
        ];
        maps.chain(others.into_iter().flatten()).collect()
    }
}
