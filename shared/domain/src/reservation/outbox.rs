//! What a reservation's steps have to tell, kept in the reservation until it is in the feed and the ledger.
//!
//! It is filled from the difference that a step makes, and stored in the step's own write. So every way to a state
//! sends that state's event, no crash loses one, and none tells of a step that did not commit.

use super::{Movement, RefundState, Reservation, Segment, Stamp, State, chores::RESEND_SECONDS};
use crate::{
    RefundId, Timestamp,
    event::{Event, EventData, EventType},
    ledger::LedgerEntry,
};

/// No publisher takes more of one reservation at once.
const MAX_EVENTS_AT_ONCE: usize = 100;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Outbox {
    /// How many of its events are known to be in the feed.
    pub published: u32,
    /// The ones after those.
    pub events: Vec<Untold>,
    pub movements: Vec<Movement>,
    /// Whether the reservation is from an earlier release.
    pub inherited: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Untold {
    pub kind: EventType,
    pub at: Timestamp,
    pub state: State,
    /// The number of the refund that it is about.
    pub refund: Option<usize>,
}

/// What a publisher takes from a reservation.
#[derive(Debug, Clone, Default)]
pub struct News {
    pub events: Vec<Event>,
    pub entries: Vec<LedgerEntry>,
}

impl Outbox {
    /// A reservation can be changed without end. While nothing is published, a run of changes that no publisher can have
    /// seen is told as one.
    fn push(&mut self, event: Untold) {
        let repeats_unseen = self.events.iter().skip(MAX_EVENTS_AT_ONCE).next_back();
        if event.kind != EventType::Changed || repeats_unseen.is_none_or(|last| last.kind != event.kind) {
            self.events.push(event);
        }
    }

    pub(super) fn published_up_to(&mut self, sequence: u32) {
        let told = (sequence.saturating_sub(self.published) as usize).min(self.events.len());
        self.events.drain(..told);
        self.published += told as u32;
    }
}

impl Reservation {
    /// Adds what the step from `before` has to tell.
    pub(super) fn fill_outbox(&mut self, before: Option<&Self>, stamp: &Stamp) {
        if self.block.is_some() {
            return;
        }
        // The steps of an earlier release send no events, but their money belongs in the ledger.
        let mut outbox = self.outbox.take().unwrap_or_else(|| Outbox {
            movements: before.map(Self::earlier_movements).unwrap_or_default(),
            inherited: before.is_some(),
            ..Outbox::default()
        });

        let own = self.events_since(before).into_iter().map(|kind| (kind, None));
        for (kind, refund) in own.chain(self.refund_events_since(before)) {
            outbox.push(Untold {
                kind,
                at: stamp.at,
                state: self.state,
                refund,
            });
        }
        outbox.movements.extend(self.movements_since(before, stamp));
        self.outbox = Some(outbox);
    }

    fn events_since(&self, before: Option<&Self>) -> Vec<EventType> {
        let entered = match self.state {
            _ if before.is_some_and(|before| before.state == self.state) => None,
            State::Held => Some(EventType::Held),
            State::Confirmed => Some(EventType::Confirmed),
            State::Expired => Some(EventType::Expired),
            State::Cancelled => Some(EventType::Cancelled),
            State::Exchanged => Some(EventType::Exchanged),
            State::Refunded | State::Blocked => None,
        };
        let Some(before) = before else {
            return entered.into_iter().collect();
        };

        let refunded = |reservation: &Self| reservation.items().filter(|item| item.is_refunded()).count();
        let used = |reservation: &Self| reservation.items().filter(|item| item.used_at.is_some()).count();
        let happened = [
            (
                EventType::Changed,
                self.has_other_people_than(before) || self.has_moved_since(before),
            ),
            (EventType::CheckedIn, used(self) > used(before)),
            (EventType::Refunded, refunded(self) > refunded(before)),
        ];
        let others = happened
            .into_iter()
            .filter_map(|(kind, happened)| happened.then_some(kind));
        entered.into_iter().chain(others).collect()
    }

    fn has_other_people_than(&self, before: &Self) -> bool {
        let mut items = self.items().zip(before.items());
        self.contact != before.contact
            || self.metadata != before.metadata
            || items.any(|(one, other)| one.passenger != other.passenger)
    }

    /// Whether the seats that it had, or their times, are others now.
    fn has_moved_since(&self, before: &Self) -> bool {
        let same = |(one, other): (&Segment, &Segment)| {
            let mut items = one.items.iter().zip(&other.items);
            let same_seats = items.all(|(one, other)| one.slot == other.slot && one.moves == other.moves);
            same_seats && one.stops == other.stops
        };
        let has_a_journey = self.state == before.state && self.live_items().next().is_some();
        let is_as_it_was = self.segments.iter().zip(before.segments.iter()).all(same)
            && (!has_a_journey || self.is_disrupted() == before.is_disrupted());
        before.state.is_live() && !is_as_it_was
    }

    fn refund_events_since(&self, before: Option<&Self>) -> Vec<(EventType, Option<usize>)> {
        let mut events = Vec::new();
        for (number, refund) in self.refunds.iter().enumerate() {
            let was = before.and_then(|before| before.refunds.get(number));
            let kind = match refund.state {
                _ if was.is_some_and(|was| was.state == refund.state) => continue,
                RefundState::Due => EventType::RefundDue,
                RefundState::Done => EventType::RefundDone,
                RefundState::Failed => EventType::RefundFailed,
                RefundState::Reversed => EventType::RefundReversed,
            };
            events.push((kind, Some(number)));
        }
        events
    }

    /// What may be published now. Tickets show only once the order is written, so until then only the hold is told of.
    pub fn news(&self) -> News {
        let Some(outbox) = &self.outbox else {
            return News {
                events: Vec::new(),
                entries: self.ledger_entries(&self.earlier_movements()),
            };
        };
        let may_tell = |event: &&Untold| self.is_ordered() || event.kind == EventType::Held;
        let untold = outbox.events.iter().take(MAX_EVENTS_AT_ONCE).take_while(may_tell);
        let event = |(sequence, untold)| self.event(sequence, untold);
        News {
            events: (outbox.published.saturating_add(1)..=u32::MAX)
                .zip(untold)
                .map(event)
                .collect(),
            entries: self.ledger_entries(&outbox.movements),
        }
    }

    fn event(&self, sequence: u32, untold: &Untold) -> Event {
        let refund = untold.refund.map(|number| RefundId {
            reservation: self.id,
            number,
        });
        let data = EventData {
            reservation: Some(self.id),
            state: Some(untold.state),
            sequence: Some(sequence),
            refund,
            ..EventData::of(&self.first().sale)
        };
        Event::new(untold.kind, untold.at, data)
    }

    /// Forgets what has been published. The reservation may have moved on since the `news` was taken from it.
    pub fn published(&mut self, news: &News) {
        let id = self.id;
        let Some(outbox) = &mut self.outbox else { return };

        let last = news.events.last().and_then(|event| event.data.sequence).unwrap_or(0);
        outbox.published_up_to(last);
        outbox
            .movements
            .retain(|movement| news.entries.iter().all(|entry| entry.id != movement.entry_id(id)));
    }

    /// Whether an earlier release wrote its order, and so entered it in no look-up.
    pub fn is_inherited(&self) -> bool {
        self.outbox.as_ref().is_none_or(|outbox| outbox.inherited)
    }

    /// When the oldest step that is not published was taken.
    pub fn untold_since(&self) -> Option<Timestamp> {
        let outbox = self.outbox.as_ref()?;
        let moved = outbox.movements.iter().map(|movement| movement.at);
        outbox.events.first().map(|event| event.at).or_else(|| moved.max())
    }

    /// From when on the sweeper asks for it to be published. Until it has an order, that is the order writer's to do.
    pub(super) fn publish_at(&self) -> Option<Timestamp> {
        let since = self.untold_since().filter(|_| self.is_ordered())?;
        Some(since.plus_seconds(RESEND_SECONDS))
    }

    pub fn needs_publishing(&self, now: Timestamp) -> bool {
        self.publish_at().is_some_and(|at| at <= now)
    }
}
