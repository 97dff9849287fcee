//! A canvas as SVG, with its text left as text so that it can be edited.

use std::collections::BTreeMap;
use std::ops::Range;

use super::canvas::{Canvas, Pixel, Stroke};
use super::ink::Tint;
use super::text::{BASELINE, Pen};

/// A pen's size is the height of a line, which in the built-in font is this many ems.
const EMS_IN_A_LINE: f32 = 1.164;
const FONTS: &str = "DejaVu Sans, Verdana, Arial, sans-serif";

impl Canvas {
    pub fn svg(&self) -> Vec<u8> {
        let Self { width, height, strokes } = self;
        let size = format!(r#"width="{width}" height="{height}""#);
        let head = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}" font-family="{FONTS}">"#
        );
        let lines =
            [head, format!(r##"<rect {size} fill="#fff"/>"##)].into_iter().chain(strokes.iter().map(element));
        lines.chain(["</svg>\n".into()]).collect::<Vec<_>>().join("\n").into_bytes()
    }
}

fn element(stroke: &Stroke) -> String {
    match stroke {
        Stroke::Fill(xs, ys, tint) => filled(&rectangle(xs, ys), *tint),
        Stroke::Tiles(tiles) => {
            let mut outlines = BTreeMap::<Tint, String>::new();
            tiles
                .iter()
                .for_each(|(xs, ys, tint)| *outlines.entry(tint).or_default() += &rectangle(&xs, &ys));
            let paths: String = outlines.iter().map(|(&tint, outline)| filled(outline, tint)).collect();
            // Smoothing would show seams between tiles that touch.
            if tiles.gap == 0 { format!(r#"<g shape-rendering="crispEdges">{paths}</g>"#) } else { paths }
        }
        Stroke::Band(spans, tint) => {
            let around = spans.iter().map(|[top, _]| top).chain(spans.iter().rev().map(|[_, bottom]| bottom));
            format!(r#"<polygon points="{}" fill="{}"/>"#, listed(around), colour(*tint))
        }
        Stroke::Path(points, width, tint) => format!(
            r#"<polyline points="{}" fill="none" stroke="{}" stroke-width="{width}" stroke-linecap="round" stroke-linejoin="round"/>"#,
            listed(points.iter()),
            colour(*tint)
        ),
        Stroke::Text(words, place, pen) => text(words, *place, *pen),
    }
}

fn text(words: &str, (x, y): Pixel, pen: Pen) -> String {
    let anchor = ["start", "middle", "end"][(2.0 * pen.align) as usize];
    let turn = if pen.upright { format!(r#" transform="rotate(-90 {x} {y})""#) } else { String::new() };
    let (baseline, size) = (y + (BASELINE * pen.size as f32).round() as i32, pen.size as f32 / EMS_IN_A_LINE);
    let (words, fill) = (words.replace('&', "&amp;").replace('<', "&lt;"), colour(pen.tint));
    format!(
        r#"<text x="{x}" y="{baseline}" font-size="{size:.1}" text-anchor="{anchor}" fill="{fill}" xml:space="preserve"{turn}>{words}</text>"#
    )
}

fn rectangle(xs: &Range<i32>, ys: &Range<i32>) -> String {
    format!("M{} {}h{}v{}h-{2}z", xs.start, ys.start, xs.len(), ys.len())
}

fn filled(outline: &str, tint: Tint) -> String {
    format!(r#"<path d="{outline}" fill="{}"/>"#, colour(tint))
}

fn listed<'a>(points: impl Iterator<Item = &'a Pixel>) -> String {
    points.map(|(x, y)| format!("{x},{y}")).collect::<Vec<_>>().join(" ")
}

fn colour(tint: Tint) -> String {
    let [red, green, blue] = tint.rgb();
    format!("#{red:02x}{green:02x}{blue:02x}")
}
