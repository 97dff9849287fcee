//! The options that describe a site.

use std::path::Path;

use clap::ValueHint::AnyPath;

use super::values::{Iterations, Point, Whole};
use super::{Word, options};
use crate::setup::site::{Degrees, MapCopy, SPRING, SiteChoices, SitePlan, Temperatures};
use formats::{Input, Map};
use sim::error::{Error, Result};
use sim::message;
use sim::message::flag;
use sim::model::site::Tolerance;
use sim::model::{Scale, TimeUnit};
use sim::progress::Progress;

options! {
    #[command(next_help_heading = "Site")]
    pub struct SiteOptions {
        #[command(flatten)]
        ground: GroundOptions,

        /// A map whose cells that are not 0 are the study area
        #[arg(long, value_name = "FILE", value_hint = AnyPath)]
        mask: Option<Input>,

        /// The side of one pixel or cell of the input, such as 0.5mm [default: a raster's own]
        #[arg(long, value_name = "LENGTH")]
        scale: Option<Scale>,

        /// What one iteration is called, such as day
        #[arg(long, value_name = "WORD")]
        time_unit: Option<TimeUnit>,
    }
}

// Those that `fit` shares. It has the others among its options for plots.
options! {
    #[command(next_help_heading = "Site")]
    pub struct GroundOptions {
        /// A map of temperatures, or spring for an example pool
        #[arg(long, value_name = "FILE|spring", value_hint = AnyPath)]
        temperature: Option<Input>,

        /// The unit of that map: C, F or K [default: C]
        #[arg(long, value_name = "C|F|K")]
        degrees: Option<Degrees>,

        /// Habitat is 0 at LOW, 1 at BEST and 0 at HIGH degrees [default: 40,60,73]
        #[arg(long, value_name = "LOW,BEST,HIGH", allow_hyphen_values = true)]
        tolerance: Option<Tolerance>,

        /// A map of the chance, 0 to 1, that a birth succeeds
        #[arg(long, value_name = "FILE", value_hint = AnyPath)]
        habitat: Option<Input>,

        /// The iteration at which the damage is done [default: 0]
        #[arg(long, value_name = "N")]
        damage_at: Option<Iterations>,

        /// The centre of the damaged disc [default: the middle]
        #[arg(long, alias = "damage-center", value_name = "ROW,COL", allow_hyphen_values = true)]
        damage_centre: Option<Point<f64>>,
    }
}

impl Word for Degrees {}

pub fn load_map(source: &Input, progress: &dyn Progress) -> Result<Map> {
    progress.begin("reading", 0);
    let map = formats::load_map(source)?;
    map.notes.iter().for_each(|note| progress.note(message!("{}: {}", map.name, note.message)));
    Ok(map)
}

impl SiteOptions {
    /// Those that ask for a site from its copies in `folder`, but for the parameters'.
    pub fn of_copies(site: &SitePlan, folder: &Path) -> Self {
        let spring = site.is_spring.then(|| Input::named(SPRING));
        let ground = GroundOptions {
            temperature: site.copy_in(folder, MapCopy::Temperature).or(spring),
            degrees: site.is_past_boiling().then_some(Degrees::Celsius),
            tolerance: site.tolerance.filter(|&own| own != Tolerance::USUAL),
            habitat: site.copy_in(folder, MapCopy::Habitat),
            damage_at: (site.damage_at > 0).then_some(Whole(site.damage_at)),
            damage_centre: site.damage_centre.map(|[row, col]| Point(row, col)),
        };
        let mask = site.copy_in(folder, MapCopy::Mask);
        Self { ground, mask, scale: site.scale, time_unit: site.time_unit.clone() }
    }

    pub fn load(&self, damage: Option<&Input>, progress: &dyn Progress) -> Result<SiteChoices> {
        let mask = self.mask.as_ref().map(|map| load_map(map, progress)).transpose()?;
        let ground = self.ground.load(damage, progress)?;
        Ok(SiteChoices { mask, scale: self.scale, time_unit: self.time_unit.clone(), ..ground })
    }
}

impl GroundOptions {
    /// The map of any damage comes from the parameters.
    pub fn load(&self, damage: Option<&Input>, progress: &dyn Progress) -> Result<SiteChoices> {
        if self.degrees.is_some() && self.temperature.is_none() {
            return Err(Error::settings(message!(
                "{} is the unit of a map; add {}",
                flag("degrees"),
                flag("temperature").is("FILE")
            )));
        }
        let load = |map| load_map(map, progress);
        let temperatures = |map: &Input| {
            let is_spring = map.given().as_os_str().eq_ignore_ascii_case(SPRING) && !map.is_file();
            if is_spring {
                Ok(Temperatures::Spring)
            } else {
                Temperatures::of(load_map(map, progress)?, self.degrees)
            }
        };
        Ok(SiteChoices {
            habitat: self.habitat.as_ref().map(load).transpose()?,
            temperature: self.temperature.as_ref().map(temperatures).transpose()?,
            damage: damage.map(load).transpose()?,
            tolerance: self.tolerance,
            damage_at: self.damage_at.map(Whole::get),
            damage_centre: self.damage_centre.map(|Point(row, col)| [row, col]),
            ..SiteChoices::default()
        })
    }
}
