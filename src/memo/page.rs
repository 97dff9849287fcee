//! The memo as one self-contained web page.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use pulldown_cmark::HeadingLevel::{H2, H3};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};

use crate::chart::Figure;

/// Stands after the figure that the slider changes.
pub const SLIDER_MARK: &str = "<!-- slider -->";
/// Pictures are spliced in afterwards, so that the HTML writer need not scan them.
const PLACEHOLDER: &str = "<!-- picture -->";

fn data_uri(png: &[u8]) -> String {
    format!("data:image/png;base64,{}", STANDARD.encode(png))
}

/// The page prints a picture at the size that Word gives it, at which its labels can be read.
fn inches_wide(png: &[u8]) -> Option<f64> {
    let reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().ok()?;
    Some(f64::from(reader.info().width) / f64::from(reader.info().pixel_dims?.xppu) / 0.0254)
}

fn slider(slides: &[(u64, Vec<u8>)]) -> String {
    let [earlier @ .., (last_iteration, _)] = slides else { return String::new() };
    let frames: String =
        earlier.iter().map(|(iteration, png)| format!("[{iteration},\"{}\"],\n", data_uri(png))).collect();
    format!(
        include_str!("templates/slider.html"),
        last = earlier.len(),
        last_iteration = last_iteration,
        frames = frames
    )
}

/// Each heading starts a section, which the style sheet lays out.
pub fn render(markdown: &str, figures: &[&Figure], slides: &[(u64, Vec<u8>)]) -> String {
    let parsed: Vec<Event> = Parser::new_ext(markdown, Options::ENABLE_TABLES).collect();
    let raw = |html: &str| Event::InlineHtml(html.to_string().into());
    let (mut events, mut pictures, mut in_figure) = (Vec::new(), Vec::new(), false);
    for (index, event) in parsed.iter().enumerate() {
        match &parsed[index..] {
            [Event::Start(Tag::Paragraph), Event::Start(Tag::Image { .. }), ..] => {
                in_figure = true;
                events.push(raw("<figure>"));
            }
            [Event::HardBreak, ..] if in_figure => events.push(raw("<figcaption>")),
            [Event::End(TagEnd::Paragraph), ..] if std::mem::take(&mut in_figure) => {
                events.push(raw("</figcaption></figure>\n"))
            }
            [Event::Start(Tag::Paragraph), Event::Start(Tag::Strong), Event::Text(words), ..]
                if words.starts_with("Figure ") || words.starts_with("Table ") =>
            {
                events.push(raw("<p class=\"caption\">"))
            }
            [Event::Start(Tag::Image { dest_url, .. }), ..] => {
                let figure = figures.iter().find(|(name, _)| dest_url.rsplit('/').next() == Some(name));
                let png = figure.map_or(&[][..], |(_, png)| png);
                pictures.push(data_uri(png));
                let inches = inches_wide(png).unwrap_or_default();
                events.push(raw(&format!(
                    "<img src=\"{PLACEHOLDER}\" style=\"--width: {inches:.3}in\" alt=\""
                )));
            }
            [Event::End(TagEnd::Image), ..] => events.push(raw("\">")),
            [Event::Html(comment), ..] if comment.trim() == SLIDER_MARK => {
                pictures.push(slider(slides));
                events.push(raw(PLACEHOLDER));
            }
            [Event::Start(Tag::Heading { level: level @ (H2 | H3), .. }), ..] => {
                events.extend([raw(&format!("</section>\n<section class=\"{level}\">")), event.clone()]);
            }
            _ => events.push(event.clone()),
        }
    }
    let mut body = String::new();
    html::push_html(&mut body, events.into_iter());

    let (head, foot) = include_str!("templates/page.html").split_once("<!-- memo -->").unwrap_or_default();
    let pieces = body.split(PLACEHOLDER).zip(pictures.iter().map(String::as_str).chain([""]));
    [head].into_iter().chain(pieces.flat_map(|(text, picture)| [text, picture])).chain([foot]).collect()
}
