//! Copies of the inputs that a measurement or a fit could not otherwise be repeated from: arrays, which have
//! no file, and the marks of a lesson with their photographs, since people go on painting.

use std::path::is_separator;

use super::Folder;
use formats::Input;
use sim::error::Result;

pub fn array_name(input: &Input) -> Option<String> {
    input.copy_extension().map(|extension| format!("arrays/{}.{extension}", input.name()))
}

/// `place` counts the photographs and their marks in turn.
pub fn lesson_name(place: usize, input: &Input) -> String {
    let extension = input.given().extension().and_then(|extension| extension.to_str());
    let extension = extension.filter(|own| own.chars().all(|c| c.is_ascii_alphanumeric()));
    let (kind, number) = (["photo", "marks"][place % 2], place / 2 + 1);
    array_name(input).unwrap_or_else(|| format!("lesson/{kind}_{number}.{}", extension.unwrap_or("dat")))
}

pub fn is_copy(name: &str) -> bool {
    name.split_once('/').is_some_and(|(folder, file)| {
        ["arrays", "lesson"].contains(&folder) && !file.contains(is_separator) && !file.starts_with('.')
    })
}

pub struct Copies(Vec<(String, Input)>);

impl Copies {
    /// Those that `inputs` need, among which is the `lesson`.
    pub fn of(inputs: Vec<Input>, lesson: &[Input]) -> Self {
        let arrays = inputs.into_iter().filter_map(|input| Some((array_name(&input)?, input)));
        let files = lesson.iter().enumerate().filter(|(_, input)| array_name(input).is_none());
        Self(arrays.chain(files.map(|(place, input)| (lesson_name(place, input), input.clone()))).collect())
    }

    pub fn claim(&self, folder: &mut Folder, force: bool) -> Result<()> {
        folder.claim(self.0.iter().map(|(name, _)| name.clone()), force)
    }

    pub fn stage(&self, folder: &Folder) -> Result<()> {
        self.0.iter().try_for_each(|(name, input)| folder.stage_with(name, |out| input.write_copy(out)))
    }
}
