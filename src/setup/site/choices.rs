//! From maps as they were read to the plan of a site on one board.

use std::borrow::Cow;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::{Maps, SitePlan, Temperatures};
use formats::{Ground, Map, PixelMapping};
use sim::error::{Error, Result};
use sim::grid::Grid;
use sim::message;
use sim::message::flag;
use sim::model::site::{Suitability, Tolerance};
use sim::model::{Choices, Scale, TimeUnit};
use sim::progress::Progress;
use sim::wording::{count, percent};

pub const SPRING: &str = "spring";

/// What is asked of the site, beside the parameters that a sweep can vary.
#[derive(Default)]
pub struct SiteChoices {
    pub mask: Option<Map>,
    pub habitat: Option<Map>,
    pub temperature: Option<Temperatures>,
    pub tolerance: Option<Tolerance>,
    pub damage: Option<Map>,
    pub damage_at: Option<u64>,
    pub damage_centre: Option<[f64; 2]>,
    pub scale: Option<Scale>,
    pub time_unit: Option<TimeUnit>,
}

/// What a start brings to its site.
pub struct BoardPlacement {
    pub mapping: PixelMapping,
    pub inside: Option<Grid>,
    pub cell_size: Option<Scale>,
    /// Where its file lies.
    pub ground: Option<Ground>,
}

impl SiteChoices {
    fn ground_map(&self) -> Option<&Map> {
        if let Some(Temperatures::Map(map)) = &self.temperature { Some(map) } else { self.habitat.as_ref() }
    }

    pub fn maps(&self) -> impl Iterator<Item = &Map> {
        [self.mask.as_ref(), self.ground_map(), self.damage.as_ref()].into_iter().flatten()
    }

    /// Whether any of it bears on the cells, as units do not.
    pub fn has_effect(&self, flags: Choices) -> bool {
        self.maps().next().is_some() || self.temperature.is_some() || flags.damage.is_some()
    }

    pub fn is_empty(&self) -> bool {
        let Self { tolerance, damage_at, damage_centre, scale, time_unit, .. } = self;
        !self.has_effect(Choices::default())
            && (tolerance, damage_at, damage_centre, scale, time_unit) == (&None, &None, &None, &None, &None)
    }

    pub fn check(&self, flags: Choices) -> Result<()> {
        let (has_heat, has_disc) = (self.temperature.is_some(), flags.damage.is_some());
        let heat = flag("temperature");
        let fault = if has_heat && self.habitat.is_some() {
            message!("{} makes a habitat of its own; give it or {}, not both", heat, flag("habitat"))
        } else if !has_heat && (flags.warming.is_some() || self.tolerance.is_some()) {
            let given = flag(if flags.warming.is_some() { "warming" } else { "tolerance" });
            let source = heat.is_either("FILE", SPRING);
            message!("{} needs temperatures; add {}", given, source)
        } else if !has_disc && self.damage_centre.is_some() {
            message!("{} places a disc; give its radius with {}", flag("damage-centre"), flag("damage"))
        } else if !has_disc && self.damage.is_none() && self.damage_at.is_some() {
            message!("{} needs damage; add {} or FILE", flag("damage-at"), flag("damage").is("RADIUS"))
        } else {
            return Ok(());
        };
        Err(Error::settings(fault))
    }

    pub fn site_plan(&self, mut placement: BoardPlacement, progress: &dyn Progress) -> Result<SitePlan> {
        // A start with no coordinates is taken to lie as the first map that has some does.
        let of_map = |map: &Map| Some(Ground { name: map.name.clone(), grid: map.georeference.clone()? });
        let (ground, mapping) = match placement.ground.take() {
            Some(ground) => (ground, placement.mapping),
            None if let Some(ground) = self.maps().find_map(of_map) => {
                let mapping = PixelMapping::whole(ground.grid.size);
                (ground, mapping)
            }
            None => return self.plan_in_place(placement, progress),
        };
        let lay = |map: &Map| map.laid_on(Some(&ground.grid), mapping, &ground.name).map(Cow::into_owned);
        let temperature = match &self.temperature {
            Some(Temperatures::Map(map)) => Some(Temperatures::Map(Box::new(lay(map)?))),
            other => other.as_ref().map(|_| Temperatures::Spring),
        };
        let [mask, habitat, damage] =
            [&self.mask, &self.habitat, &self.damage].map(|map| map.as_ref().map(lay).transpose());
        let time_unit = self.time_unit.clone();
        Self { mask: mask?, habitat: habitat?, damage: damage?, temperature, time_unit, ..*self }
            .plan_in_place(placement, progress)
    }

    /// Once every map lies as the board or its file does.
    fn plan_in_place(&self, placement: BoardPlacement, progress: &dyn Progress) -> Result<SitePlan> {
        let BoardPlacement { mapping, inside, cell_size, .. } = placement;
        let mark = |map: Option<&Map>, fate| map.map(|map| marked(map, mapping, fate, progress)).transpose();
        let masked = mark(self.mask.as_ref(), "inside the study area")?;
        let wanted = masked.as_ref().map_or(mapping.board.cells(), Grid::population);
        let inside = self.study_area(mapping, inside, masked, progress)?;
        let values = self.ground_map().map(|map| self.ground_values(map, mapping, progress)).transpose()?;
        let damaged = mark(self.damage.as_ref(), "cleared")?;
        let sums = [&inside, &damaged].map(|cells| cells.as_ref().map(Grid::fingerprint));
        let sums = (sums, values.as_ref().map(|values| xxh3_64(bytemuck::cast_slice(values))));

        let of_map =
            |map: &Map| Some(map.cell_size?.times(map.resampled_to(mapping).ok()?.mapping.pixels_per_cell()));
        let of_start = self.scale.or(cell_size).map(|pixel| pixel.times(mapping.pixels_per_cell()));
        let name = |map: &Map| map.name.clone();
        Ok(SitePlan {
            mask: self.mask.as_ref().map(name),
            outside: inside.as_ref().map_or(0, |inside| mapping.board.cells() - inside.population()),
            gaps: inside.as_ref().map_or(0, |inside| wanted - inside.population()),
            habitat: self.habitat.as_ref().map(name),
            temperature: self.temperature.as_ref().map(|_| self.ground_map().map_or(SPRING.into(), name)),
            is_spring: matches!(self.temperature, Some(Temperatures::Spring)),
            tolerance: self.temperature.as_ref().map(|_| self.tolerance.unwrap_or(Tolerance::USUAL)),
            damage_map: self.damage.as_ref().map(name),
            has_damage: self.damage.is_some(),
            damage_centre: self.damage_centre,
            damage_at: self.damage_at.unwrap_or(0),
            scale: of_start.or_else(|| self.maps().find_map(of_map)),
            time_unit: self.time_unit.clone(),
            checksum: format!("{:016x}", xxh3_64(format!("{sums:?}").as_bytes())),
            maps: Maps {
                size: (inside.is_some() || self.maps().next().is_some()).then_some(mapping.board),
                inside: inside.map(Arc::new),
                values: values.map(Arc::new),
                damaged: damaged.map(Arc::new),
            },
            ..SitePlan::default()
        })
    }

    /// The cells that the start, the mask and every map have data for, unless that is all of them.
    fn study_area(
        &self,
        mapping: PixelMapping,
        of_start: Option<Grid>,
        masked: Option<Grid>,
        progress: &dyn Progress,
    ) -> Result<Option<Grid>> {
        let mut layers =
            Vec::from_iter(self.mask.as_ref().zip(masked).map(|(map, cells)| (map, cells, true)));
        if let Some(map) = self.ground_map() {
            layers.push((map, map.resampled_to(mapping)?.known()?, false));
        }
        let mut inside = of_start;
        for (map, mut cells, is_mask) in layers {
            let before = inside.as_ref().map_or(mapping.board.cells(), Grid::population);
            if let Some(so_far) = &inside {
                cells.combine(so_far, |own, so_far| own & so_far);
            }
            let left = cells.population();
            if left == 0 {
                let cause = "it has no data for any cell of the study area; check that it maps the same plot";
                return Err(Error::input(&map.name, cause));
            }
            if left < before && !is_mask {
                let (name, gaps) = (&map.name, count(before - left, "cell"));
                progress.note(format!(
                    "{name}: it has no data for {gaps}, where nothing can live; \
                     fill in any gaps that are part of the plot"
                ));
            }
            inside = Some(cells);
        }
        Ok(inside.filter(|inside| inside.population() < mapping.board.cells()))
    }

    fn ground_values(&self, map: &Map, mapping: PixelMapping, progress: &dyn Progress) -> Result<Vec<f64>> {
        map.check_values()?;
        let mut values = map.resampled_to(mapping)?.values()?;
        match (map.white, self.habitat.is_some()) {
            (Some(white), true) => values.iter_mut().for_each(|value| *value /= white),
            (Some(_), false) => progress.note(format!("{}: its grey levels were taken as degrees", map.name)),
            (None, true)
                if let Some(most) =
                    map.values.iter().copied().filter(|&value| value > 1.0).reduce(f64::max) =>
            {
                let guess = if most <= 100.0 {
                    "per cent, divide it by 100"
                } else {
                    "of another range, divide it by its greatest value"
                };
                return Err(Error::settings(format!(
                    "{}: it reaches {most}, but a habitat is a chance from 0 to 1; if it is {guess}",
                    map.name
                )));
            }
            (None, true) => Suitability::check_habitat(&map.values, map.size)
                .map_err(|fault| Error::input(&map.name, fault.message()))?,
            (None, false) => {}
        }
        Ok(values)
    }
}

/// `fate` is what the marked cells are.
fn marked(map: &Map, mapping: PixelMapping, fate: &str, progress: &dyn Progress) -> Result<Grid> {
    map.check_marks()?;
    let cells = map.resampled_to(mapping)?.marked()?;
    let (name, share) = (&map.name, percent(cells.population() as f64 / mapping.board.cells() as f64));
    match (cells.population(), map.white) {
        (0, _) => {
            let cause = format!("it marks no cell, so no cell is {fate}; mark cells with 1, or in white");
            return Err(Error::input(name, cause));
        }
        (_, Some(_)) => progress.note(format!(
            "{name}: its light parts, {share} of the board, are {fate}, and its black parts are not"
        )),
        (_, None) => {}
    }
    Ok(cells)
}
