//! Opens the provider's page on which a hold is paid.

use berth_domain::{Refusal, Reservation};

use crate::{Engine, Error, Result, provider::ProviderError, support::step};

fn url(reservation: &Reservation) -> Option<String> {
    reservation.open_checkout()?.url.clone()
}

/// The URL at which to pay. It is stored before it is returned, so no checkout that a buyer has seen is forgotten.
pub async fn checkout(engine: &Engine, reservation: Reservation) -> Result<String> {
    let number = reservation.checkout_number(engine.now())?;
    if let Some(url) = url(&reservation) {
        return Ok(url);
    }
    let Some(provider) = &engine.provider else {
        return Err(
            Refusal::WrongState("no payment provider is connected; pay as the operator says".to_owned()).into(),
        );
    };

    let checkout = match provider.open_checkout(&reservation, number).await {
        Ok(checkout) => checkout,
        Err(ProviderError::Unanswered(cause)) => return Err(Error::Unanswered(cause)),
        Err(ProviderError::Refused(cause)) => {
            tracing::error!(cause, "the provider refused a checkout");
            return Err(Refusal::WrongState(format!("the payment provider cannot take this payment: {cause}")).into());
        }
    };
    let stored = step::try_take(engine, reservation, |hold, now| hold.checkout_opened(&checkout, now)).await?;
    url(&stored).ok_or(Error::OutOfTries)
}
