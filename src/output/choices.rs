//! `choices.png`, which shows a file beside the ways to read it. No manifest lists it, so earlier work stays whole.

use std::path::{Path, PathBuf};

use image::RgbImage;
use image::imageops::FilterType;

use super::{Transaction, is_in_the_way};
use crate::chart::overlay::{MAGENTA, NOT_MEASURED, fitted, overlay};
use crate::chart::{Body, Draw, Entry, Panel, Sheet, is_unedited, resized};
use sim::error::Result;
use sim::grid::Size;
use sim::message::Message;
use sim::progress::Progress;
use sim::question::{Cell, Choice, Question, Thumbnail};
use sim::wording::percent;

pub const NAME: &str = "choices.png";
const SIDE: usize = 600;

/// Whether biomat drew this picture, and nobody has drawn on it since.
pub fn is_own(path: &Path) -> bool {
    !path.is_symlink() && std::fs::read(path).is_ok_and(|png| is_unedited(&png))
}

/// Returns where it is, unless there is nothing to draw, or a file of the user's has its name.
pub fn write(question: &Question, out: &Path, progress: &dyn Progress) -> Result<Option<PathBuf>> {
    let path = out.join(NAME);
    let Some(sheet) = sheet(question).filter(|_| !is_in_the_way(&path, is_own)) else { return Ok(None) };
    let (png, mut transaction) = (sheet.bitmap()?.sealed_png()?, Transaction::reading(&[], progress)?);
    transaction.write(&path, is_own, |out| out.write_all(&png))?;
    transaction.commit().map(|()| Some(path))
}

/// The question has been answered.
pub fn remove(out: &Path) {
    if is_own(&out.join(NAME)) {
        let _ = std::fs::remove_file(out.join(NAME));
    }
}

fn sheet(Question { name, picture, choices, .. }: &Question) -> Option<Sheet> {
    let &Thumbnail { width, height, ref levels } = picture.as_ref()?;
    let (photo, size) =
        (RgbImage::from_raw(width, height, levels.clone())?, Size::new(height as usize, width as usize));
    let shown = fitted(size, SIDE);
    let body = |image: &RgbImage| {
        Body::Photo(resized(image, (shown.cols as u32, shown.rows as u32), FilterType::Nearest))
    };
    let name = Path::new(name).file_name()?.to_string_lossy().into();
    let mut panels =
        vec![Panel::titled(Panel::title_within([name].into_iter(), SIDE as u32), "", body(&photo))];
    for (Choice { settings, cover, cells }, number) in choices.iter().zip(1..) {
        let lines =
            Vec::from_iter(settings.chunks(2).map(|settings| Message::settings(settings).to_string()));
        let title = format!("{number}: cover {}", percent(*cover));
        panels.push(Panel::titled(title, lines.join("\n"), body(&overlay(&photo, size, cells, MAGENTA))));
    }
    let mut key = vec![Entry::square(MAGENTA, "would be counted as alive")];
    if choices.iter().any(|choice| choice.cells.contains(&Cell::Outside)) {
        key.push(Entry::square(NOT_MEASURED, "not measured"));
    }
    Some(Sheet { panels, across: 3, key, caveat: None })
}
