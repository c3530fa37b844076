//! The old reservation's side of an exchange: reading it as it stands, and confirming the new one together with its end.

use berth_domain::{
    BuyerId, Refusal, Reservation,
    reservation::{Basis, Change},
    wish::{Basket, SellRequest},
};
use berth_store::{Commit, Guard};

use crate::{Engine, Error, Result, catalog, look_up, support::step};

pub(crate) struct Old {
    pub(crate) stored: Reservation,
    /// In step with its sales. A delay or a cancellation counts at once, though its job may not have got here yet.
    pub(crate) current: Reservation,
}

impl Old {
    async fn of(engine: &Engine, stored: Reservation) -> Result<Self> {
        let mut current = stored.clone();
        current.follow_all(&catalog::sales_of(engine, &stored).await?, engine.now());
        Ok(Self { stored, current })
    }

    /// The one that an unpaid exchange is to replace. `None` if it no longer can.
    pub(crate) async fn behind(engine: &Engine, new: &Reservation) -> Result<Option<Self>> {
        let Some(id) = new.replaces() else { return Ok(None) };
        match async { Self::of(engine, engine.store.reservation(id).await?).await }.await {
            Err(Error::Refused(Refusal::NotFound(_))) => Ok(None),
            old => Ok(Some(old?).filter(|old| new.can_replace(&old.current, engine.now()))),
        }
    }
}

/// If the request replaces a reservation: that one as it is stored, and the basket in its place.
pub(crate) async fn apply(
    engine: &Engine,
    buyer: &BuyerId,
    request: &SellRequest,
    basket: &Basket,
) -> Result<Option<(Reservation, Basket)>> {
    let Some(id) = request.replaces()? else { return Ok(None) };
    let Old { stored, current } = Old::of(engine, look_up::own_reservation(engine, buyer, id).await?).await?;
    Ok(Some((stored, basket.replacing(current, request, engine.now())?)))
}

/// Stores a hold as `confirmed` and the old one as it is then. `None` if anything that they depend on has changed.
pub(crate) async fn complete(
    engine: &Engine,
    hold: &Reservation,
    confirmed: Reservation,
    old: Old,
) -> Result<Option<Reservation>> {
    let stamp = engine.stamp();
    let changes = [
        Change::new(Some(old.stored), old.current, &stamp),
        Change::new(Some(hold.clone()), confirmed, &stamp),
    ];
    let commit = step::commit(engine, &changes, Basis::default(), &Guard::default()).await?;
    let [_, new] = changes;
    Ok(matches!(commit, Commit::Done).then_some(new.after))
}
