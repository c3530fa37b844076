//! Changing who a reservation is for. The history says what changed, and never to what.

use std::collections::BTreeMap;

use rand::Rng;
use serde::Deserialize;
use utoipa::ToSchema;

use super::{Reservation, State, Step};
use crate::{
    Invalid, Refusal, Secret, Timestamp,
    contact::{Contact, ContactField},
    json::present,
    passenger::{self, PassengerRequest},
    reference::draw_ticket,
    sale::validate,
};

/// What a buyer may change.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ContactPatch {
    /// Replaces all of it. Null removes it.
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<Contact>)]
    contact: Option<Option<Contact>>,
}

/// What staff may change. A field that is left out stays as it is.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ReservationPatch {
    /// Replaces all of it. Null removes it.
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<Contact>)]
    contact: Option<Option<Contact>>,
    /// Replaces all of it.
    metadata: Option<BTreeMap<String, String>>,
    /// One for each item. One who is changed keeps the seat and gets a new ticket. To leave one as they are, give the
    /// same name, with or without the document as it is shown.
    #[schema(min_items = 1, max_items = 20)]
    passengers: Option<Vec<PassengerRequest>>,
}

impl Reservation {
    /// Once the buyer has been let through to pay, what the sale `collects` can be changed and not removed.
    pub fn edit_contact(
        &mut self,
        patch: &ContactPatch,
        collects: &[ContactField],
        now: Timestamp,
    ) -> Result<(), Refusal> {
        self.check_not_erased()?;
        let may_be_paid = self.checkout.is_some() || self.state == State::Confirmed;
        let mut kept = collects.to_vec();
        kept.retain(|field| may_be_paid && self.contact.has(*field));

        self.set_contact(patch.contact.as_ref(), now)?;
        Ok(self.contact.check_has(&kept)?)
    }

    pub fn edit(
        &mut self,
        patch: &ReservationPatch,
        document_key: &Secret,
        now: Timestamp,
        rng: &mut impl Rng,
    ) -> Result<(), Refusal> {
        self.check_not_erased()?;
        self.set_contact(patch.contact.as_ref(), now)?;
        if let Some(metadata) = patch.metadata.as_ref().filter(|metadata| **metadata != self.metadata) {
            validate::metadata("metadata", metadata)?;
            self.metadata = metadata.clone();
            self.record(now, Step::Edited, Some("metadata".to_owned()));
        }
        match &patch.passengers {
            Some(passengers) => self.rename(passengers, document_key, now, rng),
            None => Ok(()),
        }
    }

    fn set_contact(&mut self, given: Option<&Option<Contact>>, now: Timestamp) -> Result<(), Refusal> {
        let contact = given
            .map(|given| given.clone().unwrap_or_default().checked())
            .transpose()?;
        if let Some(contact) = contact.filter(|contact| *contact != self.contact) {
            self.contact = contact;
            self.record(now, Step::Edited, Some("contact".to_owned()));
        }
        Ok(())
    }

    fn rename(
        &mut self,
        given: &[PassengerRequest],
        document_key: &Secret,
        now: Timestamp,
        rng: &mut impl Rng,
    ) -> Result<(), Refusal> {
        let count = self.items().count();
        let detail = format_args!("has {} entries for {count} items", given.len());
        Invalid::unless(given.len() == count, "passengers", detail)?;

        let mut changed = BTreeMap::new();
        for (index, ((segment, item), given)) in self.items_with_segments().zip(given).enumerate() {
            let keeps_its_type = given.kind.is_none() || given.kind == item.kind;
            Invalid::unless(
                keeps_its_type,
                format_args!("passengers[{index}].type"),
                "cannot change, since the price would",
            )?;
            if item.remains() && !given.describes(item.passenger.as_ref()) {
                let passenger = given.resolve(index, segment.is_real_name(), document_key)?;
                if !passenger::is_same(passenger.as_ref(), item.passenger.as_ref()) {
                    changed.insert(index, passenger);
                }
            }
        }
        if changed.is_empty() {
            return Ok(());
        }
        if !self.state.is_live() {
            return Err(self.wrong_state("only one that has seats can get other passengers"));
        }

        let id = self.id;
        for (index, item) in self.items_mut().enumerate() {
            let Some(passenger) = changed.get(&index) else { continue };
            item.passenger.clone_from(passenger);
            if item.revoke_ticket() {
                item.ticket = Some(draw_ticket(id, rng));
            }
        }
        for segment in self.segments.iter().filter(|segment| segment.is_real_name()) {
            let travelling = segment
                .items
                .iter()
                .map(|item| item.passenger.as_ref().filter(|_| item.remains()));
            passenger::check_distinct(travelling)?;
        }
        let items: Vec<String> = changed.keys().map(|index| format!("item {index}")).collect();
        self.record(now, Step::PassengerChanged, Some(items.join(", ")));
        Ok(())
    }
}
