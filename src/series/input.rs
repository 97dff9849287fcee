//! One input, read as a quadrat.

use formats::{Anchor, Input, Origin, Pattern, PixelMapping, ReadOptions};
use sim::error::{Error, Result};
use sim::grid::Size;
use sim::message;
use sim::message::flag;
use sim::model::Edges;
use sim::stats::quadrat::Quadrat;

/// One input, before it is set beside any other.
pub(super) struct Read {
    pub quadrat: Quadrat,
    pub origin: Origin,
    pub mapping: PixelMapping,
}

pub(super) fn read(input: &Input, options: &ReadOptions) -> Result<Read> {
    let mut pattern = on_a_board(formats::read(input, options)?, options)?;
    // A list can be moved only once it has a board.
    if let Some(warp) = options.moved.filter(|_| pattern.origin.in_view.is_none()) {
        pattern.lay(warp)?;
    }
    let mapping = PixelMapping::of(&pattern);
    let mask = options
        .mask
        .as_ref()
        .map(|mask| mask.over(mapping, pattern.origin.georeference.as_ref()))
        .transpose();
    let mask = mask.map_err(|error| Error::input(input.name(), error.message()))?;
    let quadrat = Quadrat::new(pattern.cells, pattern.inside)?.within(mask.as_deref())?;
    let quadrat = quadrat.without_specks(options.min_patch, options.connectivity)?;
    if quadrat.domain().count() == 0 {
        let cause =
            message!("none of its cells is inside the study area; check it, and any {}", flag("mask"));
        return Err(Error::input(input.name(), cause));
    }
    Ok(Read { quadrat, origin: pattern.origin, mapping })
}

/// Its own cells. `size` is only the board of a list or a pattern.
pub(super) fn unreduced(pattern: Pattern, size: Option<Size>) -> Result<Quadrat> {
    let size = size.filter(|_| !matches!(pattern.anchor, Anchor::Board | Anchor::Scaled));
    let Pattern { cells, inside, .. } = on_a_board(pattern, &ReadOptions { size, ..ReadOptions::default() })?;
    Quadrat::new(cells, inside)
}

/// A list or a pattern gives live cells but no board. A whole board is never padded, since padding is not data.
fn on_a_board(mut pattern: Pattern, options: &ReadOptions) -> Result<Pattern> {
    let (own, size) = (pattern.cells.frame(), options.size);
    let (frame, is_guessed) = match (pattern.anchor, size) {
        (Anchor::Board | Anchor::Scaled, None) => return Ok(pattern),
        (Anchor::Board | Anchor::Scaled, Some(size)) => {
            pattern = pattern.reduced_to(size, options)?;
            if size != own.size && pattern.origin.mapping.is_none() && pattern.origin.image.is_none() {
                pattern.note(message!("{} had no effect, since a whole board is never padded", flag("size")));
            }
            return Ok(pattern);
        }
        (_, Some(_)) => return Ok(Pattern { cells: pattern.placed(Edges::Dead, size, None)?, ..pattern }),
        (Anchor::Shape { drawn: Some(drawn) }, None) if drawn.at(0, 0).contains(own) => {
            (drawn.at(0, 0), false)
        }
        (Anchor::Coordinates, None) => (own.union(Size::new(1, 1).at(0, 0)), true),
        (Anchor::Shape { .. } | Anchor::Plane, None) => (own, true),
    };
    if is_guessed {
        let size = frame.size;
        pattern.note(message!(
            "it gives no board, so {size} cells were taken, which just hold it; see {}",
            flag("size")
        ));
    }
    pattern.cells =
        pattern.cells.reframed(frame).map_err(|error| Error::input(&pattern.origin.name, error.message()))?;
    Ok(pattern)
}
