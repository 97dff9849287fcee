//! A site as it was asked for, with its maps laid over the board.

mod choices;
mod copies;
mod temperatures;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use choices::{BoardPlacement, SPRING, SiteChoices};
pub use copies::MapCopy;
pub use temperatures::{Degrees, Temperatures};

use sim::error::{Error, Result};
use sim::grid::{Grid, Size};
use sim::message;
use sim::message::{Message, flag};
use sim::model::site::{self, Damage, Suitability, Surface, Tolerance};
use sim::model::{Choices, Radius, Scale, Site, TimeUnit, Warming};

/// Maps are stored by their names and one checksum. Only with the maps themselves can it make a site.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SitePlan {
    pub mask: Option<String>,
    /// How many cells lie outside the study area, by the mask or for want of data.
    pub outside: u64,
    /// How many of those the mask alone would have left inside.
    pub gaps: u64,
    pub habitat: Option<String>,
    pub temperature: Option<String>,
    pub is_spring: bool,
    /// Set whenever there are temperatures.
    pub tolerance: Option<Tolerance>,
    pub warming: Option<Warming>,
    pub damage_map: Option<String>,
    pub damage_radius: Option<Radius>,
    pub damage_centre: Option<[f64; 2]>,
    pub damage_at: u64,
    /// Whether there is damage, which in a sweep has no one radius.
    pub has_damage: bool,
    /// The side of one of the board's cells.
    pub scale: Option<Scale>,
    pub time_unit: Option<TimeUnit>,
    pub checksum: String,
    #[serde(skip)]
    pub maps: Maps,
}

#[derive(Clone, Debug, Default)]
pub struct Maps {
    pub size: Option<Size>,
    pub inside: Option<Arc<Grid>>,
    /// Of habitat, or of temperatures before any warming.
    pub values: Option<Arc<Vec<f64>>>,
    pub damaged: Option<Arc<Grid>>,
}

impl SitePlan {
    /// The same, with these values of the parameters.
    pub fn under(&self, flags: Choices) -> Self {
        let has_damage = self.has_damage || flags.damage.is_some();
        Self { warming: flags.warming, damage_radius: flags.damage, has_damage, ..self.clone() }
    }

    /// Whether its map of temperatures would be asked about.
    pub fn is_past_boiling(&self) -> bool {
        self.temperature.is_some()
            && self
                .maps
                .values
                .iter()
                .any(|values| values.iter().any(|&degrees| degrees > temperatures::BOILING))
    }

    /// What one iteration is called.
    pub fn step(&self) -> &str {
        self.time_unit.as_ref().map_or("iteration", TimeUnit::word)
    }

    /// Whether any of it bears on the cells.
    pub fn has_effect(&self) -> bool {
        self.outside > 0
            || self.mask.is_some()
            || self.habitat.is_some()
            || self.temperature.is_some()
            || self.has_damage
    }

    pub fn is_blank(&self) -> bool {
        !self.has_effect() && self.scale.is_none() && self.time_unit.is_none()
    }

    /// Equal for two plans exactly when they make the same sites.
    pub fn identity(&self) -> String {
        let Self { checksum, is_spring, tolerance, damage_centre, damage_at, .. } = self;
        let mut numbers = Vec::from_iter(tolerance.iter().flat_map(|own| own.0));
        numbers.extend(damage_centre.iter().flatten());
        format!("{checksum},{is_spring},{numbers:?},{damage_at}")
    }

    pub fn site(&self, size: Size) -> Result<Option<Site>> {
        if let Some(own) = self.maps.size.filter(|&own| own != size) {
            let fault = message!("the maps are {own}, but a board is {size}; leave out {}", flag("size"));
            return Err(Error::settings(fault));
        }
        let field = self.maps.values.clone().map(Surface::Map).or(self.is_spring.then_some(Surface::Spring));
        let warming = self.warming.map_or(0.0, |Warming(degrees)| degrees);
        let ground = field.map(|field| Suitability { field, tolerance: self.tolerance, warming });
        let damaged = match self.damage_radius {
            Some(radius) => Some(self.disc(size, radius)?),
            None => self.maps.damaged.clone(),
        };
        if !self.has_effect() {
            return Ok(None);
        }
        let damage = damaged.map(|cells| Damage { cells, at: self.damage_at });
        Ok(Some(Site::of(size, self.maps.inside.clone(), ground)?.damaged(damage)))
    }

    fn disc(&self, size: Size, Radius(radius): Radius) -> Result<Arc<Grid>> {
        let centre @ [row, col] = self.damage_centre.unwrap_or(site::middle_of(size));
        let cells = site::disc(size, centre, radius)?;
        let is_on = |place: f64, length: usize| (0.0..=(length - 1) as f64).contains(&place);
        if cells.population() > 0 || is_on(row, size.rows) && is_on(col, size.cols) {
            return Ok(Arc::new(cells));
        }
        Err(Error::settings(message!(
            "the damage at row {row}, column {col} is off the board of {size}; give {}, counting from 0",
            flag("damage-centre").is("ROW,COL")
        )))
    }

    pub fn check_damage_time(&self, iters: u64) -> Result<()> {
        let at = self.damage_at;
        if at <= iters {
            return Ok(());
        }
        Err(Error::settings(message!(
            "the damage at iteration {at} comes after the last, {iters}; lower {}, or raise {}",
            flag("damage-at"),
            flag("iters")
        )))
    }
}

/// What to say of ground on which nothing can be born.
pub fn barrenness(site: &Site) -> Option<Message> {
    let ground = site.ground().filter(|_| site.is_barren())?;
    let (Some(Tolerance([low, _, high])), [least, most]) = (ground.tolerance, site.range()?) else {
        return Some(
            "the habitat is 0 in every cell, so nothing can be born; black is none, and white is all".into(),
        );
    };
    let other = flag(if ground.warming == 0.0 { "degrees" } else { "warming" });
    let fix = message!("check {} and {}", other, flag("tolerance"));
    Some(message!(
        "the temperatures, from {least:.1} to {most:.1}, leave no habitat between {low} and {high} C, \
         so nothing can be born; {}",
        fix
    ))
}
