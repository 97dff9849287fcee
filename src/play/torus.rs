//! `biomat torus`: plain lines in and out, one generation at a time.

use std::io::{BufRead, Write};

use super::{GameOfLife, board_with};
use formats::builtin::{self, Builtin};
use sim::error::{Error, IoContext, Result};
use sim::grid::{Size, Stream};
use sim::model::Model;
use sim::wording::{count, list, with_article};

const CHOICES: [&str; 3] = ["glider", "pulsar", "lightweight-spaceship"];

struct Dialogue<'a> {
    input: &'a mut dyn BufRead,
    output: &'a mut dyn Write,
}

impl Dialogue<'_> {
    fn say(&mut self, text: impl std::fmt::Display) -> Result<()> {
        write!(self.output, "{text}").and_then(|()| self.output.flush()).trying_to("write", "standard output")
    }

    /// The answer, or `None` at the end of input.
    fn ask(&mut self, question: &str) -> Result<Option<String>> {
        self.say(question)?;
        let mut line = Vec::new();
        let length = self.input.read_until(b'\n', &mut line).trying_to("read", "standard input")?;
        self.say("\n")?;
        Ok((length > 0)
            .then(|| String::from_utf8_lossy(&line).trim().trim_start_matches('\u{feff}').to_string()))
    }
}

/// Plays until the user, or the end of input, stops it. A seed puts the pattern at a random place.
pub fn play(
    model: Model,
    size: Size,
    seed: Option<u32>,
    input: &mut dyn BufRead,
    output: &mut dyn Write,
) -> Result<()> {
    let mut dialogue = Dialogue { input, output };
    let Some(game) = choose(&mut dialogue, size, seed)? else { return Ok(()) };
    let mut game = game.under(model)?;
    let border = "-".repeat(size.cols);
    for generation in 0u64.. {
        let live = count(game.board.iter().map(|&cell| u64::from(cell)).sum(), "live cell");
        dialogue.say(format_args!("Generation {generation}: {live}\n{border}\n{game}{border}\n"))?;
        let answer = dialogue.ask("Go on? (Y for the next generation, anything else to end) ")?;
        if !matches!(answer.as_deref(), Some("y" | "Y")) {
            break;
        }
        game.next_pattern()?;
    }
    dialogue.say("The game is over.\n")
}

/// The choices side by side, so that they fit a terminal of 24 lines.
fn gallery(builtins: &[&Builtin]) -> Result<String> {
    let mut columns = Vec::new();
    for (builtin, number) in builtins.iter().zip(1..) {
        let game = GameOfLife::new(builtin.pattern()?.cells.to_array()?);
        columns.push(format!("{number}. {}\n{game}", builtin.title()));
    }
    let line = |index| -> String {
        columns.iter().map(|column| format!("{:20}", column.lines().nth(index).unwrap_or_default())).collect()
    };
    let height = columns.iter().map(|column| column.lines().count()).max().unwrap_or(0);
    Ok((0..=height).map(|index| line(index).trim_end().to_string() + "\n").collect())
}

fn choose(dialogue: &mut Dialogue, size: Size, seed: Option<u32>) -> Result<Option<GameOfLife>> {
    dialogue.say(format_args!(
        "The Game of Life on {} board whose opposite borders are glued together.\n\n",
        with_article(&size.to_string())
    ))?;
    let builtins: Vec<_> = CHOICES.into_iter().filter_map(builtin::named).collect();
    dialogue.say(gallery(&builtins)?)?;
    let choices: Vec<String> =
        builtins.iter().zip(1..).map(|(builtin, number)| format!("{number} ({})", builtin.title())).collect();
    let question = format!("Which pattern: {}? ", list(&choices, "or"));
    while let Some(answer) = dialogue.ask(&question)? {
        let by_name = builtin::named(&answer).map(|builtin| builtin.name);
        let chosen = builtins
            .iter()
            .zip(1..)
            .find(|(builtin, number)| answer == number.to_string() || by_name == Some(builtin.name));
        let Some((builtin, _)) = chosen else {
            dialogue.say("That is not one of the choices.\n")?;
            continue;
        };
        match board_with(builtin.pattern()?, size, seed.map(Stream::new).as_mut()) {
            Ok(board) => return Ok(Some(GameOfLife::new(board.to_array()?))),
            Err(error @ Error::Input { .. }) => dialogue.say(format_args!("{error}\n"))?,
            Err(error) => return Err(error),
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn transcript(size: usize, answers: &str) -> String {
        let mut output = Vec::new();
        play(Model::CLASSIC, Size::new(size, size), None, &mut answers.as_bytes(), &mut output).unwrap();
        String::from_utf8(output).unwrap()
    }

    fn boards(transcript: &str) -> Vec<&str> {
        transcript.split(&format!("{}\n", "-".repeat(20))).skip(1).step_by(2).collect()
    }

    #[test]
    fn a_glider_is_first_back_after_80_generations() {
        let text = transcript(20, &format!("1\n{}", "y\nY\n".repeat(40)));
        let boards = boards(&text);
        assert_eq!(boards.len(), 81);
        assert_eq!(boards.iter().skip(1).position(|board| *board == boards[0]), Some(79));
        assert_eq!((boards[0].matches('*').count(), boards[0].matches(' ').count()), (5, 395));
    }

    #[test]
    fn wrong_answers_ask_again_and_anything_but_y_ends() {
        let text = transcript(20, "4\n\nglide\nPulsar\r\ny\nyes\ny\n");
        assert_eq!(text.matches("1 (Glider), 2 (Pulsar) or 3 (Lightweight spaceship)").count(), 4);
        assert_eq!(boards(&text).len(), 2);
    }

    #[test]
    fn a_pattern_that_does_not_fit_asks_again_and_an_empty_board_goes_on() {
        let text = transcript(3, "2\n1\ny\ny\ny\n");
        assert!(text.contains("13 x 13 pattern does not fit"), "{text}");
        assert!(text.contains("Generation 3: 0 live cells"), "{text}");
    }
}
