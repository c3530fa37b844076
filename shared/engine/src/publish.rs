//! Moves what has been committed into the feed and the ledger, and then marks it as published.
//!
//! A crash between the two makes an event come twice, with the same id. Until it is marked it stays in the `due` index,
//! so a message that is lost only delays it.

use berth_domain::{
    Reservation, ReservationId,
    event::Event,
    reservation::{Change, News},
};
use berth_store::{FAN_OUT, Message};
use futures_util::{StreamExt, stream};

use crate::{Engine, Metric, Result, feed, matcher, support::step};

/// Publishes for a whole batch of messages at once, so that a rush fills the feed's pages. One reservation that cannot
/// be read or marked holds up no other.
pub async fn publish(engine: &Engine, reservations: &[ReservationId], loose_events: &[String]) -> Result<()> {
    let (read, mut loose_events) = tokio::try_join!(
        engine.store.each_reservation(reservations),
        engine.store.untold_events(loose_events)
    )?;
    loose_events.sort_by_key(|event| (event.timestamp, event.data.revision));
    let mut pending = Vec::new();
    for (id, reservation) in read {
        match reservation {
            // The order writer tells of one that has no order yet.
            Ok(reservation) if reservation.is_ordered() && reservation.untold_since().is_some() => {
                pending.push((reservation.news(), reservation));
            }
            Ok(_) => {}
            Err(error) => tracing::error!(reservation = %id, %error, "a reservation's events cannot be published"),
        }
    }

    matcher::call_for(engine, &loose_events).await?;
    tell(engine, &loose_events, pending.iter().map(|(news, _)| news)).await?;

    let marks: Vec<_> = pending
        .into_iter()
        .map(|(news, reservation)| mark(engine, reservation, news))
        .collect();
    stream::iter(marks).buffer_unordered(2 * FAN_OUT).collect::<()>().await;
    engine.store.forget_untold(&loose_events).await
}

/// The ledger comes first, so that whoever hears of money finds it there.
pub(crate) async fn tell<'a>(
    engine: &Engine,
    loose_events: &[Event],
    news: impl IntoIterator<Item = &'a News>,
) -> Result<()> {
    let mut events = loose_events.to_vec();
    let mut entries = Vec::new();
    for news in news {
        events.extend_from_slice(&news.events);
        entries.extend_from_slice(&news.entries);
    }

    engine.store.enter_in_ledger(&entries).await?;
    feed::append(engine, &events).await?;
    if let Some(oldest) = events.iter().map(|event| event.timestamp).min() {
        engine
            .metrics
            .record(Metric::EventDelayMillis(engine.now().millis_since(oldest)));
    }
    Ok(())
}

/// One that stays unmarked is left to the timer, since failing the batch would publish all of it again.
async fn mark(engine: &Engine, reservation: Reservation, news: News) {
    let id = reservation.id;
    if let Err(error) = step::take(engine, reservation, |reservation, _| reservation.published(&news)).await {
        tracing::warn!(reservation = %id, %error, "its events will be published again");
    }
}

/// Asks for the news of steps that have just been committed. One that still lacks its order is the order writer's to ask
/// for, unless that has left its mark since the step read it, and so is done.
pub(crate) async fn after(engine: &Engine, changes: &[Change]) {
    let ids = |ordered: bool| -> Vec<ReservationId> {
        let is_meant = |change: &&Change| change.has_news() && change.after.is_ordered() == ordered;
        changes.iter().filter(is_meant).map(|change| change.after.id).collect()
    };
    let unordered = ids(false);
    let marked = match engine.store.marks(&unordered).await {
        Ok(marks) => marks.into_keys().collect(),
        Err(_) => unordered,
    };
    soon(engine, [ids(true), marked].concat()).await;
}

/// Asks the publisher to, which saves waiting for the timer.
pub(crate) async fn soon(engine: &Engine, reservations: Vec<ReservationId>) {
    if reservations.is_empty() {
        return;
    }
    if let Err(error) = async { engine.events()?.send(&Message::Publish { reservations }).await }.await {
        tracing::warn!(%error, "events wait for the next tick");
    }
}

/// The same for events that are items of their own.
pub(crate) async fn events_soon(engine: &Engine, events: &[Event]) {
    let messages: Vec<Message> = events
        .iter()
        .map(|event| Message::PublishEvent {
            event: event.id.clone(),
        })
        .collect();
    match engine.events() {
        Ok(queue) => drop(queue.send_all(&messages).await),
        Err(error) => tracing::warn!(%error, "events wait for the next tick"),
    }
}

/// For the timer: the events of sales and waiting lists whose message was lost.
pub(crate) async fn wake_due(engine: &Engine) -> Result<()> {
    let due = engine.store.due_events(engine.now()).await?;
    let messages: Vec<Message> = due.into_iter().map(|event| Message::PublishEvent { event }).collect();
    engine.events()?.send_all(&messages).await;
    Ok(())
}
