//! Sales from the releases that kept no record of an import. To tell a changed trip from one that Berth now reads
//! better, this makes the sale as they would have.
//!
//! They sold every row of `stop_times.txt` as a stop, believed every distance, knew no station ids, and had the
//! time-zone rules of 2025.

use berth_domain::Definition;
use jiff::tz::TimeZone;

use crate::course::{self, Halt, Visit};
use crate::feed::{Feed, Trip};
use crate::moment::Moment;
use crate::template::{Stop, Terms};
use crate::{Checked, distance, name};

/// Whether one of those releases could have made `first` of this trip, on the service day that starts so.
pub(crate) fn is_of(first: &Definition, feed: &Feed, trip: &Trip, terms: &Terms, start: Moment) -> Checked<bool> {
    let mut visits = Vec::new();
    for call in trip.calls.as_deref().map_err(String::clone)? {
        let station = feed.stations.get(call.station)?;
        visits.push(Visit { call, station });
    }
    course::check_count(visits.len())?;
    let metres = distance::along(&visits, &distance::marks(&visits, terms.shape_dist_unit())?);
    let halts = course::halts(&visits, &metres)?;

    let line = terms.name().or(feed.route(trip)?.short_name.as_deref());
    let number = trip.short_name.as_deref().filter(|number| Some(*number) != line);
    for start in possible_starts(first, &halts, &feed.zone, start) {
        let mut stops = Stop::all(&halts, start, "");
        for (stop, old) in stops.iter_mut().zip(&first.stops) {
            as_they_wrote_it(stop, old);
        }
        let ends = name::ends(&stops);
        let parts: Vec<&str> = [line, number, Some(&ends)].into_iter().flatten().collect();
        let made = terms.fill(&name::cut(&parts.join(" ")), &stops, &[]);
        if made.is_ok_and(|made| made == *first) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Where the agency's zone has new rules, the service day began at another instant. Any of the sale's stops in that zone
/// shows the offset that it had.
fn possible_starts(first: &Definition, halts: &[Halt], zone: &TimeZone, start: Moment) -> Vec<Moment> {
    let mut starts = Vec::new();
    let at_home = halts
        .iter()
        .zip(&first.stops)
        .filter(|(halt, _)| halt.station.zone == *zone);
    for time in at_home.filter_map(|(_, stop)| stop.departs_at.or(stop.arrives_at)) {
        let old = Moment::of(time);
        let shift = old.shown_in(zone).offset.seconds() - old.offset.seconds();
        let other = start.plus_seconds(shift.into());
        if !starts.contains(&other) {
            starts.push(other);
        }
    }
    if starts.is_empty() { vec![start] } else { starts }
}

fn as_they_wrote_it<'a>(stop: &mut Stop<'a>, old: &'a berth_domain::sale::Stop) {
    stop.station = None;
    stop.aliases = &[];
    // A station without a code took its platform's.
    stop.code = stop.code.or(old.code.as_deref());
    for (time, old) in [
        (&mut stop.arrives_at, old.arrives_at),
        (&mut stop.departs_at, old.departs_at),
    ] {
        if let (Some(time), Some(old)) = (time, old) {
            time.offset = Moment::of(old).offset;
        }
    }
}
