//! The flags that describe a site.

use std::path::{Path, PathBuf};

use clap::Args;

use super::values;
use crate::error::Result;
use crate::formats::{self, Map};
use crate::model::site::Tolerance;
use crate::model::{Scale, TimeUnit};
use crate::progress::{Progress, Task};
use crate::study::survey::{SPRING, SiteChoices, Temperatures};
use crate::words::shell_path;

#[derive(Args)]
#[command(next_help_heading = "Site")]
pub struct SiteArgs {
    #[command(flatten)]
    ground: GroundArgs,

    /// A map whose cells that are not 0 are the study area
    #[arg(long, value_name = "FILE")]
    mask: Option<PathBuf>,

    /// The side of one pixel or cell of the input, such as 0.5mm [default: a raster's own]
    #[arg(long, value_name = "LENGTH")]
    scale: Option<Scale>,

    /// What one iteration is called, such as day
    #[arg(long, value_name = "WORD")]
    time_unit: Option<TimeUnit>,
}

/// Those that `fit` shares. It has the others among its flags for plots.
#[derive(Args)]
#[command(next_help_heading = "Site")]
pub struct GroundArgs {
    /// A map of degrees C, or spring for an example pool
    #[arg(long, value_name = "FILE|spring")]
    temperature: Option<PathBuf>,

    /// Habitat is 0 at LOW, 1 at BEST and 0 at HIGH degrees [default: 40,60,73]
    #[arg(long, value_name = "LOW,BEST,HIGH", allow_hyphen_values = true)]
    tolerance: Option<Tolerance>,

    /// A map of the chance, 0 to 1, that a birth succeeds
    #[arg(long, value_name = "FILE")]
    habitat: Option<PathBuf>,

    /// The iteration at which the damage is done [default: 0]
    #[arg(long, value_name = "N", value_parser = values::iterations)]
    damage_at: Option<u64>,

    /// The centre of the damaged disc [default: the middle]
    #[arg(long, alias = "damage-center", value_name = "ROW,COL", allow_hyphen_values = true, value_parser = values::point)]
    damage_centre: Option<[f64; 2]>,
}

fn load(path: &Path, progress: &dyn Progress) -> Result<Map> {
    progress.begin(Task::new("reading", 0));
    let map = formats::load_map(path)?;
    map.notes.iter().for_each(|note| progress.note(&format!("{}: {note}", map.name)));
    Ok(map)
}

impl SiteArgs {
    pub fn files<'a>(&'a self, damage: Option<&'a Path>) -> impl Iterator<Item = &'a Path> {
        self.ground.files(damage).map(|(_, path)| path).chain(self.mask.as_deref())
    }

    pub fn load(&self, damage: Option<&Path>, progress: &dyn Progress) -> Result<SiteChoices> {
        let mask = self.mask.as_deref().map(|path| load(path, progress)).transpose()?;
        Ok(SiteChoices {
            mask,
            scale: self.scale,
            time_unit: self.time_unit.clone(),
            ..self.ground.load(damage, progress)?
        })
    }

    /// The flags that were given, ready for a shell.
    pub fn flags(&self, damage: Option<&Path>) -> Vec<String> {
        let own = [
            self.mask.as_ref().map(|path| format!("--mask {}", shell_path(path))),
            self.scale.map(|scale| format!("--scale {scale}")),
            self.time_unit.as_ref().map(|unit| format!("--time-unit {unit}")),
        ];
        self.ground.flags(damage).into_iter().chain(own.into_iter().flatten()).collect()
    }
}

impl GroundArgs {
    /// Each map's flag and file. That of the damage comes from the parameters' flags.
    pub fn files<'a>(&'a self, damage: Option<&'a Path>) -> impl Iterator<Item = (&'static str, &'a Path)> {
        let named = [
            ("habitat", self.habitat.as_deref()),
            ("temperature", self.temperature.as_deref()),
            ("damage", damage),
        ];
        named.into_iter().filter_map(|(flag, path)| Some((flag, path?)))
    }

    pub fn load(&self, damage: Option<&Path>, progress: &dyn Progress) -> Result<SiteChoices> {
        let load = |path| load(path, progress);
        let temperatures = |path| match Path::as_os_str(path).eq_ignore_ascii_case(SPRING) && !path.is_file()
        {
            true => Ok(Temperatures::Spring),
            false => load(path).map(Temperatures::of),
        };
        Ok(SiteChoices {
            habitat: self.habitat.as_deref().map(load).transpose()?,
            temperature: self.temperature.as_deref().map(temperatures).transpose()?,
            damage: damage.map(load).transpose()?,
            tolerance: self.tolerance,
            damage_at: self.damage_at,
            damage_centre: self.damage_centre,
            ..SiteChoices::default()
        })
    }

    /// The flags that were given, ready for a shell.
    pub fn flags(&self, damage: Option<&Path>) -> Vec<String> {
        let others = [
            self.tolerance.map(|tolerance| format!("--tolerance {tolerance}")),
            self.damage_centre.map(|[row, col]| format!("--damage-centre {row},{col}")),
            self.damage_at.map(|iteration| format!("--damage-at {iteration}")),
        ];
        let maps = self.files(damage).map(|(flag, path)| format!("--{flag} {}", shell_path(path)));
        maps.chain(others.into_iter().flatten()).collect()
    }
}
