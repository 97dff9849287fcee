//! What all of a sweep's runs share: a start from a file, and a site.

use std::io::{self, Write};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Settings;
use crate::setup::{Request, Setup};
use formats::{Pattern, Stamp, Writer};
use sim::error::{Error, Result};
use sim::grid::Grid;
use sim::message;
use sim::message::flag;
use sim::model::{Choices, Edges, ParameterLists, Radius};
use sim::progress::Progress;
use sim::run::Start;

/// Only with its board can it be run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Init {
    pub name: String,
    /// The file's own model, if it has one. It fills what the lists leave open.
    pub model: Option<ParameterLists>,
    pub checksum: String,
    #[serde(skip)]
    pub board: Option<Arc<Grid>>,
}

impl Init {
    /// Its copy says as much of the model as the file did.
    pub fn copy_name(&self) -> &'static str {
        if self.model.is_some() { "start.rle" } else { "start.npy" }
    }

    pub fn write_copy(&self, out: &mut dyn Write) -> io::Result<()> {
        let board = self.board.as_ref().ok_or(io::ErrorKind::NotFound)?;
        let model = self.choices().model().map_err(Error::into_io)?;
        let writer = if self.model.is_some() { Writer::Rle } else { Writer::Npy };
        writer.write(board, Stamp::of(board, model, None), out)
    }

    pub fn choices(&self) -> Choices {
        self.model.as_ref().map(ParameterLists::first).unwrap_or_default()
    }
}

impl Settings {
    /// Takes the start and the site from files that were read. With none, it keeps what it has.
    pub fn set_up(mut self, files: Request, progress: &dyn Progress) -> Result<Self> {
        let Choices { size, warming, .. } = self.lists.first();
        let damage = self.lists.damage.iter().copied().min_by(|Radius(a), Radius(b)| a.total_cmp(b));
        // Conditions differ in their models, so one that suits any start places it.
        let flags = Choices { size, warming, damage, edges: Some(Edges::Torus), ..Choices::default() };
        if files.pattern.is_none()
            && files.site.is_empty()
            && (!self.site.is_blank() || warming.is_none() && damage.is_none())
        {
            return Ok(self);
        }
        if files.pattern.is_some() && self.lists.size.len() > 1 {
            return Err(Error::settings(message!(
                "a sweep from {} has one board; give one {}, or none",
                flag("init"),
                flag("size")
            )));
        }
        let own = match &files.pattern {
            Some(pattern) if pattern.model.rule.is_some() || pattern.origin.format.is_life() => {
                Some(Choices::from(pattern.model_with(Choices::default())?.bounded()))
            }
            _ => None,
        };
        let pattern = files.pattern.map(|pattern| Pattern { stream_position: None, ..pattern });
        let Setup { experiment, source, site_plan } = Request { flags, pattern, ..files }.set_up(progress)?;

        if self.lists.size.len() <= 1 && (source.is_some() || site_plan.maps.size.is_some()) {
            self.lists.size = vec![experiment.size()];
        }
        self.lists.size.iter().skip(1).try_for_each(|&size| site_plan.site(size).map(drop))?;
        self.site = site_plan.under(Choices::default());
        if let (Some(source), Start::Given(board)) = (source, experiment.start) {
            if self.lists.rule.is_empty() && !self.shapes_spread() {
                self.lists.rule.extend(own.and_then(|own| own.rule));
            }
            let checksum = format!("{:016x}", board.fingerprint());
            let model = own.map(ParameterLists::from);
            self.init = Some(Init { name: source.origin.name, model, checksum, board: Some(board) });
        }
        Ok(self)
    }
}
