//! Coordinate systems, as far as it takes to tell two apart, to measure a cell and to write one back.

use sim::wording::excerpt;

const EARTH: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 0.006_694_38;
const WEB_MERCATOR: [u64; 2] = [3857, 3785];
/// How well-known text names the commonest, and their codes in a GeoTIFF.
pub const METHODS: [(&str, &[u16]); 8] = [
    ("TRANSVERSE", &[1]),
    ("CONFORMAL", &[8, 9]),
    ("LAMBERT_AZIMUTHAL", &[10]),
    ("ALBERS", &[11]),
    ("AZIMUTHAL_EQUIDISTANT", &[12]),
    ("STEREOGRAPHIC", &[14, 15, 16]),
    ("ORTHOGRAPHIC", &[21]),
    ("SINUSOIDAL", &[24]),
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Projection {
    /// In the EPSG dataset.
    pub code: Option<u64>,
    pub is_in_degrees: bool,
    /// The length of its unit.
    pub metres: Option<f64>,
    pub name: String,
    /// Those that are not 0, in any order, if it lists them.
    pub parameters: Vec<f64>,
    /// One of [`METHODS`].
    pub method: Option<&'static str>,
    pub mercator: Option<Mercator>,
    pub record: Record,
}

/// As its file gave it.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Record {
    #[default]
    None,
    GeoKeys {
        directory: Vec<u16>,
        numbers: Vec<f64>,
        text: String,
    },
    WellKnownText(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mercator {
    pub scale_at_equator: f64,
    pub false_northing: f64,
    /// Web maps project the Earth as if it were one.
    pub is_sphere: bool,
}

impl Mercator {
    pub fn true_at(latitude: f64, false_northing: f64, is_sphere: bool) -> Self {
        Self { scale_at_equator: parallel(latitude.to_radians()), false_northing, is_sphere }
    }

    fn numbered(code: u64) -> Option<Self> {
        Some(match code {
            _ if WEB_MERCATOR.contains(&code) => Self::true_at(0.0, 0.0, true),
            3395 | 3832 | 3349 => Self::true_at(0.0, 0.0, false),
            3388 => Self::true_at(42.0, 0.0, false),
            3752 | 3994 => Self::true_at(-41.0, 0.0, false),
            5641 => Self::true_at(-2.0, 1e7, false),
            2934 | 3000..=3002 | 5329..=5331 | 21100 | 25700 => {
                Self { scale_at_equator: 0.997, false_northing: 9e5, is_sphere: false }
            }
            _ => return None,
        })
    }

    /// The length on the ground of one of the map's metres, so far north.
    pub fn ground_per_metre(self, northing: f64) -> f64 {
        let latitude = ((northing - self.false_northing) / (EARTH * self.scale_at_equator)).sinh().atan();
        let ground = if self.is_sphere {
            // Its cells are not quite square on the ground, and this side gives their area.
            parallel(latitude).powi(2) / latitude.cos() * (1.0 - ECCENTRICITY_SQUARED).sqrt()
        } else {
            parallel(latitude + ECCENTRICITY_SQUARED / 2.0 * (2.0 * latitude).sin())
        };
        ground / self.scale_at_equator
    }
}

/// The length of a parallel, over that of the equator.
fn parallel(latitude: f64) -> f64 {
    latitude.cos() / (1.0 - ECCENTRICITY_SQUARED * latitude.sin().powi(2)).sqrt()
}

impl Projection {
    /// With what its code says of it.
    pub fn completed(self) -> Self {
        let Some(code) = self.code.filter(|_| !self.is_in_degrees) else { return self };
        // Their metres are true only from south to north.
        let is_plate_carree = [4087, 4088, 32662, 32663].contains(&code);
        let metres = self.metres.or_else(|| metres_in(unit_of(code)?)).filter(|_| !is_plate_carree);
        let parameters = utm_parameters(code).unwrap_or(self.parameters);
        Self { metres, parameters, mercator: Mercator::numbered(code).or(self.mercator), ..self }
    }

    /// From well-known text, or from ArcInfo's older keywords.
    pub fn of_text(text: &str) -> Self {
        let upper = text.to_ascii_uppercase();
        let start = ["PROJCS[", "PROJCRS[", "LOCAL_CS["].iter().find_map(|key| upper.find(key));
        let horizontal = upper[start.unwrap_or(0)..]
            .split("VERT_CS")
            .flat_map(|part| part.split("VERTC"))
            .next()
            .unwrap_or("");
        let name = text[start.unwrap_or(0)..].split('"').nth(1).unwrap_or("");
        let number = |text: &str| text.split([',', ']']).nth(1)?.trim().parse::<f64>().ok();
        let listed = || horizontal.split("PARAMETER[").skip(1);
        let parameter = |words: &[&str]| {
            listed()
                .find(|own| {
                    words.iter().any(|word| {
                        own.split(',').next().is_some_and(|name| name.replace(' ', "_").contains(word))
                    })
                })
                .and_then(number)
        };
        let metres = match start {
            // A projection's own unit comes last.
            Some(_) => horizontal
                .rsplit_once("UNIT[")
                .filter(|(_, unit)| !unit.starts_with("\"DEGREE"))
                .and_then(|(_, unit)| number(unit)),
            None => upper.lines().any(|line| line.split_whitespace().eq(["UNITS", "METERS"])).then_some(1.0),
        };
        let is_mercator = ["PROJECTION[\"MERCATOR", "METHOD[\"MERCATOR", "METHOD[\"POPULAR"]
            .iter()
            .any(|key| horizontal.contains(key));
        let mercator = is_mercator.then(|| {
            let is_sphere = ["AUXILIARY_SPHERE", "PSEUDO"].iter().any(|word| horizontal.contains(word));
            let false_northing = parameter(&["FALSE_NORTHING"]).unwrap_or(0.0);
            let own = Mercator::true_at(
                parameter(&["STANDARD_PARALLEL"]).unwrap_or(0.0),
                false_northing,
                is_sphere,
            );
            Mercator { scale_at_equator: parameter(&["SCALE_FACTOR"]).unwrap_or(own.scale_at_equator), ..own }
        });
        // Its own code closes it, and those of its parts are followed by more.
        let closing = horizontal
            .trim_end_matches([' ', ',', '\r', '\n'])
            .strip_suffix("]]")
            .filter(|rest| !rest.ends_with(']'));
        let code =
            closing.and_then(|rest| rest.rsplit_once("[\"EPSG\",")?.1.trim_matches(['"', ' ']).parse().ok());
        let method =
            ["PROJECTION[", "METHOD["].iter().find_map(|key| horizontal.split_once(key)?.1.split('"').nth(1));
        let method = method.unwrap_or("").replace(' ', "_");
        let projection = Self {
            method: METHODS.iter().map(|own| own.0).find(|name| method.contains(name)),
            code: code.or_else(|| code_named(&name.to_ascii_uppercase())),
            is_in_degrees: start.is_none() && upper.contains("GEOG"),
            metres,
            name: name.into(),
            parameters: listed().filter_map(number).filter(|&number| number != 0.0).collect(),
            mercator,
            record: if text.contains('[') { Record::WellKnownText(text.trim().into()) } else { Record::None },
        };
        projection.completed()
    }

    /// Two that cannot be compared are taken to be one, since their rasters would otherwise hardly overlap.
    pub fn differs_from(&self, other: &Self) -> bool {
        let has_all = |own: &[f64], other: &[f64]| {
            own.iter().all(|a| *a == 1.0 || other.iter().any(|b| (a - b).abs() <= 1e-7 * a.abs()))
        };
        let units_differ =
            self.metres.zip(other.metres).is_some_and(|(own, other)| (own / other - 1.0).abs() > 1e-3);
        match (self.code, other.code, &self.parameters[..], &other.parameters[..]) {
            (Some(own), Some(other), ..) => own != other,
            _ if units_differ || self.method.zip(other.method).is_some_and(|(own, other)| own != other) => {
                true
            }
            (.., own @ [_, ..], other @ [_, ..]) => !has_all(own, other) || !has_all(other, own),
            _ => self.is_in_degrees != other.is_in_degrees,
        }
    }

    pub fn in_words(&self) -> String {
        match self.code {
            Some(code) => format!("EPSG:{code}"),
            None if self.parameters.is_empty() => excerpt(&self.name),
            None => format!("{} with the parameters {:?}", excerpt(&self.name), self.parameters),
        }
    }
}

fn utm_parameters(code: u64) -> Option<Vec<f64>> {
    let is_utm =
        matches!(code, 32601..=32660 | 32701..=32760 | 26701..=26722 | 26901..=26923 | 25828..=25837);
    let false_northing = (code > 32700).then_some(1e7);
    is_utm
        .then(|| [(code % 100) as f64 * 6.0 - 183.0, 0.9996, 5e5].into_iter().chain(false_northing).collect())
}

/// A .prj file names its projection, but gives no code. These are the commonest.
fn code_named(name: &str) -> Option<u64> {
    let Some((datum, zone)) = name.split_once("_UTM_ZONE_") else {
        return match name {
            "WGS_1984_WEB_MERCATOR_AUXILIARY_SPHERE" => Some(WEB_MERCATOR[0]),
            "GCS_WGS_1984" => Some(4326),
            "GCS_NORTH_AMERICAN_1983" => Some(4269),
            _ => None,
        };
    };
    match (datum, zone.trim_end_matches(['N', 'S']).parse().ok()?, zone.ends_with('N')) {
        ("WGS_1984", zone @ 1..=60, true) => Some(32600 + zone),
        ("WGS_1984", zone @ 1..=60, false) => Some(32700 + zone),
        ("NAD_1927", zone @ 1..=22, true) => Some(26700 + zone),
        ("NAD_1983", zone @ 1..=23, true) => Some(26900 + zone),
        ("NAD_1983_2011", zone @ 1..=19, true) => Some(6329 + zone),
        ("ETRS_1989", zone @ 28..=37, true) => Some(25800 + zone),
        _ => None,
    }
}

/// The length of the unit that has this code.
pub fn metres_in(unit: u64) -> Option<f64> {
    let lengths =
        [(9001, 1.0), (9002, 0.3048), (9003, 1200.0 / 3937.0), (9036, 1e3), (1033, 1e-2), (1025, 1e-3)];
    lengths.into_iter().find(|&(code, _)| code == unit).map(|(_, metres)| metres)
}

/// Since GeoTIFF 1.1, a file leaves the unit to its projection.
fn unit_of(projection: u64) -> Option<u64> {
    let holds = |codes: &str| {
        let (first, last) = codes.split_once('-').unwrap_or((codes, codes));
        first.parse().is_ok_and(|first: u64| first <= projection)
            && last.parse().is_ok_and(|last| projection <= last)
    };
    let mut lines = include_str!("epsg_units.txt").lines().filter_map(|line| line.split_once(' '));
    match lines.find(|(unit, codes)| *unit != "#" && codes.split(' ').any(holds)) {
        Some((unit, _)) => unit.parse().ok(),
        None => (2000..32767).contains(&projection).then_some(9001),
    }
}
