//! When a trip is at each of its stops.

use crate::Checked;
use crate::course::Visit;

/// Seconds from the start of the service day.
#[derive(Clone, Copy, Default)]
pub(crate) struct Dwell {
    pub(crate) arrival: u32,
    pub(crate) departure: u32,
}

/// The times at every stop. A stop that has none gets an estimate by distance, rounded down to the minute, because
/// a journey is found by its day of boarding and closes when its train has left.
pub(crate) fn dwells(visits: &[Visit], metres: &[f64]) -> Checked<Vec<Dwell>> {
    let mut dwells = vec![Dwell::default(); visits.len()];
    let mut last_timed: Option<usize> = None;
    for (index, Visit { call, station }) in visits.iter().enumerate() {
        let name = &station.name;
        let Some((arrival, departure)) = call.reached().zip(call.left()) else {
            if index == 0 || index == visits.len() - 1 {
                return Err(format!(
                    "it has no time at {name}, and a trip's first and last stops need one"
                ));
            }
            continue;
        };
        let left = last_timed.map_or(0, |from| dwells[from].departure);
        if let Some((earlier, later)) = [(left, arrival), (arrival, departure)].into_iter().find(|(a, b)| b < a) {
            return Err(format!(
                "its times go backwards at {name}, from {} to {}",
                clock(earlier),
                clock(later)
            ));
        }
        dwells[index] = Dwell { arrival, departure };
        if let Some(from) = last_timed.replace(index) {
            let length = (metres[index] - metres[from]).max(1.0);
            for between in from + 1..index {
                let elapsed = f64::from(arrival - left) * (metres[between] - metres[from]) / length;
                let estimate = ((left + elapsed as u32) / 60 * 60).clamp(left, arrival);
                dwells[between] = Dwell {
                    arrival: estimate,
                    departure: estimate,
                };
            }
        }
    }
    Ok(dwells)
}

fn clock(seconds: u32) -> String {
    format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}
