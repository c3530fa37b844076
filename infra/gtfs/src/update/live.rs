//! Bends a planned definition to what a sale with tickets may become, and says what had to be left out.

use berth_domain::Definition;
use berth_domain::sale::{Carriage, Class};

use super::frame;
use crate::Checked;

/// A stop that the trip now skips stops being served, and a new one cannot be added.
pub(super) fn on_the_same_stops(
    planned: &Definition,
    last: &Definition,
    held_back: &mut Vec<String>,
) -> Checked<Definition> {
    let places = frame::align(&last.stops, &planned.stops);
    if places.iter().flatten().count() < 2 {
        return Err("it no longer serves any of the sale's journeys; cancel the sale".to_owned());
    }
    for (index, stop) in planned.stops.iter().enumerate() {
        if !places.contains(&Some(index)) {
            held_back.push(format!("the stop at {} cannot be added", stop.name));
        }
    }
    Ok(frame::fit(planned, last, &places))
}

/// What the template has dropped is withdrawn, and a carriage keeps its seats.
pub(super) fn keep_what_is_sold(
    planned: &mut Definition,
    last: &Definition,
    current: &Definition,
    held_back: &mut Vec<String>,
) -> Checked<()> {
    if planned.currency != last.currency && planned.currency != current.currency {
        return Err("the currency of a live sale cannot change".to_owned());
    }
    if planned.real_name != last.real_name && planned.real_name != current.real_name {
        planned.real_name = last.real_name;
        held_back.push("real_name cannot change".to_owned());
    }

    for (place, old) in last.classes.iter().enumerate() {
        match planned.classes.iter_mut().find(|class| class.id == old.id) {
            Some(class) => withdraw_dropped_carriages(class, old),
            None => {
                let withdrawn = Class {
                    withdrawn: true,
                    ..old.clone()
                };
                planned.classes.insert(place.min(planned.classes.len()), withdrawn);
            }
        }
    }

    for Class { id, carriages, .. } in &mut planned.classes {
        for carriage in carriages {
            let Some(sold) = find(current, id, &carriage.name) else {
                continue;
            };
            let kept = find(last, id, &carriage.name).unwrap_or(sold);
            if !has_same_seats(carriage, kept) && !has_same_seats(carriage, sold) {
                held_back.push(format!("the seats of carriage {} cannot change", carriage.name));
                carriage.seats = kept.seats;
                carriage.seat_names = kept.seat_names.clone();
                carriage.layout = kept.layout.clone();
            }
        }
    }
    Ok(())
}

fn withdraw_dropped_carriages(class: &mut Class, last: &Class) {
    for (place, old) in last.carriages.iter().enumerate() {
        if !class.carriages.iter().any(|carriage| carriage.name == old.name) {
            let withdrawn = Carriage {
                withdrawn: true,
                ..old.clone()
            };
            class.carriages.insert(place.min(class.carriages.len()), withdrawn);
        }
    }
}

fn find<'a>(definition: &'a Definition, class: &str, name: &str) -> Option<&'a Carriage> {
    let class = definition.classes.iter().find(|other| other.id == class)?;
    class.carriages.iter().find(|carriage| carriage.name == name)
}

fn has_same_seats(a: &Carriage, b: &Carriage) -> bool {
    a.seats == b.seats && a.seat_names == b.seat_names && a.layout == b.layout
}
