//! Keeps a reservation in step with its sale: its times, its stops, and its cancellation.
//!
//! Price and terms stay as they were won. Whoever holds the sale may take this step, at any time and however often.
//! An older edition never undoes a newer one.

use std::collections::BTreeMap;

use super::{RefundReason, Reservation, Segment, State, Step, TicketStop};
use crate::{Sale, SaleId, Timestamp};

/// A train can be retimed without end, so the history keeps only the last of these steps.
const MAX_RETIMINGS_KEPT: usize = 20;

impl Reservation {
    /// A segment that has been given up stays as it was then, so that later news of its train disrupts nothing.
    pub fn follow(&mut self, sale: &Sale, now: Timestamp) {
        if matches!(self.state, State::Cancelled | State::Refunded) || self.block.is_some() {
            return;
        }
        if sale.is_cancelled() {
            return self.end_with(sale.id(), now);
        }

        let mut retimings = Vec::new();
        let behind = |segment: &&mut Segment| {
            segment.sale == *sale.id() && segment.edition < sale.edition().number && !segment.is_given_up()
        };
        for segment in self.segments.iter_mut().filter(behind) {
            segment.take_station_ids(sale);
            let before = (segment.stops.clone(), segment.disruption.is_some());
            segment.follow(sale);
            if self.erased_at.is_some() {
                segment.terms.limit = None;
            }
            if before != (segment.stops.clone(), segment.disruption.is_some()) {
                retimings.push(segment.describe_times());
            }
        }
        self.check_connections();
        for detail in retimings {
            self.record_retiming(detail, now);
        }
    }

    pub fn follow_all(&mut self, sales: &[Sale], now: Timestamp) {
        for sale in sales {
            self.follow(sale, now);
        }
    }

    /// Whether following these sales would change nothing.
    pub fn is_in_step(&self, sales: &[Sale], now: Timestamp) -> bool {
        let mut followed = self.clone();
        followed.follow_all(sales, now);
        followed == *self
    }

    /// Cancels a hold, or refunds that sale's items with no fee. An expired one is marked too,
    /// so that a late payment that read the sale earlier loses its write.
    pub fn end_with(&mut self, sale: &SaleId, now: Timestamp) {
        let mut no_fees = BTreeMap::new();
        let mut index = 0;
        for segment in self.segments.iter_mut() {
            let is_hit = segment.sale == *sale && !segment.is_given_up();
            segment.sale_cancelled |= is_hit;
            for item in &segment.items {
                if is_hit && item.remains() {
                    no_fees.insert(index, 0);
                }
                index += 1;
            }
        }
        match self.state {
            State::Held => self.give_up(State::Cancelled, Step::Cancelled, now),
            State::Confirmed | State::Exchanged => self.refund_items(&no_fees, RefundReason::SaleCancelled, now),
            _ => {}
        }
    }

    fn record_retiming(&mut self, detail: String, now: Timestamp) {
        let retimings: Vec<usize> = (0..self.history.len())
            .filter(|place| self.history[*place].step == Step::Retimed)
            .collect();
        if retimings.len() >= MAX_RETIMINGS_KEPT {
            self.history.remove(retimings[0]);
        }
        self.record(now, Step::Retimed, Some(detail));
    }
}

impl Segment {
    /// A station's id changes nothing for the passenger, so it is no retiming.
    fn take_station_ids(&mut self, sale: &Sale) {
        let current = TicketStop::ends(sale, self.span).into_iter().flatten();
        for (own, current) in self.stops.iter_mut().flatten().zip(current) {
            own.station = current.station;
        }
    }

    fn follow(&mut self, sale: &Sale) {
        let stops = TicketStop::ends(sale, self.span);
        if stops != self.stops {
            self.bought = self.bought.take().or(self.stops.take());
            self.stops = stops;
        }

        self.terms.follow_times(sale, self.span);
        // A limit that comes later counts what the buyer has already.
        self.terms.limit = sale.definition().limit().or(self.terms.limit);
        self.has_list = sale.definition().waitlist;
        self.edition = sale.edition().number;
        self.disruption = self.disruption_in(sale);
    }

    fn describe_times(&self) -> String {
        let time = |end: usize| {
            self.stops
                .as_ref()
                .and_then(|stops| stops[end].at)
                .map_or("-".to_owned(), String::from)
        };
        let disrupted = if self.disruption.is_some() { ", disrupted" } else { "" };
        format!("leaves {}, arrives {}{disrupted}", time(0), time(1))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::{
        Refusal,
        fixtures::{DEPARTURE, NOW, amend, hold, payment, rng, train, train_json},
        reservation::{RefundRequest, Requester, Verdict},
    };

    fn delayed(sale: &Sale, minutes: i32) -> Sale {
        let stop = |index: i32| json!({"name": format!("Stop {index}"), "departs_at": DEPARTURE.plus_seconds(index * 3600 + minutes * 60)});
        amend(sale, json!({"stops": (0..4).map(stop).collect::<Value>()}))
    }

    /// The first leg, which arrives an hour after the departure.
    fn paid(sale: &Sale) -> Reservation {
        let mut reservation = hold(sale, json!({"to": 1}));
        reservation.accept(&payment("p", 999), NOW, &mut rng());
        reservation
    }

    #[test]
    fn delays_add_up_from_what_was_bought_and_an_old_edition_undoes_nothing() {
        let sale = train(json!({}));
        let mut reservation = paid(&sale);
        let first = delayed(&sale, 59);
        let second = delayed(&first, 60);
        let mut seen = Vec::new();
        for sale in [&first, &second, &first, &delayed(&second, 5)] {
            reservation.follow(sale, NOW);
            seen.push(reservation.is_disrupted());
        }
        assert_eq!(seen, [false, true, true, false]);
    }

    #[test]
    fn a_disrupted_ticket_is_refunded_in_full_until_a_day_after_the_later_arrival() {
        let sale = train(json!({"refundable": false}));
        for (minutes, last_hour) in [(120, 27), (-120, 25)] {
            let mut reservation = paid(&sale);
            reservation.follow(&delayed(&sale, minutes), NOW);
            let deadline = DEPARTURE.plus_seconds(last_hour * 3600);
            let too_late = reservation.refund(&RefundRequest::default(), Requester::Buyer, deadline.plus_millis(1));
            assert!(matches!(too_late, Err(Refusal::NotRefundable(_))));
            reservation
                .refund(&RefundRequest::default(), Requester::Buyer, deadline)
                .unwrap();
            assert_eq!(reservation.refunds[0].amount, 999);
        }
    }

    #[test]
    fn a_skipped_stop_disrupts_and_a_new_offset_does_not() {
        let sale = train(json!({}));
        let mut skipped = train_json()["stops"].take();
        skipped[1]["alight"] = false.into();
        let new_rules: Value = serde_json::from_str(&train_json()["stops"].to_string().replace('Z', "-01:00")).unwrap();
        for (stops, disrupted) in [(skipped, true), (new_rules, false)] {
            let mut reservation = paid(&sale);
            reservation.follow(&amend(&sale, json!({"stops": stops})), NOW);
            assert_eq!(reservation.is_disrupted(), disrupted);
        }
    }

    #[test]
    fn retiming_without_end_does_not_grow_the_history() {
        let mut sale = train(json!({}));
        let mut reservation = paid(&sale);
        for minutes in 1..50 {
            sale = delayed(&sale, minutes);
            reservation.follow(&sale, NOW);
        }
        assert_eq!(reservation.history.len(), 1 + MAX_RETIMINGS_KEPT);
    }

    #[test]
    fn a_cancelled_sale_refunds_once_and_lets_no_late_payment_in() {
        let mut sale = train(json!({"refund_fee_percent": 50}));
        let mut confirmed = paid(&sale);
        let mut expired = hold(&sale, json!({"to": 1}));
        expired.expire(NOW.plus_seconds(1800));
        sale.settings = sale.cancelled(None, NOW).unwrap();
        for _ in 0..2 {
            confirmed.follow(&sale, NOW);
            expired.follow(&sale, NOW);
        }
        let refunds: Vec<_> = confirmed
            .refunds
            .iter()
            .map(|refund| (refund.amount, refund.reason))
            .collect();
        assert_eq!(refunds, [(999, RefundReason::SaleCancelled)]);
        assert_eq!(
            expired.judge(&payment("late", 999), NOW),
            Ok(Verdict::Refund(RefundReason::LatePayment))
        );
    }
}
