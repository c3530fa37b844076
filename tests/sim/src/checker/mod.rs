//! Judges a run by what clients were told, what was written and the provider's own books. It shares no rule or
//! decoder with the product.

mod blocks;
mod buyers;
mod endings;
mod entries;
mod erasures;
mod events;
mod exchanges;
mod gates;
mod journeys;
mod ledger;
mod lists;
mod money;
mod moves;
mod orders;
mod past;
mod pauses;
mod quotas;
mod reservation;
mod seats;
mod stored;
mod times;
mod waiting;

use berth_domain::Timestamp;
use lists::Lists;
use past::{Life, Past};
use serde_json::Value;
use stored::Stored;

use crate::{
    cloud::Put,
    edition::Edition,
    journal::{Booking, Journal, SaleLog, Story},
    stripe::Account,
};

/// A change to a sale is in force everywhere this long after its answer.
const GRACE_SECONDS: i32 = 2;

/// Adds a line for each thing that it finds broken.
type Rule = fn(&Run, &mut Vec<String>);

const RULES: &[Rule] = &[
    buyers::expected_answers,
    buyers::got_their_wish,
    seats::one_owner,
    seats::labels,
    orders::exactly_one,
    orders::content,
    buyers::repeats,
    seats::sold_out,
    money::check,
    money::distinct_tickets,
    money::amounts_refunded,
    seats::returned,
    endings::cancelled,
    events::of_reservations,
    events::of_sales,
    events::ids,
    events::never_early,
    events::webhooks,
    ledger::adds_up,
    ledger::is_one_book,
    gates::admitted_once,
    gates::told_the_truth,
    gates::used_stays_used,
    gates::offline_scans_are_recorded_once,
    gates::renamed_tickets,
    waiting::nobody_gets_ahead,
    waiting::nothing_is_stranded,
    entries::as_told,
    entries::end_once,
    entries::have_their_events,
    entries::erased,
    journeys::expected_answers,
    journeys::as_asked,
    journeys::seats_change_with_it,
    journeys::tickets,
    exchanges::both_or_neither,
    exchanges::nothing_is_undone,
    exchanges::money,
    erasures::reach_all,
    erasures::leave_nothing,
    erasures::look_ups,
    buyers::prices,
    quotas::never_exceeded,
    buyers::limits,
    buyers::real_names,
    pauses::nothing_taken,
    blocks::as_told,
    blocks::sold_whole,
    times::reservations,
    times::itineraries,
    times::searches,
    moves::only_seats_on_sale,
    moves::reseats,
    moves::carriages_emptied,
    endings::jobs_end,
    endings::deleted,
];

/// All that is known of a run.
struct Run<'a> {
    journal: &'a Journal,
    /// The table at the end.
    items: &'a [Value],
    stored: Stored,
    past: Past,
    lists: Lists,
    account: &'a Account,
}

impl Run<'_> {
    /// Each reservation that was ever stored, with the wish that it came of.
    fn wins(&self) -> impl Iterator<Item = (&Story, &Life)> {
        let stories = self.journal.stories.iter();
        stories.flat_map(|story| self.wins_of(story).map(move |life| (story, life)))
    }

    fn wins_of(&self, story: &Story) -> impl Iterator<Item = &Life> {
        let lives = self.past.lives.values();
        lives.filter(|life| {
            let won = &life.first().reservation;
            won.is_for(&story.name) || won.metadata.get("booking") == Some(&story.name)
        })
    }

    /// The same for travellers, whose reservations may have two trains, and replace each other.
    fn trips(&self) -> impl Iterator<Item = (&Booking, &Life)> {
        let bookings = self.journal.bookings.iter();
        bookings.flat_map(|booking| self.wins_of(&booking.story).map(move |life| (booking, life)))
    }

    /// Each win and each train of a trip: its wish, its reservation, and its place among that one's segments.
    fn segments(&self) -> impl Iterator<Item = (&Story, &Life, usize)> {
        let trains = self.trips().flat_map(|(booking, life)| {
            let parts = booking.parts().enumerate();
            parts.map(move |(place, part)| (part, life, place))
        });
        self.wins().map(|(story, life)| (story, life, 0)).chain(trains)
    }

    fn log(&self, sale: &str) -> &SaleLog {
        &self.journal.sales[sale]
    }

    /// The editions that an instance may act on at this moment.
    fn known_at(&self, sale: &str, time: Timestamp) -> impl Iterator<Item = &Edition> {
        self.log(sale).editions(time.plus_seconds(-GRACE_SECONDS), time)
    }
}

pub(crate) fn check(journal: &Journal, items: &[Value], history: &[Put], account: &Account) -> Vec<String> {
    let run = Run {
        journal,
        items,
        stored: Stored::read(items),
        past: Past::read(history),
        lists: Lists::read(history),
        account,
    };
    let mut broken = Vec::new();
    for rule in RULES {
        rule(&run, &mut broken);
    }
    broken
}
