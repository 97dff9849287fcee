//! Over what distance cells resemble each other.

use super::Quadrat;
use crate::error::Result;
use crate::progress::Gauge;

const LIMIT: f64 = 1.0 / std::f64::consts::E;

impl Quadrat {
    /// The distance at which Moran's I along rows and columns first falls to 1/e, if it ever does.
    /// It is interpolated from the nearest shorter distance that has a pair of cells, or from 1 at 0.
    pub fn correlation_length(&self) -> Result<Option<f64>> {
        if self.cover().is_none_or(|cover| cover == 0.0 || cover == 1.0) {
            return Ok(None);
        }
        let longest = self.size().rows.max(self.size().cols) as i64;
        let gauge = Gauge::new("its correlation length", longest as u64, self.size().cells());
        let mut nearer = (0.0, 1.0);
        for distance in 1..longest {
            gauge.at(distance as u64)?;
            let Some(here) = self.morans_i_at(distance) else { continue };
            let ((before, higher), distance) = (nearer, distance as f64);
            if here <= LIMIT {
                return Ok(Some(before + (distance - before) * (higher - LIMIT) / (higher - here)));
            }
            nearer = (distance, here);
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn length(picture: &str) -> Option<f64> {
        Quadrat::drawn(picture).correlation_length().unwrap()
    }

    #[test]
    fn it_is_interpolated_between_the_distances_that_have_pairs() {
        // Of 7 pairs side by side, 1 is mixed. Of 6 pairs two apart, 2 are.
        let expected = 1.0 + (5.0 / 7.0 - LIMIT) / (5.0 / 7.0 - 2.0 / 6.0);
        assert!((length("####....").unwrap() - expected).abs() < 1e-12);
        assert!((length("#xx.").unwrap() - 3.0 * (1.0 - LIMIT) / 2.0).abs() < 1e-12);
    }

    #[test]
    fn a_plot_that_is_all_alike_or_never_loses_its_likeness_has_none() {
        assert_eq!([length("### ###"), length("... ..x"), length("##xx xx..")], [None; 3]);
    }
}
