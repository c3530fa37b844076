//! How far along its trip each stop lies.

use serde::Deserialize;

use crate::course::Visit;
use crate::{Checked, geography};

/// Track is seldom twice as long as the straight line, and feet that are read as metres make it more than three times.
const MAX_WINDING: f64 = 3.0;
/// Track is never shorter than the straight line, and miles that are read as kilometres make it a fifth shorter or more.
const MIN_WINDING: f64 = 0.9;
/// How far a station's position may be from the point where its distance is measured.
const SLACK_METRES: f64 = 1000.0;

/// The unit of `shape_dist_traveled`, which GTFS leaves to each feed. Miles cannot always be told from
/// kilometres of winding track, so the template has to say.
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

/// Why some of a trip's distances are not the feed's own.
pub(crate) enum Doubt {
    /// The first station that has none.
    Blank(String),
    /// A stretch whose track and straight line cannot both be right.
    Implausible(String),
}

/// Each visit's metres from the first: along the track where the feed's distances can be believed, and in straight
/// lines elsewhere.
pub(crate) fn measure(
    visits: &[Visit],
    unit: Option<Unit>,
    starts_the_trip: bool,
) -> Checked<(Vec<f64>, Option<Doubt>)> {
    let misplaced = geography::misplaced(visits);
    let mut marks = marks(visits, unit)?;
    let mut doubt = None;
    if unit.is_some() {
        if starts_the_trip {
            start_at_zero(visits, &mut marks);
        }
        if let Some(stretch) = implausible_stretch(visits, &marks, &misplaced) {
            marks.fill(None);
            doubt = Some(Doubt::Implausible(stretch));
        } else {
            let mut stops = visits.iter().zip(&marks).filter(|(visit, _)| visit.call.is_served());
            let blank = stops.find(|(_, mark)| mark.is_none());
            doubt = blank.map(|(visit, _)| Doubt::Blank(visit.station.name.clone()));
        }
    }

    for (index, fault) in misplaced.iter().enumerate() {
        let with_neighbours = &marks[index.saturating_sub(1)..marks.len().min(index + 2)];
        if let Some(fault) = fault.filter(|_| with_neighbours.contains(&None)) {
            let station = visits[index].station;
            return Err(format!(
                "its fares would rest on {} (stop {:?}), which stops.txt puts {fault}",
                station.name, station.id
            ));
        }
    }
    Ok((along(visits, &marks), doubt))
}

/// The feed's own distance at each visit, in metres.
pub(crate) fn marks(visits: &[Visit], unit: Option<Unit>) -> Checked<Vec<Option<f64>>> {
    let mut marks = Vec::new();
    let mut furthest = 0.0;
    for Visit { call, station } in visits {
        let name = &station.name;
        let mark = call.shape_distance.zip(unit);
        let mark = mark.map(|(distance, unit)| f64::from(distance) * unit.metres());
        match mark {
            Some(f64::INFINITY) => return Err(format!("shape_dist_traveled at {name} is not a number from 0 to 10^9")),
            Some(metres) if metres < furthest => return Err(format!("shape_dist_traveled goes backwards at {name}")),
            Some(metres) => furthest = metres,
            None => {}
        }
        marks.push(mark);
    }
    Ok(marks)
}

/// Whole metres from the first visit. Between two marks, the track is shared out in proportion to the straight lines.
pub(crate) fn along(visits: &[Visit], marks: &[Option<f64>]) -> Vec<f64> {
    let mut legs: Vec<f64> = visits.windows(2).map(straight_line).collect();
    for (from, to, track) in stretches(marks) {
        let stretch = &mut legs[from..to];
        let straight = stretch.iter().sum::<f64>();
        let count = stretch.len() as f64;
        for leg in stretch {
            *leg = track * if straight > 0.0 { *leg / straight } else { 1.0 / count };
        }
    }
    // Rounding hides the last bits of the sines, which differ between platforms.
    let sums = legs.iter().scan(0.0, |sum, leg| {
        *sum += leg.round();
        Some(*sum)
    });
    std::iter::once(0.0).chain(sums).collect()
}

/// A blank at a trip's first stop means 0, unless the next distance shows that its shape began elsewhere.
fn start_at_zero(visits: &[Visit], marks: &mut [Option<f64>]) {
    let first_mark = marks
        .iter()
        .enumerate()
        .find_map(|(index, mark)| Some((index, (*mark)?)));
    if let Some((index @ 1.., track)) = first_mark
        && !is_too_long(track, straight_line(&visits[..=index]))
    {
        marks[0] = Some(0.0);
    }
}

/// One stretch may wind a great deal, or have a station that is drawn a little off. A whole trip may not.
fn implausible_stretch(visits: &[Visit], marks: &[Option<f64>], misplaced: &[Option<&str>]) -> Option<String> {
    let describe = |from: usize, to: usize, track: f64, straight: f64| {
        format!(
            "has {:.1} km of track from {} to {}, where the straight line is {:.1} km",
            track / 1000.0,
            visits[from].station.name,
            visits[to].station.name,
            straight / 1000.0,
        )
    };
    let mut ends = None;
    let mut all_track = 0.0;
    let mut all_straight = 0.0;
    for (from, to, track) in stretches(marks) {
        if misplaced[from..=to].iter().any(Option::is_some) {
            continue;
        }
        let straight = straight_line(&visits[from..=to]);
        if track + SLACK_METRES < straight / 2.0 {
            return Some(describe(from, to, track, straight));
        }
        ends = Some((ends.map_or(from, |(first, _)| first), to));
        all_track += track;
        all_straight += straight;
    }

    let (from, to) = ends?;
    let is_too_short = all_track + SLACK_METRES < all_straight * MIN_WINDING;
    (is_too_short || is_too_long(all_track, all_straight)).then(|| describe(from, to, all_track, all_straight))
}

/// A loop's ends are at one place, which says nothing of its length.
fn is_too_long(track: f64, straight: f64) -> bool {
    straight > 0.0 && track > straight * MAX_WINDING + SLACK_METRES
}

/// From each mark to the next: their indexes, and the track between them.
fn stretches(marks: &[Option<f64>]) -> impl Iterator<Item = (usize, usize, f64)> {
    let marked = marks
        .iter()
        .enumerate()
        .filter_map(|(index, mark)| Some((index, (*mark)?)));
    let pairs = marked.clone().zip(marked.skip(1));
    pairs.map(|((from, start), (to, end))| (from, to, end - start))
}

/// From station to station.
fn straight_line(visits: &[Visit]) -> f64 {
    let leg = |pair: &[Visit]| geography::metres_between(pair[0].station, pair[1].station);
    visits.windows(2).map(leg).sum()
}
