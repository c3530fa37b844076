//! Opens the provider's page on which a hold is paid, or keeps the buyer in line for one.

use std::ops::RangeInclusive;

use berth_domain::{
    Refusal, Reservation,
    reservation::{Checkout, State},
};
use rand::RngExt;

use crate::{
    Engine, Error, Metric, Result, catalog,
    exchange::Old,
    provider::{Bill, Provider, ProviderError},
    support::{
        budget::{self, Lane},
        step,
    },
};

/// When a buyer who is in line asks again. Spread out, so that the line does not return as one wave.
const WAIT_SECONDS: RangeInclusive<u32> = 5..=30;

fn url(reservation: &Reservation) -> Option<String> {
    reservation.open_checkout()?.url.clone()
}

/// The URL at which to pay. It is stored before it is returned, so no checkout that a buyer has seen is forgotten.
pub async fn checkout(engine: &Engine, hold: Reservation, return_url: Option<&str>) -> Result<String> {
    let sales = catalog::sales_of(engine, &hold).await?;
    // Nobody is sent to pay for an exchange that would only be refunded.
    let is_unpaid_exchange = hold.state == State::Held && hold.exchange.is_some();
    let is_in_vain = is_unpaid_exchange && Old::behind(engine, &hold).await?.is_none();
    let catch_up = |hold: &mut Reservation, now| {
        hold.follow_all(&sales, now);
        if is_in_vain {
            hold.call_off(now);
        }
    };
    let hold = step::take(engine, hold, catch_up).await?;
    let number = hold.checkout_number(engine.now())?;
    for sale in &sales {
        hold.contact.check_has(&sale.definition().collect)?;
    }
    if let Some(url) = url(&hold) {
        return Ok(url);
    }
    let Some(provider) = &engine.provider else {
        return Err(
            Refusal::WrongState("no payment provider is connected; pay as the operator says".to_owned()).into(),
        );
    };

    let names: Vec<&str> = sales.iter().map(|sale| sale.definition().name.as_str()).collect();
    let sale_name = names.join(" + ");
    let bill = Bill {
        reservation: &hold,
        number,
        sale_name: &sale_name,
        return_url,
        now: engine.now(),
    };
    let Some(checkout) = open(engine, &**provider, bill).await? else {
        engine.metrics.record(Metric::CheckoutThrottled);
        let expires_at = step::try_take(engine, hold, Reservation::wait_in_line)
            .await?
            .expires_at;
        let wait_seconds = engine.dice.roll(|rng| rng.random_range(WAIT_SECONDS));
        return Err(Refusal::InLineToPay {
            expires_at,
            wait_seconds,
        }
        .into());
    };
    let stored = step::try_take(engine, hold, |hold, now| hold.checkout_opened(&checkout, now)).await?;
    url(&stored).ok_or(Error::OutOfTries)
}

/// `None` if the provider has no room for it now.
async fn open(engine: &Engine, provider: &dyn Provider, bill: Bill<'_>) -> Result<Option<Checkout>> {
    if budget::is_resting(engine, Lane::Buyers) {
        return Ok(None);
    }
    match provider.open_checkout(bill).await {
        Ok(checkout) => Ok(Some(checkout)),
        Err(ProviderError::Throttled) => {
            budget::rest(engine, Lane::Buyers).await;
            Ok(None)
        }
        Err(ProviderError::Unanswered(cause)) => Err(Error::Unanswered(cause)),
        Err(ProviderError::Refused(cause)) => {
            tracing::error!(cause, "the provider refused a checkout");
            engine.metrics.record(Metric::CheckoutRefused);
            Err(Refusal::WrongState(format!("the payment provider cannot take this payment: {cause}")).into())
        }
    }
}
