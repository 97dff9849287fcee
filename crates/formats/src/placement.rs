//! From a pattern and the user's flags to a board and a model.

use crate::{Anchor, Pattern};
use sim::error::{Error, Result};
use sim::grid::{Grid, Rect, Size};
use sim::message;
use sim::message::flag;
use sim::model::{Choices, Edges, Model, Parameter, Part, Rule, RuleChoice};

/// The empty cells left around a Life pattern when biomat chooses the board.
const MARGIN: usize = 4;

impl Pattern {
    /// The model to run: `flags` beat the file, which beats the usual model for its format.
    pub fn model_with(&self, flags: Choices) -> Result<Model> {
        let mut own = self.model;
        let has_chances = flags.spelled_out().rule.is_some_and(|rule| rule.rule().is_none());
        if self.origin.format.is_life() {
            own.rule.get_or_insert(RuleChoice::Bare(Rule::LIFE));
        }
        if matches!(self.anchor, Anchor::Shape { .. } | Anchor::Plane) {
            own.edges =
                Some(if flags.size.is_some() || has_chances { Edges::Torus } else { Edges::Infinite });
        }
        flags.over(own).model()
    }

    /// The parts of `model` that the file decided.
    pub fn parts_decided(&self, flags: Choices, model: Model) -> Vec<&'static str> {
        // Every stamp has a synchrony, and one of 1 is not worth a mention.
        let own = Choices { synchrony: self.model.synchrony.filter(|chance| chance.0 < 1.0), ..self.model };
        let decided = |parameter: &&Parameter| {
            parameter.text(&flags.spelled_out()).is_none()
                && parameter.text(&own) == parameter.text(&model.into())
        };
        Parameter::of(Part::Model).filter(decided).map(|parameter| parameter.name).collect()
    }

    /// The board that starts a run. `at` moves the pattern's top-left corner.
    pub fn placed(&self, edges: Edges, size: Option<Size>, at: Option<(i64, i64)>) -> Result<Grid> {
        let (board, place) = self.layout(edges, size, at)?;
        moved(&self.cells, board, place)
    }

    /// Its study area on the board that [`Self::layout`] gave. Any padding is outside too.
    pub fn placed_inside(&self, board: Rect, place: Rect) -> Result<Option<Grid>> {
        self.inside.as_ref().map(|inside| moved(inside, board, place)).transpose()
    }

    /// That board's frame, and the pattern's place on it.
    pub fn layout(&self, edges: Edges, size: Option<Size>, at: Option<(i64, i64)>) -> Result<(Rect, Rect)> {
        let size = size.filter(|_| self.anchor != Anchor::Scaled);
        let own = self.cells.frame();
        let wanted = at.map(|(top, left)| own.size.at(top, left));
        if edges == Edges::Infinite && size.is_none() {
            return Ok((wanted.unwrap_or(own), wanted.unwrap_or(own)));
        }

        let fixed = wanted.or((self.anchor == Anchor::Coordinates).then_some(own));
        let reach = |place: Rect, spare| {
            Size::new(place.rows().end.max(0) as usize + spare, place.cols().end.max(0) as usize + spare)
        };
        let board = size.unwrap_or(match (self.anchor, fixed) {
            (Anchor::Board | Anchor::Scaled, _) => own.size,
            (_, Some(place)) => reach(place, 1).at_least(Size::DEFAULT),
            (_, None) => own.grown(MARGIN).size.at_least(Size::DEFAULT),
        });
        let board =
            board.checked().map_err(|error| Error::input(&self.origin.name, error.message()))?.at(0, 0);
        let place = fixed.unwrap_or(board.centred(own.size));
        if !board.contains(place) {
            let position =
                fixed.map_or(String::new(), |at| format!(" at row {}, column {}", at.top, at.left));
            let needed = fixed.map_or(own.size, |place| reach(place, 0)).flag();
            let fix = if fixed.is_some_and(|place| place.top < 0 || place.left < 0) {
                message!("rows and columns start at 0, so move it with {}", flag("at"))
            } else {
                message!("it needs {} or more", flag("size").is(&needed))
            };
            let (own, board) = (own.size, board.size);
            let cause = message!("its {own} pattern{position} does not fit a board of {board}; {}", fix);
            return Err(Error::input(&self.origin.name, cause));
        }
        Ok((board, place))
    }
}

fn moved(cells: &Grid, board: Rect, place: Rect) -> Result<Grid> {
    let (down, right) = (place.top - cells.frame().top, place.left - cells.frame().left);
    Ok(cells.reframed(board.size.at(board.top - down, board.left - right))?.shifted(down, right))
}
