//! What a reservation is found by in the look-up index.

use crate::{
    Reservation,
    reference::{Reference, as_code},
    text,
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Handle {
    Reference(Reference),
    /// A ticket that an earlier release drew, whose code does not lead to its reference.
    OldTicket(String),
    /// Without letter case.
    Email(String),
}

impl Handle {
    pub fn email(typed: &str) -> Option<Self> {
        typed.contains('@').then(|| Self::Email(text::fold_case(typed)))
    }

    /// Where to look for a ticket, the likelier place first.
    pub fn of_ticket(typed: &str) -> Vec<Self> {
        let code = as_code(typed);
        let reference = Reference::of_ticket(&code);
        reference.map_or_else(Vec::new, |reference| {
            vec![Self::Reference(reference), Self::OldTicket(code)]
        })
    }
}

impl Reservation {
    pub fn reference(&self) -> Reference {
        Reference::of(self.id)
    }

    /// The handles that it has for good.
    pub fn lasting_handles(&self) -> Vec<Handle> {
        let reference = self.reference();
        let codes = self.items().flat_map(|item| item.ticket.iter().chain(&item.revoked));
        let old = codes.filter(|code| Reference::of_ticket(code).as_ref() != Some(&reference));
        let old: Vec<Handle> = old.cloned().map(Handle::OldTicket).collect();
        [Handle::Reference(reference)].into_iter().chain(old).collect()
    }

    /// It is entered with the order, so that a win writes nothing more, and from then on with each step that changes it.
    pub fn email_handle(&self) -> Option<Handle> {
        Handle::email(self.contact.email.as_deref().filter(|_| self.is_ordered())?)
    }
}
