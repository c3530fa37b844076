//! Forgetting a reservation's people, and keeping its seats and its money.

use super::{Refund, Reservation, Segment, State, Step};
use crate::{BuyerId, Refusal, Timestamp, contact::Contact};

impl Reservation {
    fn check_erasable(&self, now: Timestamp) -> Result<(), Refusal> {
        let why = if self.state == State::Held {
            "is a hold"
        } else if self.refunds.iter().any(Refund::is_owed) {
            "is owed a refund"
        } else if self.live_items().any(|(segment, _)| segment.is_ahead(now)) {
            "has a journey ahead"
        } else {
            return Ok(());
        };
        Err(Refusal::InUse(format!("reservation {} {why}", self.id)))
    }

    pub(super) fn check_not_erased(&self) -> Result<(), Refusal> {
        match self.erased_at.or(self.deleted_at) {
            Some(_) => Err(Refusal::WrongState(
                "this reservation's buyer has been erased".to_owned(),
            )),
            None => Ok(()),
        }
    }

    /// The first step of erasing: its passengers' itineraries let go of it, while it still says which they are.
    /// An expired hold is in none, and keeps its times, since a late payment may come before the second step.
    pub fn leave_itineraries(&mut self, now: Timestamp) -> Result<(), Refusal> {
        self.check_erasable(now)?;
        if self.state != State::Expired {
            for segment in self.segments.iter_mut() {
                segment.terms.travel = None;
            }
        }
        Ok(())
    }

    /// The hashes of its passengers' documents.
    pub fn documents(&self) -> Vec<String> {
        let documents = self
            .items()
            .filter_map(|item| item.passenger.as_ref()?.document.as_ref());
        documents.map(|document| document.hash.clone()).collect()
    }

    /// A deletion that got there first has forgotten its people, and erasing would write its order again.
    pub fn erase(&mut self, now: Timestamp) -> Result<(), Refusal> {
        if self.erased_at.is_none() && !self.is_remains() {
            self.check_erasable(now)?;
            self.disown("erased", now);
            self.record(now, Step::Erased, None);
        }
        Ok(())
    }

    /// It is nobody's from now on, so it counts against nobody's limit and holds nobody's time.
    pub(super) fn disown(&mut self, buyer: &str, now: Timestamp) {
        // Its orders in other sales go on naming the buyer as it was first forgotten.
        if self.erased_at.is_none() {
            self.forget_people(buyer);
            self.erased_at = Some(now);
        }
        for segment in self.segments.iter_mut() {
            segment.terms.limit = None;
            segment.terms.travel = None;
        }
    }

    /// The fingerprint goes too, since a guessed name could be checked against it.
    pub(super) fn forget_people(&mut self, buyer: &str) {
        self.buyer = BuyerId::from_stored(buyer.to_owned());
        self.contact = Contact::default();
        self.metadata.clear();
        self.fingerprint.clear();
        for item in self.items_mut() {
            item.passenger = None;
        }
    }
}

impl Segment {
    fn is_ahead(&self, now: Timestamp) -> bool {
        let arrival = self.stops.as_ref().and_then(|[_, to]| to.at).map(|at| at.instant());
        let times = [
            arrival,
            self.terms.departs_at,
            self.terms.travel.map(|travel| travel.arrives_at),
        ];
        times.into_iter().flatten().any(|time| now < time)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::{
        fixtures::{NOW, goods, hold, payment, rng},
        reservation::Payment,
    };

    #[test]
    fn what_a_deletion_has_left_is_not_erased_again() {
        let mut paid = hold(&goods(json!({})), json!({}));
        let by_card = Payment {
            automatic: true,
            ..payment("card", paid.amount())
        };
        paid.accept(&by_card, NOW, &mut rng());
        let remains = paid.remains(NOW).unwrap();

        let mut erased = remains.clone();
        assert_eq!(erased.erase(NOW), Ok(()));
        assert_eq!(erased, remains);
    }
}
