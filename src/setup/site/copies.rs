//! Copies of a site's maps as the board saw them, from which a run or a sweep can be repeated.

use std::io::{self, Write};
use std::path::Path;

use super::{Maps, SitePlan};
use formats::{Input, write_npy, write_npy_numbers};
use sim::error::Error;
use sim::grid::Grid;

#[derive(Clone, Copy, PartialEq)]
pub enum MapCopy {
    Mask,
    Habitat,
    Temperature,
    Damage,
}

impl MapCopy {
    /// That of the option which takes it.
    pub fn word(self) -> &'static str {
        ["mask", "habitat", "temperature", "damage"][self as usize]
    }

    pub fn name(self) -> String {
        format!("site_{}.npy", self.word())
    }
}

impl SitePlan {
    pub fn copies(&self) -> impl Iterator<Item = MapCopy> {
        let copies = [
            (MapCopy::Mask, self.mask.is_some() || self.outside > 0),
            (MapCopy::Habitat, self.habitat.is_some()),
            (MapCopy::Temperature, self.temperature.is_some() && !self.is_spring),
            (MapCopy::Damage, self.damage_map.is_some()),
        ];
        copies.into_iter().filter_map(|(copy, is_used)| is_used.then_some(copy))
    }

    pub fn write_copy(&self, copy: MapCopy, out: &mut dyn Write) -> io::Result<()> {
        let Maps { size, inside, values, damaged } = &self.maps;
        let size = size.ok_or(io::ErrorKind::NotFound)?;
        match (copy, inside, values, damaged) {
            (MapCopy::Mask, Some(cells), ..) | (MapCopy::Damage, .., Some(cells)) => write_npy(cells, out),
            (MapCopy::Habitat | MapCopy::Temperature, _, Some(values), _) => {
                write_npy_numbers(size, values, out)
            }
            _ => write_npy(&Grid::from_fn(size, |_, _| true).map_err(Error::into_io)?, out),
        }
    }

    /// If it has such a map.
    pub fn copy_in(&self, folder: &Path, copy: MapCopy) -> Option<Input> {
        self.copies().any(|own| own == copy).then(|| Input::named(folder.join(copy.name())))
    }
}
