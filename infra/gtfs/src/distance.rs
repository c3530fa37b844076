//! How far along its trip each stop lies.

use serde::Deserialize;

use crate::Checked;
use crate::feed::{Call, Station};

const EARTH_RADIUS_METRES: f64 = 6_371_008.8;

/// The unit of `shape_dist_traveled`, which GTFS leaves to each feed. Miles cannot be told from kilometres of
/// winding track, so the template has to say.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Unit {
    M,
    Km,
    Ft,
    Mi,
}

impl Unit {
    fn metres(self) -> f64 {
        match self {
            Self::M => 1.0,
            Self::Km => 1000.0,
            Self::Ft => 0.3048,
            Self::Mi => 1609.344,
        }
    }
}

/// Whole metres from the first stop: along the track between stops that have a `shape_dist_traveled` in a known
/// unit, and in straight lines elsewhere.
pub(crate) fn metres_along(calls: &[Call], stations: &[&Station], unit: Option<Unit>) -> Checked<Vec<f64>> {
    let mut legs: Vec<f64> = stations.windows(2).map(|pair| great_circle(pair[0], pair[1])).collect();
    let measured: Vec<(usize, f64)> = calls
        .iter()
        .enumerate()
        .filter_map(|(index, call)| Some((index, f64::from(call.shape_distance?) * unit?.metres())))
        .collect();
    if let Some(&(index, _)) = measured.iter().find(|(_, metres)| metres.is_infinite()) {
        return Err(format!(
            "shape_dist_traveled at {} is not a number from 0 to 10^9",
            stations[index].name
        ));
    }
    for (&(from, start), &(to, end)) in measured.iter().zip(measured.iter().skip(1)) {
        if end < start {
            return Err(format!("shape_dist_traveled goes backwards at {}", stations[to].name));
        }
        let stretch = &mut legs[from..to];
        let straight = stretch.iter().sum::<f64>();
        let count = stretch.len() as f64;
        for leg in stretch {
            *leg = (end - start) * if straight > 0.0 { *leg / straight } else { 1.0 / count };
        }
    }
    // Rounding hides the last bits of the sines, which differ between platforms.
    let sums = legs.iter().scan(0.0, |sum, leg| {
        *sum += leg.round();
        Some(*sum)
    });
    Ok(std::iter::once(0.0).chain(sums).collect())
}

/// The haversine formula.
fn great_circle(a: &Station, b: &Station) -> f64 {
    let haversine = |degrees: f64| (degrees.to_radians() / 2.0).sin().powi(2);
    let narrowing = a.latitude.to_radians().cos() * b.latitude.to_radians().cos();
    let angle = haversine(b.latitude - a.latitude) + narrowing * haversine(b.longitude - a.longitude);
    2.0 * EARTH_RADIUS_METRES * angle.sqrt().min(1.0).asin()
}
