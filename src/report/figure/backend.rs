//! Lets plotters draw on a [`Canvas`].

use std::convert::Infallible;

use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
    FontTransform,
};

use super::canvas::{Canvas, INKS, Ink, Pen, Tint};

type Drawn<T = ()> = Result<T, DrawingErrorKind<Infallible>>;

fn tint(colour: BackendColor) -> Tint {
    let ink =
        INKS.iter().find(|(_, rgb)| *rgb == <[u8; 3]>::from(colour.rgb)).map_or(Ink::Black, |&(ink, _)| ink);
    ink.tint(colour.alpha)
}

impl DrawingBackend for &mut Canvas {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        (self.width as u32, self.height as u32)
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> Drawn {
        self.blend(x, y, tint(colour), 1.0);
        Ok(())
    }

    fn draw_line<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S) -> Drawn {
        if style.stroke_width() == 1 && (from.0 == to.0 || from.1 == to.1) {
            return self.draw_rect(
                (from.0.min(to.0), from.1.min(to.1)),
                (from.0.max(to.0), from.1.max(to.1)),
                style,
                true,
            );
        }
        self.line(from, to, style.stroke_width() as f32, tint(style.color()));
        Ok(())
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        corner: BackendCoord,
        opposite: BackendCoord,
        style: &S,
        _: bool,
    ) -> Drawn {
        if style.color().alpha > 0.0 {
            self.fill(corner.0..opposite.0 + 1, corner.1..opposite.1 + 1, tint(style.color()));
        }
        Ok(())
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Drawn {
        let points: Vec<BackendCoord> = path.into_iter().collect();
        points.windows(2).try_for_each(|pair| self.draw_line(pair[0], pair[1], style))
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        centre: BackendCoord,
        radius: u32,
        style: &S,
        _: bool,
    ) -> Drawn {
        self.line(centre, centre, 2.0 * radius as f32, tint(style.color()));
        Ok(())
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, (x, y): BackendCoord) -> Drawn {
        let (size, anchor) = (style.size() as i32, style.anchor());
        let align = match anchor.h_pos {
            HPos::Left => 0.0,
            HPos::Center => 0.5,
            HPos::Right => 1.0,
        };
        let across = match anchor.v_pos {
            VPos::Top => size / 2,
            VPos::Center => 0,
            VPos::Bottom => -size / 2,
        };
        let upright = matches!(style.transform(), FontTransform::Rotate270);
        let (x, y) = if upright { (x + across, y) } else { (x, y + across) };
        self.text(text, x, y, Pen { size: size as u32, tint: tint(style.color()), align, upright });
        Ok(())
    }

    fn estimate_text_size<S: BackendTextStyle>(&self, text: &str, style: &S) -> Drawn<(u32, u32)> {
        let size = style.size() as u32;
        Ok((Pen::left(size, Tint::TEXT).width(text) as u32, size))
    }
}
