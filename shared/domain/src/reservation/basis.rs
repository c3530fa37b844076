//! The seats and itineraries that some changes depend on, and what the changes make of them.

use std::collections::BTreeMap;

use super::{Change, Holding, Trip};
use crate::{Owner, Refusal, Seat, SeatId, Timestamp, passenger::Itinerary};

/// Items as they were read. One that was never stored is here as its default.
#[derive(Debug, Default, Clone)]
pub struct Basis {
    pub seats: BTreeMap<SeatId, Seat>,
    /// By the hash of their document.
    pub itineraries: BTreeMap<String, Itinerary>,
}

/// Why what was read does not allow a change.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Obstacle {
    /// Someone else has some of the legs.
    SeatTaken(SeatId),
    /// The seat does not name the reservation that gives it back: one of the two was read too early, or is damaged.
    NotOwner(SeatId),
    Passenger(Refusal),
}

impl Basis {
    /// The seats that the changes touch and that have not been read yet.
    pub fn missing_seats(&self, changes: &[Change]) -> Vec<SeatId> {
        let holdings = changes
            .iter()
            .flat_map(|change| change.taken().into_iter().chain(change.released()));
        holdings
            .map(|holding| holding.seat)
            .filter(|seat| !self.seats.contains_key(seat))
            .collect()
    }

    /// The same for documents.
    pub fn missing_documents(&self, changes: &[Change]) -> Vec<String> {
        let trips = changes
            .iter()
            .flat_map(|change| change.trips_taken().into_iter().chain(change.trips_released()));
        trips
            .flat_map(|trip| trip.documents())
            .filter(|document| !self.itineraries.contains_key(document))
            .collect()
    }

    pub fn extend(&mut self, more: Self) {
        self.seats.extend(more.seats);
        self.itineraries.extend(more.itineraries);
    }

    /// Passes if every passenger is free for their trip.
    pub fn check_trips(&self, trips: &[Trip], now: Timestamp) -> Result<(), Refusal> {
        for trip in trips {
            for itinerary in trip.documents().iter().filter_map(|hash| self.itineraries.get(hash)) {
                itinerary
                    .check(trip, now)
                    .map_err(|refusal| refusal.in_segment(trip.segment))?;
            }
        }
        Ok(())
    }

    /// The same items once the changes are made.
    pub fn after(&self, changes: &[Change], now: Timestamp) -> Result<Self, Obstacle> {
        let mut next = self.clone();
        for change in changes {
            next.move_seats(change)?;
            next.move_trips(change, now).map_err(Obstacle::Passenger)?;
        }
        Ok(next)
    }

    /// Releases come first, so that a reservation can take legs that overlap its old ones.
    fn move_seats(&mut self, change: &Change) -> Result<(), Obstacle> {
        let reservation = change.after.id;
        for Holding { seat, span } in change.released() {
            if !self
                .seats
                .entry(seat.clone())
                .or_default()
                .release(Owner { reservation, span })
            {
                return Err(Obstacle::NotOwner(seat));
            }
        }
        for Holding { seat, span } in change.taken() {
            if !self
                .seats
                .entry(seat.clone())
                .or_default()
                .take(Owner { reservation, span })
            {
                return Err(Obstacle::SeatTaken(seat));
            }
        }
        Ok(())
    }

    fn move_trips(&mut self, change: &Change, now: Timestamp) -> Result<(), Refusal> {
        let reservation = change.after.id;
        let released = change.trips_released();
        for trip in &released {
            self.itineraries
                .entry(trip.document.clone())
                .or_default()
                .release(reservation, trip.travel);
        }
        for trip in change.trips_taken() {
            // A journey that was retimed stays valid, whatever it overlaps now.
            let is_retimed = released
                .iter()
                .any(|old| (old.segment, &old.document) == (trip.segment, &trip.document));
            if !is_retimed {
                self.check_trips(std::slice::from_ref(&trip), now)?;
            }
            let itinerary = self.itineraries.entry(trip.document).or_default();
            itinerary.add(reservation, trip.travel, now);
        }
        Ok(())
    }
}
