//! Checkout Sessions: Berth's calls, the buyer's side, and their ending by themselves.

use std::ops::RangeInclusive;

use serde_json::{Value, json};

use super::{
    Account, MockStripe,
    wire::{Answer, Form, check_fields, event, invalid, missing, number},
};

const AMOUNT: &str = "line_items[0][price_data][unit_amount]";
const CURRENCY: &str = "line_items[0][price_data][currency]";
const NAME: &str = "line_items[0][price_data][product_data][name]";
const DESCRIPTION: &str = "line_items[0][price_data][product_data][description]";
const MANAGED_PAYMENTS: &str = "managed_payments[enabled]";
const REQUIRED: &[&str] = &[
    AMOUNT,
    CURRENCY,
    NAME,
    "adaptive_pricing[enabled]",
    "cancel_url",
    "client_reference_id",
    "line_items[0][quantity]",
    "metadata[berth_reservation]",
    "mode",
    "payment_intent_data[metadata][berth_reservation]",
    "success_url",
];
const OPTIONAL: &[&str] = &[DESCRIPTION, MANAGED_PAYMENTS, "expires_at"];

const LIFE_SECONDS: RangeInclusive<i64> = 1800..=86_400;
/// The mock holds every currency to the euro's limits.
const MIN_AMOUNT: u64 = 50;
const MAX_AMOUNT: u64 = 99_999_999;
const THREE_DECIMALS: [&str; 5] = ["bhd", "jod", "kwd", "omr", "tnd"];

/// A real URL has the session's id and a fragment of several hundred characters.
const REAL_URL_LENGTH: usize = 500;
const REAL_SESSION_ID_LENGTH: usize = 66;
const REAL_PAYMENT_ID_LENGTH: usize = 27;

/// Events and plain answers carry only the payment intent's id.
fn collapsed(session: &Value) -> Value {
    let mut session = session.clone();
    session["payment_intent"] = session["payment_intent"]["id"].clone();
    session
}

fn close(session: &mut Value, status: &str) {
    session["status"] = status.into();
    session["url"] = Value::Null;
}

fn amount(form: &Form) -> Result<u64, Answer> {
    match number(form, AMOUNT)? {
        ..MIN_AMOUNT => Err(invalid(
            "amount_too_small",
            "The total amount due must add up to at least 0.50",
        )),
        amount if amount > MAX_AMOUNT => Err(invalid(
            "amount_too_large",
            "The total amount due must be no more than 999,999.99",
        )),
        amount if THREE_DECIMALS.contains(&form[CURRENCY].as_str()) && !amount.is_multiple_of(10) => Err(invalid(
            "parameter_invalid_integer",
            "The amount must be evenly divisible by 10",
        )),
        amount => Ok(amount),
    }
}

fn expires_at(form: &Form, now: i64) -> Result<i64, Answer> {
    if !form.contains_key("expires_at") {
        return Ok(now + LIFE_SECONDS.end());
    }
    let at: i64 = number(form, "expires_at")?;
    if LIFE_SECONDS.contains(&(at - now)) {
        Ok(at)
    } else {
        Err(invalid(
            "parameter_invalid_integer",
            "expires_at must be 30 minutes to 24 hours from now",
        ))
    }
}

impl Account {
    /// The account is a new one, with Managed Payments on unless a session turns it off.
    pub(super) fn create_session(&mut self, form: &Form, now: i64) -> Result<Value, Answer> {
        check_fields(form, REQUIRED, OPTIONAL)?;
        if form.get(MANAGED_PAYMENTS).is_none_or(|enabled| enabled != "false") {
            return Err(invalid(
                "parameter_missing",
                "Managed Payments needs a tax code on each product",
            ));
        }
        let expires_at = expires_at(form, now)?;
        let mut id = format!("cs_{}", self.sessions.len());
        let mut site = "https://checkout.example".to_owned();
        if self.has_real_lengths {
            id = format!("{id:x<REAL_SESSION_ID_LENGTH$}");
            site = format!("{:x<1$}", site + "/", REAL_URL_LENGTH - id.len() - 1);
        }
        let session = json!({
            "id": id,
            "url": format!("{site}/{id}"),
            "status": "open",
            "payment_status": "unpaid",
            "payment_intent": null,
            "metadata": {"berth_reservation": form["metadata[berth_reservation]"]},
            "amount_total": amount(form)?,
            "currency": form[CURRENCY],
            "expires_at": expires_at,
            "success_url": form["success_url"],
            "cancel_url": form["cancel_url"],
            "line_item": {"name": form[NAME], "description": form.get(DESCRIPTION)},
        });
        self.endings.insert((expires_at, id.clone()));
        self.sessions.insert(id, session.clone());
        Ok(session)
    }

    pub(super) fn list_sessions(&self, form: &Form) -> Result<Value, Answer> {
        check_fields(form, &["payment_intent"], &[])?;
        let is_asked_for = |session: &&Value| session["payment_intent"]["id"] == form["payment_intent"];
        let found: Vec<_> = self.sessions.values().filter(is_asked_for).map(collapsed).collect();
        Ok(json!({"object": "list", "has_more": false, "data": found}))
    }

    pub(super) fn retrieve_session(&self, id: &str, form: &Form) -> Result<Value, Answer> {
        check_fields(form, &["expand[]"], &[])?;
        self.sessions.get(id).cloned().ok_or_else(|| missing("no such session"))
    }

    pub(super) fn expire_session(&mut self, id: &str) -> Result<Value, Answer> {
        let open = self.sessions.get_mut(id).filter(|session| session["status"] == "open");
        let session = open.ok_or_else(|| invalid("", "only an open session can be expired"))?;
        close(session, "expired");
        Ok(collapsed(session))
    }

    pub(super) fn end_sessions(&mut self, now: i64) {
        while self.endings.first().is_some_and(|(at, _)| *at <= now)
            && let Some((_, id)) = self.endings.pop_first()
        {
            if let Ok(session) = self.expire_session(&id) {
                self.unannounced.push(event("checkout.session.expired", session));
            }
        }
    }
}

impl MockStripe {
    /// The buyer finishes the checkout at this URL, if it is still open. A `delayed` method pays nothing yet.
    pub fn complete(&self, url: &str, delayed: bool) -> Option<Value> {
        let mut account = self.books();
        let id = url.rsplit('/').next()?;
        let session = account.sessions.get_mut(id).filter(|session| session["url"] == url)?;
        close(session, "complete");
        session["payment_status"] = if delayed { "unpaid" } else { "paid" }.into();
        session["payment_intent"] = json!({
            "id": id[..id.len().min(REAL_PAYMENT_ID_LENGTH)].replace("cs_", "pi_"),
            "status": if delayed { "processing" } else { "succeeded" },
        });
        Some(event("checkout.session.completed", collapsed(session)))
    }

    /// Pays a checkout even if it has ended, which stands for any payment that Berth had stopped expecting.
    pub(crate) fn complete_regardless(&self, url: &str) -> Option<Value> {
        let id = url.rsplit('/').next()?;
        let mut account = self.books();
        let session = account.sessions.get_mut(id)?;
        if !session["payment_intent"].is_null() {
            return None;
        }
        session["url"] = url.into();
        drop(account);
        self.complete(url, false)
    }

    /// The bank answers for the delayed payment that `completed` announced.
    pub fn clear(&self, completed: &Value, paid: bool) -> Option<Value> {
        let mut account = self.books();
        let session = account.sessions.get_mut(completed["data"]["object"]["id"].as_str()?)?;
        session["payment_intent"]["status"] = if paid { "succeeded" } else { "requires_payment_method" }.into();
        session["payment_status"] = if paid { "paid" } else { "unpaid" }.into();
        let kind = if paid {
            "checkout.session.async_payment_succeeded"
        } else {
            "checkout.session.async_payment_failed"
        };
        Some(event(kind, collapsed(session)))
    }

    /// The events of the sessions that have ended by themselves since this was last called.
    pub fn take_endings(&self) -> Vec<Value> {
        std::mem::take(&mut self.books().unannounced)
    }
}
