//! Which of a day's trips is the train of which sale.
//!
//! Stations and times count for more than the id, because some feeds number their trips afresh in every edition, and
//! so give one train's id to another.

use std::collections::{HashMap, VecDeque};

use crate::marks::Marks;

/// A trip, or a sale.
pub(crate) struct Candidate {
    /// The id that a sale of the trip would get. For a sale, that is by the trip that it was last seen as.
    pub(crate) id: String,
    pub(crate) marks: Marks,
}

/// For each trip, the place of its sale. Where several sales fit, the earlier is taken.
pub(crate) fn pair(trips: &[Candidate], sales: &[Candidate]) -> Vec<Option<usize>> {
    let mut pairing = Pairing {
        trips,
        sales,
        sale_of: vec![None; trips.len()],
        is_taken: vec![false; sales.len()],
    };
    pairing.join_by(|one| Some(&one.id), |trip, sale| trip.marks.agree_with(&sale.marks));
    for kind in Marks::KINDS {
        pairing.join_by(|one| kind(&one.marks), |_, _| true);
    }
    pairing.join_by(|one| Some(&one.id), |_, _| true);
    pairing.sale_of
}

struct Pairing<'a> {
    trips: &'a [Candidate],
    sales: &'a [Candidate],
    sale_of: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl<'a> Pairing<'a> {
    /// Pairs those that are still single, have the same key, and fit.
    fn join_by(
        &mut self,
        key: impl Fn(&'a Candidate) -> Option<&'a str>,
        fits: impl Fn(&Candidate, &Candidate) -> bool,
    ) {
        let mut single: HashMap<&str, VecDeque<usize>> = HashMap::new();
        for (place, sale) in self.sales.iter().enumerate() {
            if let Some(key) = key(sale).filter(|_| !self.is_taken[place]) {
                single.entry(key).or_default().push_back(place);
            }
        }

        for (trip, sale) in self.trips.iter().zip(&mut self.sale_of) {
            if sale.is_none()
                && let Some(places) = key(trip).and_then(|key| single.get_mut(key))
                && let Some(found) = places.iter().position(|place| fits(trip, &self.sales[*place]))
                && let Some(place) = places.remove(found)
            {
                *sale = Some(place);
                self.is_taken[place] = true;
            }
        }
    }
}
