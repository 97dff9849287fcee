//! What GDAL records of each band, in a few lines of XML.

use super::tags::{Directory, Tag};

pub struct Metadata(String);

impl Metadata {
    pub fn of(tags: &Directory) -> Self {
        Self(tags.text(Tag::GdalMetadata).unwrap_or_default())
    }

    fn item(&self, role: &str, band: usize) -> Option<&str> {
        let (role, band) = (format!("role=\"{role}\""), format!("sample=\"{band}\""));
        let mut items = self.0.split("<Item").filter_map(|item| item.split_once('>'));
        let (_, text) =
            items.find(|(attributes, _)| attributes.contains(&role) && attributes.contains(&band))?;
        text.split('<').next().map(str::trim)
    }

    /// What a band's stored values are multiplied by, and what is then added, unless that changes nothing.
    pub fn scale_and_offset(&self, band: usize) -> Option<[f64; 2]> {
        let number = |role| self.item(role, band)?.parse().ok().filter(|number: &f64| number.is_finite());
        Some([number("scale").unwrap_or(1.0), number("offset").unwrap_or(0.0)])
            .filter(|&own| own != [1.0, 0.0])
    }

    /// The bands that are labelled red, green and blue.
    pub fn colours(&self, bands: usize) -> Option<Vec<usize>> {
        const MOST_BANDS: usize = 64;
        let labelled = |role: &str| {
            let band_of = |colour: &&str| {
                (0..bands.min(MOST_BANDS)).find(|&band| {
                    self.item(role, band).is_some_and(|label| label.eq_ignore_ascii_case(colour))
                })
            };
            ["red", "green", "blue"].iter().map(band_of).collect::<Option<Vec<_>>>()
        };
        labelled("description").or_else(|| labelled("colorinterp"))
    }
}
