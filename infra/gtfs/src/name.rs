//! What a train is called: enough to tell it from the others of its day, and the same whichever others there are.

use crate::feed::{Route, Trip};
use crate::template::Stop;

pub(crate) const MAX_CHARS: usize = 200;

/// As in "Intercity 693 Winnipeg – Churchill". A train without a number goes by its departure, as "the 08:15" does.
pub(crate) fn of(brand: Option<&str>, route: &Route, trip: &Trip, stops: &[Stop]) -> String {
    let short_name = route.short_name.as_deref();
    let long_name = route.long_name.as_deref();
    let line = brand.or(short_name).or(long_name);

    // Some feeds put the line or the destination where the number belongs, and every train of the line has those.
    let route_names = short_name.into_iter().chain(long_name);
    let of_the_line: Vec<&str> = route_names.flat_map(words).collect();
    let of_a_stop: Vec<&str> = stops.iter().flat_map(|stop| words(stop.name)).collect();
    let is_its_own = |word: &str| has_digit(word) && !of_the_line.contains(&word);
    let label = trip.short_name.as_deref();
    if label.is_some_and(|label| words(label).any(is_its_own)) {
        return join([line, label], stops);
    }
    let headsign = trip.headsign.as_deref();
    if headsign.is_some_and(|text| words(text).any(|word| is_its_own(word) && !of_a_stop.contains(&word))) {
        return join([line, label, headsign], stops);
    }

    // A number in the route's names may be the train's, or that of a line with many trains.
    let departure = stops.first().and_then(|stop| stop.departs_at);
    let departure = departure.map(|moment| moment.clock().strftime("%H:%M").to_string());
    let numbered = [short_name, long_name].map(|name| name.filter(|name| has_digit(name)));
    join([line, numbered[0], numbered[1], label, departure.as_deref()], stops)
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

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
}

fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}
