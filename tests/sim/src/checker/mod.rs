//! Judges a run by what clients were told, what was written and the provider's own books. It shares no rule or
//! decoder with the product.

mod buyers;
mod money;
mod orders;
mod past;
mod pauses;
mod seats;
mod stored;

use past::Past;
use serde_json::Value;
use stored::{Reservation, Stored};

use crate::{
    cloud::Put,
    journal::{Journal, Story},
    stripe::Account,
};

/// Adds a line for each thing that it finds broken.
type Rule = fn(&Run, &mut Vec<String>);

const RULES: &[Rule] = &[
    buyers::expected_answers,
    buyers::got_their_wish,
    seats::one_owner,
    orders::exactly_one,
    orders::content,
    buyers::repeats,
    seats::sold_out,
    money::check,
    money::distinct_tickets,
    seats::returned,
    buyers::limits,
    buyers::real_names,
    pauses::nothing_taken,
];

/// All that is known of a run.
struct Run<'a> {
    journal: &'a Journal,
    stored: Stored,
    past: Past,
    account: &'a Account,
}

impl Run<'_> {
    /// Each stored reservation, with the wish that it came of.
    fn wins(&self) -> impl Iterator<Item = (&Story, &Reservation)> {
        let stories = self.journal.stories.iter();
        stories.flat_map(|story| self.stored.of(story).map(move |reservation| (story, reservation)))
    }
}

pub(crate) fn check(journal: &Journal, items: &[Value], history: &[Put], account: &Account) -> Vec<String> {
    let run = Run {
        journal,
        stored: Stored::read(items),
        past: Past::read(history),
        account,
    };
    let mut broken = Vec::new();
    for rule in RULES {
        rule(&run, &mut broken);
    }
    broken
}
