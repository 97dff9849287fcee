//! What is fitted: observations of one quadrat at known iterations, and its ground.

use std::sync::Arc;

use image::RgbImage;
use serde::Serialize;

use super::iterations::Calendar;
use crate::series::{Files, Provenance, Reader};
use crate::setup::site::{BoardPlacement, SiteChoices, SitePlan};
use formats::PixelMapping;
use sim::error::{Error, Result};
use sim::grid::{Grid, Rect, Size};
use sim::model::Site;
use sim::model::site::Suitability;
use sim::progress::Progress;
use sim::stats::Domain;
use sim::stats::quadrat::Quadrat;
use sim::wording::count;

/// The most cells on a side that are simulated, of one observation and of several.
const LARGEST_SIDES: [usize; 2] = [256, 384];

#[derive(Clone, Serialize)]
pub struct Data {
    #[serde(flatten)]
    pub size: Size,
    /// From the first file's, if the gaps are whole numbers of them.
    pub iterations: Option<Vec<u64>>,
    /// As they were given, or since the first date.
    pub times: Vec<f64>,
    pub covers: Vec<f64>,
    #[serde(skip)]
    pub calendar: Calendar,
    /// All have the same study area.
    #[serde(skip)]
    pub quadrats: Vec<Arc<Quadrat>>,
    /// The part that every observation shows. The rest is more of the same mat, and no barrier as a mask is.
    #[serde(skip)]
    pub seen: Rect,
    #[serde(skip)]
    pub ground: Option<Suitability>,
    /// A small copy of the last file, if that is a picture.
    #[serde(skip)]
    pub photograph: Option<RgbImage>,
}

impl Data {
    pub fn new(quadrats: Vec<Arc<Quadrat>>, iterations: Vec<u64>, ground: Option<Suitability>) -> Self {
        let covers = quadrats.iter().map(|quadrat| quadrat.cover().unwrap_or_default()).collect();
        let size = quadrats[0].size();
        let times = iterations.iter().map(|&time| time as f64).collect();
        Self {
            size,
            times,
            iterations: Some(iterations),
            covers,
            calendar: Calendar::default(),
            quadrats,
            seen: size.at(0, 0),
            ground,
            photograph: None,
        }
    }

    pub fn read(
        files: &Files,
        calendar: &Calendar,
        site: &SiteChoices,
        progress: &dyn Progress,
    ) -> Result<(Self, SitePlan, Vec<Provenance>)> {
        let mut photograph = None;
        let (mut reader, mut quadrats, mut sources) = (Reader::new(files, progress)?, Vec::new(), Vec::new());
        progress.begin("reading", files.inputs.len() as u64);
        while let Some(batch) = reader.next_batch(progress)? {
            if let Some(file) = batch.unreadable.first() {
                return Err(file
                    .question
                    .clone()
                    .map_or(Error::input("nothing was fitted", &file.error), Error::Ambiguous));
            }
            progress.advance(batch.observations.len() as u64)?;
            for observation in batch.observations {
                quadrats.push(observation.quadrat);
                sources.push(observation.source);
                photograph = observation.preview;
            }
        }
        let (size, mut shared) = (quadrats[0].size(), quadrats[0].area()?);
        for inside in quadrats.iter().filter_map(|quadrat| quadrat.inside()) {
            shared.combine(inside, |all, own| all & own);
        }

        if shared.population() == 0 {
            return Err(Error::input(
                "nothing was fitted",
                "no ground is in all the files; fit the series in parts",
            ));
        }
        let mapping = sources[0].origin.mapping.unwrap_or(PixelMapping::whole(size));
        let site_plan = SitePlan {
            scale: sources[0].scale,
            mask: files.options.mask.as_ref().map(|mask| mask.name().into()),
            ..site.site_plan(
                BoardPlacement {
                    mapping,
                    inside: Some(shared),
                    cell_size: None,
                    ground: sources[0].origin.ground(),
                },
                progress,
            )?
        };
        let ground = site_plan.site(size)?.and_then(|today| today.ground().cloned());
        for quadrat in &mut quadrats {
            let inside = site_plan.maps.inside.as_deref().map(Grid::try_clone).transpose()?;
            *quadrat = Arc::new(Quadrat::new(quadrat.cells().try_clone()?, inside)?);
        }
        let data = Self {
            iterations: calendar.iterations(),
            times: sources.iter().filter_map(|source| source.time).collect(),
            calendar: calendar.clone(),
            seen: sources.iter().fold(size.at(0, 0), |seen, source| seen.intersection(source.in_view)),
            photograph,
            ..Self::new(quadrats, Vec::new(), ground)
        };
        match data.lack()? {
            Some(cause) => Err(Error::input("there is nothing to learn from", cause)),
            None => Ok((data, site_plan, sources)),
        }
    }

    /// Why nothing can be learned from it, if so.
    pub fn lack(&self) -> Result<Option<String>> {
        let boards = if self.quadrats.len() == 1 { "the board is" } else { "every board is" };
        let advice = "if that is not what the files show, see how they are read with `biomat measure`";
        Ok(Some(if self.quadrats[0].neighbours()?.0.iter().all(|cells| cells.population() == 0) {
            "no cell has all four of its neighbours inside the plot; give larger boards".into()
        } else if self.covers.iter().all(|&cover| cover == 0.0) {
            format!("{boards} empty; {advice}")
        } else if self.covers.iter().all(|&cover| cover == 1.0) {
            format!("{boards} full; {advice}")
        } else if self.quadrats.len() > 1 && self.quadrats.windows(2).all(|pair| pair[0] == pair[1]) {
            let all = count(self.quadrats.len() as u64, "board");
            format!("all {all} are the same; give files further apart in time, or just one of them")
        } else {
            return Ok(None);
        }))
    }

    /// Each observation, the next, and the iterations between them. There are none unless those are whole.
    pub fn pairs(&self) -> impl Iterator<Item = (&Quadrat, &Quadrat, u64)> {
        let observations =
            self.quadrats.windows(2).zip(self.iterations.iter().flat_map(|all| all.windows(2)));
        observations.map(|(quadrats, times)| (&*quadrats[0], &*quadrats[1], times[1] - times[0]))
    }

    pub fn last(&self) -> &Quadrat {
        &self.quadrats[self.quadrats.len() - 1]
    }

    pub fn last_cover(&self) -> f64 {
        self.covers[self.covers.len() - 1]
    }

    pub fn maps(&self) -> Vec<&Quadrat> {
        self.quadrats.iter().map(|quadrat| &**quadrat).collect()
    }

    /// From the first file to the last, in iterations that need not be whole.
    pub fn length(&self) -> f64 {
        (self.times[self.times.len() - 1] - self.times[0]) / self.calendar.iteration
    }

    pub fn without_last(&self) -> Self {
        let mut earlier = self.clone();
        earlier.quadrats.pop();
        earlier.iterations.as_mut().map(Vec::pop);
        earlier.times.pop();
        earlier.covers.pop();
        earlier
    }

    /// The size of [`Self::simulated_part`].
    pub fn simulated_size(&self) -> Size {
        self.seen.size.shrunk_to(LARGEST_SIDES[usize::from(self.quadrats.len() > 1)])
    }

    /// A window on the cells that were seen, since simulating all of them could take too long.
    pub fn simulated_part(&self) -> Result<Self> {
        let size = self.simulated_size();
        let places = |own: usize, whole: usize| [1, 0, 2].map(|half| (half * (whole - own) / 2) as i64);
        let corners = places(size.rows, self.seen.size.rows)
            .map(|top| places(size.cols, self.seen.size.cols).map(|left| (top, left)));
        let window_at = |&(top, left): &(i64, i64)| size.at(self.seen.top + top, self.seen.left + left);
        // Of nine places, that whose cover is most like the whole's, if it is well within the study area.
        let misfit = |window: Rect| {
            let domain = Domain { cells: window, ..self.last().domain() };
            let gaps =
                self.quadrats.iter().zip(&self.covers).map(|(quadrat, cover)| {
                    domain.cover(quadrat.cells()).map_or(1.0, |own| (own - cover).abs())
                });
            gaps.sum::<f64>() / self.quadrats.len() as f64 - domain.count() as f64 / size.cells() as f64
        };
        let windows = corners.as_flattened().iter().map(window_at);
        let window = windows.min_by(|a, b| misfit(*a).total_cmp(&misfit(*b))).unwrap_or(self.seen);
        let quadrats = self.quadrats.iter().map(|quadrat| quadrat.reframed(window).map(Arc::new));
        let place = |row, col| (window.top as usize + row, window.left as usize + col);
        let ground = self.ground.as_ref().map(|ground| ground.rearranged(self.size, size, place));
        Ok(Self::new(quadrats.collect::<Result<_>>()?, self.iterations.clone().unwrap_or_default(), ground))
    }
}

/// A site with no more than the quadrat's study area.
pub fn study_area(quadrat: &Quadrat) -> Result<Site> {
    let inside = quadrat.inside().map(Grid::try_clone).transpose()?;
    Site::of(quadrat.size(), inside.map(Arc::new), None)
}
