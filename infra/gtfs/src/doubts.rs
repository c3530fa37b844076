//! What looks wrong in the trips that are about to be sold.

use std::collections::BTreeMap;

use jiff::civil::Date;

use crate::course::{self, Course};
use crate::distance::Doubt;
use crate::feed::Trip;
use crate::template::Terms;
use crate::warnings::{Kind, Warnings};
use crate::{Plan, geography, marks};

/// Of a group of twins, which in a broken feed may be thousands.
const MAX_TWINS_NAMED: usize = 10;

pub(crate) fn add(plan: &Plan, warnings: &mut Warnings) {
    let feed = plan.feed;
    let mut by_timetable: BTreeMap<String, Vec<(&str, &Trip)>> = BTreeMap::new();
    for (id, trip) in feed.trips.iter().filter(|(id, trip)| plan.selects(id, trip)) {
        if let Ok(trip) = trip
            && plan.days.iter().any(|day| runs(plan, trip, day))
            && let Ok(route) = feed.route(trip)
            && let terms = plan.template.terms_for(route)
            && let Ok(course) = Course::of(feed, trip, terms.shape_dist_unit())
            && let Ok(visits) = course::visits(feed, trip)
        {
            of_course(id, &course, terms, warnings);
            let alike = by_timetable.entry(marks::timetable(&visits)).or_default();
            alike.push((id, trip));
        }
    }

    let mut groups: Vec<_> = by_timetable.into_values().filter(|alike| alike.len() > 1).collect();
    groups.sort_by_key(|alike| alike[0].0);
    for alike in groups {
        if let Some(twins) = plan.days.iter().find_map(|day| twins_on(plan, &alike, day)) {
            warnings.add(Kind::Twins, twins);
        }
    }
}

fn runs(plan: &Plan, trip: &Trip, day: Date) -> bool {
    plan.feed.calendar.runs(&trip.service, day) == Ok(true)
}

fn twins_on(plan: &Plan, alike: &[(&str, &Trip)], day: Date) -> Option<String> {
    let running = alike.iter().filter(|(_, trip)| runs(plan, trip, day));
    let ids: Vec<String> = running.take(MAX_TWINS_NAMED).map(|(id, _)| format!("{id:?}")).collect();
    (ids.len() > 1).then(|| format!("{} on {day}", ids.join(" and ")))
}

/// Each kind of fault counts once for a trip.
fn of_course(id: &str, course: &Course, terms: &Terms, warnings: &mut Warnings) {
    match &course.doubt {
        Some(Doubt::Blank(station)) => warnings.add(Kind::BlankDistance, format_args!("{id:?} at {station}")),
        Some(Doubt::Implausible(stretch)) => warnings.add(Kind::ImplausibleDistance, format_args!("{id:?} {stretch}")),
        None => {}
    }

    let legs = course.halts.iter().zip(&course.halts[1..]);
    for (from, to) in legs.clone() {
        let metres = to.metres - from.metres;
        let seconds = to.dwell.arrival - from.dwell.departure;
        if geography::is_too_fast(metres, seconds) {
            let leg = format_args!("{id:?} from {} to {}", from.station.name, to.station.name);
            let pace = format_args!("{:.0} km in {} min", metres / 1000.0, seconds / 60);
            warnings.add(Kind::FastLeg, format_args!("{leg}, {pace}"));
            break;
        }
    }

    for (from, to) in legs.filter(|(from, to)| from.call.board && to.call.alight) {
        let mut classes = terms.classes().iter();
        if classes.any(|class| class.gives_away(from.metres, to.metres)) {
            let leg = format_args!("{id:?} from {} to {}", from.station.name, to.station.name);
            warnings.add(Kind::FreeLeg, leg);
            break;
        }
    }
}
