//! What a new edition of the feed or the template makes of a sale that exists.
//!
//! Three definitions go in: the one that the last import applied, the one that is planned now, and the sale as it is.
//! Only what differs between the first two is carried into the third, so the operator's own changes stay.

mod frame;
mod live;
mod merge;
mod times;

use berth_domain::Definition;

use crate::{Checked, Existing, Record, Sale, Standing, record};

pub struct Update {
    /// What the sale is to become.
    pub definition: Definition,
    /// To be stored with that change.
    pub record: Record,
    /// What a live sale cannot take, in words.
    pub held_back: Vec<String>,
    /// Whether a value that the operator had changed gives way to the feed's or the template's new one.
    pub overrides: bool,
}

impl Sale {
    /// `existing` must have its first definition. `is_live` says that the sale may have tickets, so that its stops,
    /// classes and carriages must all stay.
    pub fn update(&self, existing: &Existing, current: &Definition, is_live: bool) -> Checked<Update> {
        let mut last = existing.last_applied()?;
        let mut planned = self.definition.clone();
        let mut current = current.clone();
        let mut held_back = Vec::new();

        let has_its_own_stops = last.stops.len() != current.stops.len();
        if has_its_own_stops {
            last = frame::fit(&last, &current, &frame::align(&current.stops, &last.stops));
        }
        if is_live || has_its_own_stops {
            planned = live::on_the_same_stops(&planned, &last, &mut held_back)?;
        } else {
            let places = frame::align(&planned.stops, &last.stops);
            last = frame::fit(&last, &planned, &places);
            current = frame::fit(&current, &planned, &places);
        }
        if is_live {
            live::keep_what_is_sold(&mut planned, &last, &current, &mut held_back)?;
        }

        let (mut definition, overrides_a_field) = merge::all_but_times(&last, &planned, &current)?;
        let timetables = [&last, &planned, &current].map(|definition| &definition.stops[..]);
        let is_correction = self.standing == Standing::Outdated;
        let overrides_a_time = times::merge(&mut definition.stops, timetables, is_correction)?;

        let mut record = self.record.clone();
        record.applied = Some(record::pack(&planned)?);
        if !held_back.is_empty() {
            record.source = None;
            record.result = None;
        }
        Ok(Update {
            definition,
            record,
            held_back,
            overrides: overrides_a_field || overrides_a_time,
        })
    }
}
