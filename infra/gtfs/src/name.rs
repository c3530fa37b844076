//! What a train is called: enough to tell it from the others of its day, and the same whichever others there are.

use crate::feed::{Route, Trip};
use crate::template::Stop;

pub(crate) const MAX_CHARS: usize = 200;

/// As in "Intercity 693 Winnipeg – Churchill". A train without a number goes by its departure, as "the 08:15" does.
pub(crate) fn of(brand: Option<&str>, route: &Route, trip: &Trip, stops: &[Stop]) -> String {
    let short_name = route.short_name.as_deref();
    let long_name = route.long_name.as_deref();
    let line = brand.or(short_name).or(long_name);

    let names_a_stop = |text: &str| stops.iter().any(|stop| stop.name.contains(text));
    let headsign = trip.headsign.as_deref();
    let number = (trip.short_name.as_deref()).or(headsign.filter(|text| has_digit(text) && !names_a_stop(text)));
    if number.is_some() {
        return join([line, number], stops);
    }

    // A number in the route's names may be the train's, or that of a line with many trains.
    let departure = stops.first().and_then(|stop| stop.departs_at);
    let departure = departure.map(|moment| moment.clock().strftime("%H:%M").to_string());
    let numbered = [short_name, long_name].map(|name| name.filter(|name| has_digit(name)));
    join([line, numbered[0], numbered[1], departure.as_deref()], stops)
}

/// The parts and then the end stations. A part that another says already is left out.
fn join<const N: usize>(parts: [Option<&str>; N], stops: &[Stop]) -> String {
    let ends = ends(stops);
    let mut kept: Vec<&str> = Vec::new();
    for part in parts.into_iter().flatten() {
        if part.replace(" - ", " – ") != ends && !kept.iter().any(|earlier| says(earlier, part)) {
            kept.retain(|earlier| !says(part, earlier));
            kept.push(part);
        }
    }
    kept.push(&ends);
    cut(&kept.join(" "))
}

pub(crate) fn ends(stops: &[Stop]) -> String {
    let [first, last] = [stops.first(), stops.last()].map(|stop| stop.map_or("", |stop| stop.name));
    format!("{first} – {last}")
}

pub(crate) fn cut(name: &str) -> String {
    name.chars().take(MAX_CHARS).collect()
}

/// Whether the text has the other as whole words.
fn says(text: &str, other: &str) -> bool {
    format!(" {text} ").contains(&format!(" {other} "))
}

fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}
