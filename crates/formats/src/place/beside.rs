//! The small files that GIS programs keep beside a raster: a world file, a .prj, an .aux.xml and a .msk.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Affine;
use super::projection::Projection;
use crate::{Input, Parsed, text};
use sim::message;

#[derive(Default)]
pub struct Beside {
    /// From an .aux.xml, which overrules the raster.
    pub transform: Option<Affine>,
    pub projection: Option<Projection>,
    pub no_data: Option<f64>,
    pub scale_and_offset: Option<[f64; 2]>,
    /// These only stand in for what the raster lacks.
    pub world_file: Option<Affine>,
    pub prj: Option<Projection>,
    /// A TIFF that is not 0 where there is data.
    pub mask: Option<Vec<u8>>,
}

/// Where each may lie: the .aux.xml, the .msk, the .prj, and then the world files.
pub fn names(raster: &Path) -> [PathBuf; 6] {
    let extension = raster.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let ends = String::from_iter(extension.chars().take(1).chain(extension.chars().last()));
    let added = |ending: &str| PathBuf::from(OsString::from_iter([raster.as_os_str(), ending.as_ref()]));
    let [prj, short, long, general] =
        ["prj", &(ends + "w"), &(extension + "w"), "wld"].map(|own| raster.with_extension(own));
    [added(".aux.xml"), added(".msk"), prj, short, long, general]
}

impl Beside {
    /// `band` is the one that will be read, from 0.
    pub fn of(raster: &Path, band: usize) -> Parsed<Self> {
        let found = names(raster).map(|path| {
            let upper = path.with_extension(path.extension().unwrap_or_default().to_ascii_uppercase());
            [path, upper].into_iter().find(|path| path.is_file() && path != raster)
        });
        let bytes = |path: &PathBuf| Parsed::Ok(Input::named(path).bytes()?.into_owned());
        let text = |path: &PathBuf| text::decode(&bytes(path)?);
        let [aux, mask, prj, worlds @ ..] = &found;
        let world_file = worlds.iter().flatten().next().map(|path| {
            let damaged = || {
                message!(
                    "{} is not the six numbers of a world file; correct it, or move it away",
                    path.display()
                )
            };
            let [a, d, b, e, x, y] = numbers(&text(path)?.replace(',', ".")).ok_or_else(damaged)?;
            // It gives the centre of the first cell.
            Some(Affine([a, b, x, d, e, y]).after(Affine::shift(-0.5, -0.5)))
                .filter(Affine::is_sound)
                .ok_or_else(damaged)
        });

        let xml = aux.as_ref().map(text).transpose()?.unwrap_or_default();
        let own_band = xml.split_once(&format!("<PAMRasterBand band=\"{}\"", band + 1));
        let own_band = own_band.and_then(|(_, rest)| rest.split("</PAMRasterBand").next()).unwrap_or("");
        let number = |name| element(own_band, name)?.parse().ok();
        let transform = element(&xml, "GeoTransform").and_then(|text| numbers(&text.replace(',', " ")));
        Ok(Self {
            transform: transform
                .map(|[c, a, b, f, d, e]| Affine([a, b, c, d, e, f]))
                .filter(Affine::is_sound),
            projection: element(&xml, "SRS").map(|text| Projection::of_text(&text.replace("&quot;", "\""))),
            no_data: number("NoDataValue"),
            scale_and_offset: Some([number("Scale").unwrap_or(1.0), number("Offset").unwrap_or(0.0)])
                .filter(|&own| own != [1.0, 0.0]),
            world_file: world_file.transpose()?,
            prj: prj.as_ref().map(text).transpose()?.map(|text| Projection::of_text(&text)),
            mask: mask.as_ref().map(bytes).transpose()?,
        })
    }

    pub fn has_coordinates(&self) -> bool {
        self.transform.or(self.world_file).is_some()
    }
}

fn numbers(text: &str) -> Option<[f64; 6]> {
    let numbers: Option<Vec<f64>> = text.split_whitespace().take(6).map(|word| word.parse().ok()).collect();
    numbers?.try_into().ok()
}

/// The text of the first element of that name.
fn element<'a>(xml: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = xml.split_once(&format!("</{name}>"))?.0.rsplit_once(&format!("<{name}"))?;
    Some(rest.split_once('>')?.1.trim()).filter(|text| !text.is_empty())
}
