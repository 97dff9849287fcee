//! The flags that describe a site.

use std::path::Path;

use clap::Args;
use clap::ValueHint::AnyPath;

use super::inputs::shell_input;
use super::values;
use crate::setup::site::{SPRING, SiteChoices, Temperatures};
use formats::{Input, Map};
use sim::error::Result;
use sim::model::site::Tolerance;
use sim::model::{Scale, TimeUnit};
use sim::progress::Progress;

#[derive(Args, Default)]
#[command(next_help_heading = "Site")]
pub struct SiteArgs {
    #[command(flatten)]
    ground: GroundArgs,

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

/// Those that `fit` shares. It has the others among its flags for plots.
#[derive(Args, Default)]
#[command(next_help_heading = "Site")]
pub struct GroundArgs {
    /// A map of degrees C, or spring for an example pool
    #[arg(long, value_name = "FILE|spring", value_hint = AnyPath)]
    temperature: Option<Input>,

    /// Habitat is 0 at LOW, 1 at BEST and 0 at HIGH degrees [default: 40,60,73]
    #[arg(long, value_name = "LOW,BEST,HIGH", allow_hyphen_values = true)]
    tolerance: Option<Tolerance>,

    /// A map of the chance, 0 to 1, that a birth succeeds
    #[arg(long, value_name = "FILE", value_hint = AnyPath)]
    habitat: Option<Input>,

    /// The iteration at which the damage is done [default: 0]
    #[arg(long, value_name = "N", value_parser = values::iterations)]
    damage_at: Option<u64>,

    /// The centre of the damaged disc [default: the middle]
    #[arg(long, alias = "damage-center", value_name = "ROW,COL", allow_hyphen_values = true, value_parser = values::point)]
    damage_centre: Option<[f64; 2]>,
}

fn load(source: &Input, progress: &dyn Progress) -> Result<Map> {
    progress.begin("reading", 0);
    let map = formats::load_map(source)?;
    map.notes.iter().for_each(|note| progress.note(format!("{}: {note}", map.name)));
    Ok(map)
}

impl SiteArgs {
    pub fn files<'a>(&'a self, damage: Option<&'a Input>) -> impl Iterator<Item = &'a Input> {
        self.ground.files(damage).map(|(_, map)| map).chain(self.mask.as_ref())
    }

    pub fn load(&self, damage: Option<&Input>, progress: &dyn Progress) -> Result<SiteChoices> {
        let mask = self.mask.as_ref().map(|map| load(map, progress)).transpose()?;
        Ok(SiteChoices {
            mask,
            scale: self.scale,
            time_unit: self.time_unit.clone(),
            ..self.ground.load(damage, progress)?
        })
    }

    /// The flags that were given, ready for a shell.
    pub fn flags(&self, damage: Option<&Input>, out: &Path) -> Vec<String> {
        let own = [
            self.mask.as_ref().map(|map| format!("--mask {}", shell_input(map, out))),
            self.scale.map(|scale| format!("--scale {scale}")),
            self.time_unit.as_ref().map(|unit| format!("--time-unit {unit}")),
        ];
        self.ground.flags(damage, out).into_iter().chain(own.into_iter().flatten()).collect()
    }
}

impl GroundArgs {
    /// Each map's flag and file. That of the damage comes from the parameters' flags.
    pub fn files<'a>(&'a self, damage: Option<&'a Input>) -> impl Iterator<Item = (&'static str, &'a Input)> {
        let named = [
            ("habitat", self.habitat.as_ref()),
            ("temperature", self.temperature.as_ref()),
            ("damage", damage),
        ];
        named.into_iter().filter_map(|(flag, map)| Some((flag, map?)))
    }

    pub fn load(&self, damage: Option<&Input>, progress: &dyn Progress) -> Result<SiteChoices> {
        let load = |map| load(map, progress);
        let temperatures =
            |map| match Input::given(map).as_os_str().eq_ignore_ascii_case(SPRING) && !map.is_file() {
                true => Ok(Temperatures::Spring),
                false => load(map).map(Temperatures::of),
            };
        Ok(SiteChoices {
            habitat: self.habitat.as_ref().map(load).transpose()?,
            temperature: self.temperature.as_ref().map(temperatures).transpose()?,
            damage: damage.map(load).transpose()?,
            tolerance: self.tolerance,
            damage_at: self.damage_at,
            damage_centre: self.damage_centre,
            ..SiteChoices::default()
        })
    }

    /// The flags that were given, ready for a shell.
    pub fn flags(&self, damage: Option<&Input>, out: &Path) -> Vec<String> {
        let others = [
            self.tolerance.map(|tolerance| format!("--tolerance {tolerance}")),
            self.damage_centre.map(|[row, col]| format!("--damage-centre {row},{col}")),
            self.damage_at.map(|iteration| format!("--damage-at {iteration}")),
        ];
        let maps = self.files(damage).map(|(flag, map)| format!("--{flag} {}", shell_input(map, out)));
        maps.chain(others.into_iter().flatten()).collect()
    }
}
