//! From what was asked for, and the files that were read, to an experiment on its site.

pub mod site;

use serde::Serialize;

use formats::{Anchor, Origin, Pattern, PixelMapping};
use sim::error::Result;
use sim::grid::{Rect, Size, draw_seed};
use sim::message;
use sim::message::{Message, flag};
use sim::model::{Choices, Edges};
use sim::progress::Progress;
use sim::run::Experiment;
use site::{BoardPlacement, SiteChoices, SitePlan};

/// The file or built-in pattern that a run starts from.
#[derive(Clone, Serialize)]
pub struct StartFile {
    #[serde(flatten)]
    pub origin: Origin,
    /// The parts of the model that it decided.
    pub decided: Vec<&'static str>,
    /// The part of the board that came from it. The rest is padding.
    pub extent: Rect,
}

#[derive(Default)]
pub struct Request {
    pub flags: Choices,
    /// With no seed or its own, a board that was saved under random updates continues its run.
    pub seed: Option<u32>,
    pub pattern: Option<Pattern>,
    /// Where the pattern's top-left corner goes.
    pub at: Option<(i64, i64)>,
    pub site: SiteChoices,
}

pub struct Setup {
    pub experiment: Experiment,
    pub source: Option<StartFile>,
    pub site_plan: SitePlan,
}

impl Request {
    /// The flags, with the board's size and edges where only the site has a say.
    pub fn completed_flags(&self) -> Result<Choices> {
        let Self { flags, pattern, site, .. } = self;
        let has_own_size =
            pattern.as_ref().is_some_and(|own| matches!(own.anchor, Anchor::Board | Anchor::Scaled));
        let size = flags.size.or(site.maps().next().map(|map| map.size).filter(|_| !has_own_size));
        let flags = Choices { size, ..*flags };
        let model = pattern.as_ref().map(|pattern| pattern.model_with(flags)).transpose()?;
        let needs_bounds =
            site.has_effect(flags) && model.is_some_and(|model| model.edges() == Edges::Infinite);
        Ok(Choices { edges: flags.edges.or(needs_bounds.then_some(Edges::Torus)), ..flags })
    }

    pub fn set_up(self, progress: &dyn Progress) -> Result<Setup> {
        self.site.check(self.flags)?;
        let (flags, seed) = (self.completed_flags()?, self.seed.unwrap_or_else(draw_seed));
        let (experiment, placement) = match &self.pattern {
            Some(pattern) => {
                let model = pattern.model_with(flags)?;
                let (board, extent) = pattern.layout(model.edges(), flags.size, self.at)?;
                let mapping = PixelMapping::of(pattern).placed(board.size, extent);
                let inside = pattern.placed_inside(board, extent)?;
                let start = pattern.placed(model.edges(), flags.size, self.at)?;
                let placement = BoardPlacement {
                    mapping,
                    inside,
                    cell_size: pattern.origin.cell_size,
                    ground: pattern.origin.ground(),
                };
                (Experiment::with_given_start(model, start, seed), placement)
            }
            None => {
                let (size, density) = (flags.size.unwrap_or(Size::DEFAULT), flags.density.map(f64::from));
                let placement = BoardPlacement {
                    mapping: PixelMapping::whole(size),
                    inside: None,
                    cell_size: None,
                    ground: None,
                };
                (Experiment::with_random_start(flags.model()?, size, density, seed), placement)
            }
        };
        let extent = placement.mapping.extent;
        let site_plan = self.site.site_plan(placement, progress)?.under(flags);
        let mut experiment = experiment.on(site_plan.site(experiment.size())?)?;
        if let Some(warning) = experiment.site.as_deref().and_then(site::barrenness) {
            progress.warn(warning);
        }
        let Some(pattern) = self.pattern else { return Ok(Setup { experiment, source: None, site_plan }) };

        if pattern.site.is_some() && pattern.site != experiment.site_checksum() {
            let name = &pattern.origin.name;
            let which = if experiment.site_checksum().is_some() { "another" } else { "a" };
            progress.warn(message!(
                "{name}: it was saved from a run on {which} site, and holds no maps; to go on there, \
                 give the same {}",
                Message::list(&["mask", "habitat", "temperature", "tolerance", "warming"].map(flag), "and")
            ));
        }
        if let Some(position) = pattern.stream_position
            && experiment.is_stochastic()
            && self.seed.is_none_or(|given| given == position.seed)
        {
            experiment = experiment.resuming(position)?;
        }
        let decided = pattern.parts_decided(flags, experiment.model);
        let source = Some(StartFile { decided, extent, origin: pattern.origin });
        Ok(Setup { experiment, source, site_plan })
    }
}
