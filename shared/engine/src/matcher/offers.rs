//! Goes through the waiters in order, and offers each what fits or ends their entry. A transaction holds a dozen of them,
//! and the next is not begun before it has committed.

use std::{
    collections::{BTreeMap, VecDeque},
    time::Duration,
};

use berth_domain::{
    Refusal, Reservation, Sale,
    event::Event,
    reservation::{Basis, Change},
    waitlist::{Needs, Waiter, WaiterChange},
};
use berth_store::{Commit, Footprint, Guard, ListId, Message};
use tokio::time::Instant;

use super::{queues::Queues, survey::Survey};
use crate::{Engine, Error, Metric, Result, catalog, publish, support::step};

/// As many offers of one unit as fit a transaction.
const WAITERS_AT_ONCE: usize = 12;
/// Well within the matcher's lease.
const PASS_TIME: Duration = Duration::from_secs(2);
/// A pause is in force within two seconds.
const SEND_WITHIN: Duration = Duration::from_millis(1800);

pub(super) enum Outcome {
    NobodyFits,
    /// Someone does, and the sale makes no offers now.
    HeldBack,
    Unfinished,
}

pub(super) struct Offering<'a, 'stock> {
    engine: &'a Engine,
    sale: &'a Sale,
    list: &'a ListId,
    survey: &'a mut Survey<'stock>,
    /// The next in order, with their buyers' counts by digest and their passengers' itineraries.
    pending: VecDeque<Waiter>,
    counts: BTreeMap<String, i64>,
    itineraries: Basis,
    /// What has been committed, to be announced at the end.
    orders: Vec<Message>,
    events: Vec<Event>,
}

/// One transaction in the making.
#[derive(Default)]
struct Batch {
    offers: Vec<Change>,
    waiters: Vec<WaiterChange>,
    /// The seats and itineraries as they were before it.
    read: Basis,
    footprint: Footprint,
}

impl<'a, 'stock> Offering<'a, 'stock> {
    pub(super) fn new(engine: &'a Engine, sale: &'a Sale, list: &'a ListId, survey: &'a mut Survey<'stock>) -> Self {
        Self {
            engine,
            sale,
            list,
            survey,
            pending: VecDeque::new(),
            counts: BTreeMap::new(),
            itineraries: Basis::default(),
            orders: Vec::new(),
            events: Vec::new(),
        }
    }

    pub(super) async fn run(mut self) -> Result<Outcome> {
        let outcome = self.go_through().await;
        // What is not sent stays due.
        self.engine.orders()?.send_all(&self.orders).await;
        publish::events_soon(self.engine, &self.events).await;
        outcome
    }

    async fn go_through(&mut self) -> Result<Outcome> {
        let vacancy = &self.survey.vacancy;
        let closed = self.sale.closed_needs(vacancy.stock, vacancy.as_of);
        let makes_offers = self.sale.makes_offers(vacancy.as_of);
        let mut needs = vacancy.needs();
        needs.0.extend(closed.0.clone());

        let mut queues = Queues::read(self.engine, self.list, &needs).await?;
        let is_held_back = !makes_offers && queues.heads().any(|head| !closed.contains(head.need));
        let started = Instant::now();
        while started.elapsed() < PASS_TIME && self.survey.can_refuse() {
            let vacancy = &self.survey.vacancy;
            queues.keep(|head| {
                closed.contains(head.need) || (makes_offers && head.need.quantity <= vacancy.room(head.need.span))
            });
            if self.pending.is_empty() && queues.heads().next().is_none() {
                return Ok(if is_held_back {
                    Outcome::HeldBack
                } else {
                    Outcome::NobodyFits
                });
            }

            self.load_next(&mut queues).await?;
            let batch = self.next_batch(&closed);
            if !self.commit(batch).await? {
                break;
            }
        }
        Ok(Outcome::Unfinished)
    }

    async fn load_next(&mut self, queues: &mut Queues<'_>) -> Result<()> {
        let store = &self.engine.store;
        let rows = queues.next(WAITERS_AT_ONCE.saturating_sub(self.pending.len())).await?;
        let new: Vec<_> = rows.iter().map(|row| row.id).collect();
        let all: Vec<_> = self.pending.iter().map(|waiter| waiter.id).chain(new.clone()).collect();
        let counted = if self.sale.definition().limit().is_some() {
            &all[..]
        } else {
            &[]
        };

        let (waiters, counts) = tokio::try_join!(store.each_waiter(&new), store.counts(self.sale.id(), counted))?;
        self.counts = counts;
        for waiter in waiters {
            match waiter {
                Ok(waiter) => self.pending.extend(Some(waiter).filter(Waiter::is_waiting)),
                Err(Error::Damaged(cause)) => {
                    tracing::error!(cause, "a damaged entry is passed over");
                    self.engine.metrics.record(Metric::Fault);
                }
                Err(error) => return Err(error),
            }
        }

        let passengers = self
            .pending
            .iter()
            .flat_map(|waiter| waiter.details.passengers.iter().flatten());
        let documents = passengers
            .flat_map(|passenger| &passenger.document)
            .flat_map(|document| document.hashes().cloned());
        let documents = documents.filter(|_| self.sale.definition().real_name).collect();
        self.itineraries = store.basis(Vec::new(), documents).await?;
        Ok(())
    }

    /// Decides on as many of the pending as fit one transaction, each as if those before had been committed.
    fn next_batch(&mut self, closed: &Needs) -> Batch {
        let now = self.engine.now();
        let mut batch = Batch {
            read: self.itineraries.clone(),
            ..Batch::default()
        };
        while self.survey.can_refuse()
            && let Some(waiter) = self.pending.pop_front()
        {
            let need = waiter.need;
            if !closed.contains(need) && self.survey.vacancy.room(need.span) < need.quantity {
                continue;
            }
            let offer = self.offer_for(&waiter);

            batch.footprint.add_ended_entry();
            offer.iter().for_each(|offer| batch.footprint.add(offer));
            if !batch.footprint.fits() && !batch.waiters.is_empty() {
                self.pending.push_front(waiter);
                break;
            }
            match offer {
                Ok(offer) => {
                    batch.waiters.push(waiter.offered(offer.after.id, now));
                    self.take(offer, &mut batch);
                }
                Err(refusal) => batch.waiters.push(waiter.lapsed(refusal.code(), now)),
            }
        }
        batch
    }

    /// A refusal is the reason for which it lapses.
    fn offer_for(&self, waiter: &Waiter) -> std::result::Result<Change, Refusal> {
        let vacancy = &self.survey.vacancy;
        let now = self.engine.now();
        let draft: Reservation = self.engine.dice.roll(|rng| waiter.draft_offer(self.sale, now, rng))?;
        draft
            .first()
            .check_limit(self.counts.get(&waiter.id.buyer_digest()).copied().unwrap_or(0))?;
        self.itineraries.check_trips(&draft.trips(), now)?;

        let seats = self.engine.dice.roll(|rng| vacancy.pick(&waiter.wish(), rng));
        // Only one whose journey was closed when the pass began has no room.
        let seats = seats.ok_or(Refusal::Closed("this journey has closed"))?;
        Ok(Change::new(
            None,
            draft.seated(vacancy.stock.plan, &seats),
            &self.engine.stamp(),
        ))
    }

    /// Adds an offer to the batch, and takes its seats and its passengers' time from what the next waiter may have.
    fn take(&mut self, offer: Change, batch: &mut Batch) {
        let vacancy = &mut self.survey.vacancy;
        let mut before = self.itineraries.clone();
        for id in offer.taken().into_iter().map(|holding| holding.seat) {
            let seat = vacancy.seat(id.slot.seat).cloned().unwrap_or_default();
            batch.read.seats.entry(id.clone()).or_insert_with(|| seat.clone());
            before.seats.insert(id, seat);
        }
        // If this fails, so does the commit, and the pass ends.
        if let Ok(after) = before.after(std::slice::from_ref(&offer), self.engine.now()) {
            self.itineraries.itineraries = after.itineraries;
            after
                .seats
                .into_iter()
                .for_each(|(id, seat)| vacancy.set(id.slot.seat, seat));
        }
        *self.counts.entry(offer.after.id.buyer_digest()).or_default() += offer.after.items().count() as i64;
        batch.offers.push(offer);
    }

    /// False if anything that it depends on has changed, the sale included.
    async fn commit(&mut self, batch: Batch) -> Result<bool> {
        if batch.waiters.is_empty() {
            return Ok(true);
        }
        let sale = catalog::recent(self.engine, self.sale.id()).await?;
        if sale.value.settings.revision() != self.sale.settings.revision() {
            return Ok(false);
        }
        let guard = Guard {
            send_by: Some(sale.since + SEND_WITHIN),
            waiters: &batch.waiters,
            ..Guard::default()
        };
        match step::commit(self.engine, &batch.offers, batch.read, &guard).await {
            Ok(Commit::Done) => {}
            Ok(_) | Err(Error::Refused(_)) => {
                tracing::debug!("a matcher lost a race");
                self.engine.dice.back_off(1).await;
                return Ok(false);
            }
            Err(error) => return Err(error),
        }

        tracing::info!(offers = batch.offers.len(), ended = batch.waiters.len(), "matched");
        let order = |offer: &Change| Message::Order {
            reservation: offer.after.id,
        };
        self.orders.extend(batch.offers.iter().map(order));
        self.events
            .extend(batch.waiters.into_iter().filter_map(|change| change.event));
        Ok(true)
    }
}
