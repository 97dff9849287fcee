//! A file that holds the dates of one plot becomes an input for each.

use super::options::SeriesOptions;
use formats::survey::{self, Header};
use formats::{Input, Layer, Layers, MOST_LAYERS};
use sim::error::{Error, Result};
use sim::message;
use sim::message::{flag, switch};
use sim::wording::thousands;

/// Its layers, if it is a stack. Bands are dates only if the file is alone, and the options say that it is a series.
pub fn layers(
    input: &Input,
    header: &Header,
    is_alone: bool,
    options: &SeriesOptions,
) -> Result<Option<Vec<Input>>> {
    let fault = |cause| Err(Error::settings(message!("{}: {}", input.name(), cause)));
    let times = options.times.as_ref().map(|times| times.values().len());
    let (layer, count): (fn(usize) -> Layer, _) = match header.layers {
        Layers::Pages(count) if count > MOST_LAYERS => {
            return fault(message!(
                "it is past the limit of {} layers; split it",
                thousands(MOST_LAYERS as u64)
            ));
        }
        stack @ Layers::Pages(_) if !is_alone && !options.is_series() => return fault(stack.refusal()),
        Layers::Pages(3 | 4)
            if header.is_array && !options.is_series() && !survey::holds_classes(input, Layer::Page(0))? =>
        {
            return fault(message!(
                "if its first axis holds dates, add {}; if it holds a photograph's channels, save np.moveaxis(x, 0, -1)",
                switch("series")
            ));
        }
        Layers::Pages(count) => (Layer::Page, count),
        Layers::Bands { count, .. } if is_alone && times == Some(count) => (Layer::Band, count),
        Layers::Bands { count, may_be_colours } if is_alone && options.series && times.is_none() => {
            if may_be_colours && !survey::holds_classes(input, Layer::Band(0))? {
                let times =
                    flag("times").is(Vec::from_iter((0..count).map(|time| time.to_string())).join(","));
                return fault(message!(
                    "if its {count} bands are dates, add {}; if they are colours, leave out {}",
                    times,
                    switch("series")
                ));
            }
            (Layer::Band, count)
        }
        stack @ Layers::Channels => return fault(stack.refusal()),
        Layers::One | Layers::Bands { .. } => return Ok(None),
    };
    input.split((0..count).map(layer)).map(Some)
}
