//! Money that goes back: Berth's refunds, those made in the dashboard, and disputes.

use serde_json::{Value, json};

use super::{
    Account, MockStripe,
    wire::{Answer, Form, check_fields, error, event, invalid, missing, number},
};
use crate::{Bug, Fault, Weather};

/// The states of a dispute in which the buyer's bank has the money.
const WITHDRAWN: [&str; 3] = ["needs_response", "under_review", "lost"];

fn amount(object: &Value) -> u64 {
    object["amount"].as_u64().unwrap_or(0)
}

impl Account {
    /// The paid session of a payment intent.
    fn charge(&self, payment: &str) -> Option<&Value> {
        let session = self.sessions.get(&payment.replace("pi_", "cs_"));
        session.filter(|session| session["payment_status"] == "paid")
    }

    /// Oldest first.
    pub fn refunds_of(&self, payment: &str) -> impl DoubleEndedIterator<Item = &Value> {
        self.refunds
            .iter()
            .filter(move |refund| refund["payment_intent"] == payment)
    }

    fn disputed(&self, payment: &str) -> u64 {
        let is_withdrawn = |dispute: &&Value| WITHDRAWN.iter().any(|status| dispute["status"] == *status);
        self.disputes.get(payment).filter(is_withdrawn).map_or(0, amount)
    }

    /// How much of a payment the buyer has back, or is about to, by whatever way.
    pub fn paid_back(&self, payment: &str) -> u64 {
        let standing = self.refunds_of(payment).filter(|refund| refund["status"] != "failed");
        standing.map(amount).sum::<u64>() + self.disputed(payment)
    }

    /// What can still go back.
    pub fn left_of(&self, payment: &str) -> u64 {
        let taken = self
            .charge(payment)
            .and_then(|session| session["amount_total"].as_u64());
        taken.unwrap_or(0).saturating_sub(self.paid_back(payment))
    }

    /// A payment that the mock has not seen, such as one in a frozen dump, is taken on trust.
    fn check_refundable(&self, payment: &str, amount: u64) -> Result<(), Answer> {
        match self.left_of(payment) {
            _ if self.charge(payment).is_none() => Ok(()),
            _ if self.disputed(payment) > 0 => Err(invalid("charge_disputed", "this charge has been charged back")),
            0 => Err(invalid(
                "charge_already_refunded",
                "this charge has already been refunded",
            )),
            left if amount > left => Err(invalid("amount_too_large", "this is more than is left of the charge")),
            _ if amount == 0 => Err(invalid("parameter_invalid_integer", "the amount must be at least 1")),
            _ => Ok(()),
        }
    }

    fn add_refund(&mut self, payment: &str, amount: u64, status: &str, metadata: Value) -> Value {
        let refund = json!({
            "id": format!("re_{}", self.refunds.len()),
            "payment_intent": payment,
            "amount": amount,
            "currency": self.charge(payment).map(|session| &session["currency"]),
            "status": status,
            "metadata": metadata,
        });
        self.refunds.push(refund.clone());
        refund
    }

    pub(super) fn create_refund(&mut self, form: &Form, weather: &Weather) -> Result<Value, Answer> {
        check_fields(form, &["amount", "metadata[berth_refund]", "payment_intent"], &[])?;
        let payment = &form["payment_intent"];
        let amount = number(form, "amount")?;
        if !weather.has(Bug::RefundSentTwice) {
            self.check_refundable(payment, amount)?;
        }
        if weather.strikes(Fault::RefundRefused) {
            return Err(invalid(
                "charge_not_refundable",
                "this payment method takes no more refunds",
            ));
        }
        let status = if weather.strikes(Fault::RefundPending) {
            "pending"
        } else {
            "succeeded"
        };
        Ok(self.add_refund(
            payment,
            amount,
            status,
            json!({"berth_refund": form["metadata[berth_refund]"]}),
        ))
    }

    /// Newest first, a page at a time.
    pub(super) fn list_refunds(&self, form: &Form, weather: &Weather) -> Result<Value, Answer> {
        check_fields(form, &["limit", "payment_intent"], &["starting_after"])?;
        if weather.strikes(Fault::ListingRefused) {
            return Err(error(
                *weather.pick(&[400, 404]),
                "invalid_request_error",
                "",
                "injected",
            ));
        }
        let mut refunds: Vec<_> = self.refunds_of(&form["payment_intent"]).rev().collect();
        if weather.has(Bug::RefundSentTwice) {
            refunds.clear();
        }
        if let Some(last) = form.get("starting_after") {
            let place = refunds.iter().position(|refund| refund["id"] == *last);
            refunds.drain(..=place.ok_or_else(|| missing("no such refund"))?);
        }

        let is_short = refunds.len() > 1 && weather.strikes(Fault::ListingShort);
        let limit = if is_short {
            1
        } else {
            number::<usize>(form, "limit")?.min(100)
        };
        let has_more = refunds.len() > limit;
        refunds.truncate(limit);
        Ok(json!({"object": "list", "has_more": has_more, "data": refunds}))
    }
}

/// Each returns the event that Stripe would send, and leaves delivering it to the caller.
impl MockStripe {
    /// Ends every refund that has the status `from`.
    pub fn move_refunds(&self, from: &str, to: &str) -> Vec<Value> {
        let mut account = self.books();
        let moved = account.refunds.iter_mut().filter(|refund| refund["status"] == from);
        moved.map(|refund| update_refund(refund, to)).collect()
    }

    /// The bank sends back the refund that `created` announced.
    pub fn fail_refund(&self, created: &Value) -> Option<Value> {
        let id = &created["data"]["object"]["id"];
        let mut account = self.books();
        let refund = account.refunds.iter_mut().find(|refund| refund["id"] == *id)?;
        Some(update_refund(refund, "failed"))
    }

    /// `None` if Stripe would refuse it.
    pub fn refund_in_dashboard(&self, payment: &str, amount: u64) -> Option<Value> {
        let mut account = self.books();
        account.check_refundable(payment, amount).ok()?;
        Some(event(
            "refund.created",
            account.add_refund(payment, amount, "succeeded", json!({})),
        ))
    }

    /// Opens a dispute of what is left of a payment, or moves its dispute on. `None` if nothing is left to dispute.
    pub fn dispute(&self, payment: &str, status: &str) -> Option<Value> {
        let mut account = self.books();
        if let Some(dispute) = account.disputes.get_mut(payment) {
            dispute["status"] = status.into();
            let is_closed = matches!(status, "won" | "lost" | "warning_closed");
            let kind = if is_closed {
                "charge.dispute.closed"
            } else {
                "charge.dispute.updated"
            };
            return Some(event(kind, dispute.clone()));
        }
        let dispute = json!({
            "id": payment.replace("pi_", "du_"),
            "payment_intent": payment,
            "amount": Some(account.left_of(payment)).filter(|left| *left > 0)?,
            "currency": account.charge(payment)?["currency"],
            "status": status,
        });
        account.disputes.insert(payment.to_owned(), dispute.clone());
        Some(event("charge.dispute.created", dispute))
    }
}

fn update_refund(refund: &mut Value, status: &str) -> Value {
    refund["status"] = status.into();
    event("refund.updated", refund.clone())
}
