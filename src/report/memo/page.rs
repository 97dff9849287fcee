//! The memo as one self-contained web page.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use pulldown_cmark::HeadingLevel::{H2, H3};
use pulldown_cmark::{Event, Options, Parser, Tag, html};

use crate::report::figure::Figure;

const SLIDER_MARK: &str = "<!-- slider -->";

fn data_uri(png: &[u8]) -> String {
    format!("data:image/png;base64,{}", STANDARD.encode(png))
}

fn slider(slides: &[(u64, Vec<u8>)]) -> String {
    let [.., _, (last_iteration, _)] = slides else { return String::new() };
    let frames: Vec<String> =
        slides.iter().map(|(iteration, png)| format!("[{iteration},\"{}\"]", data_uri(png))).collect();
    format!(
        include_str!("templates/slider.html"),
        last = slides.len() - 1,
        last_iteration = last_iteration,
        frames = frames.join(",\n")
    )
}

/// Each heading starts a section, which the style sheet lays out.
pub fn render(markdown: &str, figures: &[&Figure], slides: &[(u64, Vec<u8>)]) -> String {
    // The pictures are spliced in afterwards, so that the HTML writer need not scan them.
    const PLACEHOLDER: &str = "<!-- picture -->";
    let mut pictures = Vec::new();
    let (mut alt, mut events) = (None::<String>, Vec::new());
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        match (event, &mut alt) {
            (Event::Start(Tag::Image { dest_url, .. }), _) => {
                let name = dest_url.rsplit('/').next().unwrap_or_default();
                let figure = figures.iter().find(|(own, _)| own == name);
                pictures.push(figure.map(|(_, png)| data_uri(png)).unwrap_or_default());
                alt = Some(String::new());
            }
            (Event::Text(text), Some(alt)) => *alt += &text,
            (Event::End(_), Some(text)) => {
                events.push(Event::InlineHtml(format!("<img alt=\"{text}\" src=\"{PLACEHOLDER}\">").into()));
                alt = None;
            }
            (Event::Html(comment), _) if comment.trim() == SLIDER_MARK => {
                pictures.push(slider(slides));
                events.push(Event::Html(PLACEHOLDER.into()));
            }
            (heading @ Event::Start(Tag::Heading { level: level @ (H2 | H3), .. }), _) => {
                let section = format!("</section>\n<section class=\"{level}\">");
                events.extend([Event::Html(section.into()), heading]);
            }
            (event, _) => events.push(event),
        }
    }
    let mut body = String::new();
    html::push_html(&mut body, events.into_iter());

    let (head, foot) = include_str!("templates/page.html").split_once("<!-- memo -->").unwrap_or_default();
    let pieces = body.split(PLACEHOLDER).zip(pictures.iter().map(String::as_str).chain([""]));
    [head].into_iter().chain(pieces.flat_map(|(text, picture)| [text, picture])).chain([foot]).collect()
}
