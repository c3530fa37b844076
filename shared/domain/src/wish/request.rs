//! The requests that ask for stock, and what each means for one sale.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{MAX_ITEMS, OnwardTrain, Wish};
use crate::{
    Invalid, LocalTime, Refusal, Reservation, ReservationId, Sale, Secret, Span,
    contact::Contact,
    passenger::PassengerRequest,
    picking::Preference,
    reservation::Segment,
    sale::{Kind, Stock, StopRef, validate},
    seat_changes::MAX_SEAT_CHANGES,
    text,
};

/// What to buy. Every field is optional.
#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SellRequest {
    /// May be left out where the sale has one class.
    pub(super) class: Option<String>,
    /// Default: the first stop.
    pub(super) from: Option<StopRef>,
    /// Default: the last stop.
    pub(super) to: Option<StopRef>,
    /// One of the class's. Default: the plain price and terms.
    pub(super) offer: Option<String>,
    /// Default: the length of `passengers` or `seats`, else 1. All or nothing.
    #[schema(minimum = 1, maximum = 20)]
    pub(super) quantity: Option<usize>,
    #[schema(min_items = 1, max_items = 20)]
    pub(super) passengers: Option<Vec<PassengerRequest>>,
    /// These seats and no others.
    #[schema(min_items = 1, max_items = 20)]
    pub(super) seats: Option<Vec<SeatRequest>>,
    pub(super) preference: Option<Preference>,
    /// The total that the buyer was shown. Another is `price_changed`, and takes nothing.
    pub(super) amount: Option<u64>,
    /// It can also be given during the hold, so that nobody has to type in a rush.
    pub(super) contact: Option<Contact>,
    /// Up to 20 pairs, for the shop's own use.
    pub(super) metadata: Option<BTreeMap<String, String>>,
    /// Trains: how often a passenger may change seats on the way, where no seat is free throughout. Default: 0.
    #[schema(maximum = 2)]
    pub(super) seat_changes: Option<usize>,
    /// More trains for the same passengers, in the order of travel. All or nothing, with 20 items in all at most.
    #[schema(max_items = 3)]
    pub(super) then: Option<Vec<OnwardTrain>>,
    /// The buyer's confirmed reservation that this one is to replace. Its passengers carry over unless others are given.
    #[schema(value_type = Option<String>)]
    pub(super) replaces: Option<String>,
}

/// Seats or units to take off sale, all or none.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct BlockRequest {
    /// May be left out where the sale has one class.
    class: Option<String>,
    /// Default: the first stop.
    from: Option<StopRef>,
    /// Default: the last stop.
    to: Option<StopRef>,
    /// Default: the length of `seats`, else 1.
    #[schema(minimum = 1, maximum = 20)]
    quantity: Option<usize>,
    #[schema(min_items = 1, max_items = 20)]
    seats: Option<Vec<SeatRequest>>,
    #[schema(min_length = 1, max_length = 500)]
    pub note: Option<String>,
    /// When it ends by itself.
    pub until: Option<LocalTime>,
}

/// Where to move a reservation, within its class.
#[derive(Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ReseatRequest {
    /// One for each item of that train that is not refunded, in their order. Default: any that fit.
    #[schema(min_items = 1, max_items = 20)]
    seats: Option<Vec<SeatRequest>>,
    /// Of a reservation over several trains: on which. Default: 0, the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(maximum = 3)]
    segment: Option<usize>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct SeatRequest {
    carriage: String,
    seat: String,
}

impl SellRequest {
    pub fn resolve(&self, sale: &Sale, document_key: &Secret) -> Result<Wish, Invalid> {
        let carries_over = self.replaces.is_some() && self.passengers.is_none();
        let needs_names = sale.definition().real_name && !carries_over;
        self.with_people(self.resolve_stock(sale)?, needs_names, document_key)
    }

    pub fn is_an_exchange(&self) -> bool {
        self.replaces.is_some()
    }

    /// What is no reservation's id is not found, as it would be in a path.
    pub fn replaces(&self) -> Result<Option<ReservationId>, Refusal> {
        let id = self.replaces.as_deref().map(str::parse).transpose();
        id.map_err(|_| Refusal::NotFound("reservation"))
    }

    /// Passes if it is for one sale and replaces nothing. `place` is where it must be so.
    pub fn check_plain(&self, place: &str) -> Result<(), Invalid> {
        Invalid::unless(self.onward().is_empty(), "then", format_args!("cannot be used {place}"))?;
        Invalid::unless(
            self.replaces.is_none(),
            "replaces",
            format_args!("cannot be used {place}"),
        )
    }

    /// For exactly the seats and legs of a block. Whatever it says of those must agree.
    pub fn resolve_for_block(&self, block: &Segment, sale: &Sale, document_key: &Secret) -> Result<Wish, Invalid> {
        let stock = sale.stock(Some(&block.class))?;
        let seats: Vec<u32> = block.items.iter().map(|item| item.slot.seat).collect();
        let from = self.from.clone().unwrap_or(StopRef::Index(block.span.start()));
        let to = self.to.clone().unwrap_or(StopRef::Index(block.span.end()));
        let span = match sale.definition().kind {
            Kind::Train => sale.journey(Some(&from), Some(&to))?,
            Kind::Goods => sale.journey(self.from.as_ref(), self.to.as_ref())?,
        };

        let differs = "must be the block's, or be left out";
        let counts = [self.quantity, self.passengers.as_ref().map(Vec::len)];
        Invalid::unless(
            self.class.as_ref().is_none_or(|class| *class == block.class),
            "class",
            differs,
        )?;
        Invalid::unless(span.start() == block.span.start(), "from", differs)?;
        Invalid::unless(span == block.span, "to", differs)?;
        Invalid::unless(self.seats.is_none(), "seats", "cannot come with `block`")?;
        for (field, count) in ["quantity", "passengers"].into_iter().zip(counts) {
            let detail = format_args!("must be for the block's {} seats or units", seats.len());
            Invalid::unless(count.is_none_or(|count| count == seats.len()), field, detail)?;
        }

        let wish = Wish {
            quantity: seats.len(),
            types: self.types(seats.len()),
            seats,
            ..self.wish_for(stock, span)?
        };
        self.with_people(wish, sale.definition().real_name, document_key)
    }

    fn with_people(&self, wish: Wish, real_name: bool, document_key: &Secret) -> Result<Wish, Invalid> {
        Invalid::unless(
            !real_name || self.passengers.is_some(),
            "passengers",
            "is required in a real-name sale",
        )?;
        let given = self.passengers.iter().flatten().enumerate();
        let passengers = given.map(|(index, passenger)| passenger.resolve(index, real_name, document_key));

        let wish = Wish {
            passengers: passengers.collect::<Result<_, _>>()?,
            contact: self.contact.clone().unwrap_or_default().checked()?,
            metadata: self.metadata.clone().unwrap_or_default(),
            ..wish
        };
        validate::metadata("metadata", &wish.metadata).map(|()| wish)
    }

    /// What it meant when it won `segment`, for a sale that has since changed so that it now means nothing: a stop was
    /// renamed or is no longer served, or the only class has been joined by another.
    pub fn resolve_as(&self, segment: &Segment, sale: &Sale, document_key: &Secret) -> Result<Wish, Invalid> {
        let stock = sale.stock(self.class.as_deref().or(Some(&segment.class)))?;
        let index = |stop: &Option<StopRef>, won| match stop {
            Some(StopRef::Index(index)) => *index,
            _ => won,
        };
        let as_won = Span::new(
            index(&self.from, segment.span.start()),
            index(&self.to, segment.span.end()),
        );
        let span = sale
            .journey(self.from.as_ref(), self.to.as_ref())
            .or_else(|invalid| as_won.ok_or(invalid))?;
        self.with_people(self.wish_for(stock, span)?, false, document_key)
    }

    /// All but the people, which is enough for a price.
    pub fn resolve_stock(&self, sale: &Sale) -> Result<Wish, Invalid> {
        let stock = sale.stock(self.class.as_deref())?;
        let span = sale.journey(self.from.as_ref(), self.to.as_ref())?;
        if sale.definition().kind == Kind::Goods {
            Invalid::unless(self.seats.is_none(), "seats", "is only for trains")?;
            Invalid::unless(self.preference.is_none(), "preference", "is only for trains")?;
            Invalid::unless(
                self.seat_changes.unwrap_or(0) == 0,
                "seat_changes",
                "is only for trains",
            )?;
        }
        self.wish_for(stock, span)
    }

    fn wish_for(&self, stock: Stock<'_>, span: Span) -> Result<Wish, Invalid> {
        let wish = Wish::any(&stock.class.id, span, self.quantity()?);
        let seats = seats(self.seats.as_deref().unwrap_or_default(), stock)?;
        let seat_changes = self.seat_changes.unwrap_or(0);
        Invalid::range("seat_changes", seat_changes, 0, MAX_SEAT_CHANGES)?;
        Ok(Wish {
            seat_changes,
            offer: self.offer.clone(),
            types: self.types(wish.quantity),
            preference: self.preference,
            seats,
            amount: self.amount,
            ..wish
        })
    }

    fn types(&self, quantity: usize) -> Vec<Option<String>> {
        let named = |index: usize| self.passengers.as_ref()?.get(index)?.kind.clone();
        (0..quantity).map(named).collect()
    }

    /// `None` if nothing in it says how many.
    pub(super) fn said_quantity(&self) -> Option<usize> {
        let mut seats = self
            .seats
            .iter()
            .chain(self.onward().iter().filter_map(|train| train.seats.as_ref()));
        let listed = self.passengers.as_ref().map(Vec::len).or(seats.next().map(Vec::len));
        self.quantity.or(listed)
    }

    fn quantity(&self) -> Result<usize, Invalid> {
        let lists = [
            ("passengers", self.passengers.as_ref().map(Vec::len)),
            ("seats", self.seats.as_ref().map(Vec::len)),
        ];
        let quantity = self.said_quantity().unwrap_or(1);
        for (field, length) in lists.into_iter().filter_map(|(field, length)| Some((field, length?))) {
            Invalid::count(field, length, 1, MAX_ITEMS)?;
            Invalid::unless(
                length == quantity,
                field,
                format_args!("has {length} entries for a quantity of {quantity}"),
            )?;
        }
        Invalid::range("quantity", quantity, 1, MAX_ITEMS).map(|()| quantity)
    }
}

impl BlockRequest {
    pub fn resolve(&self, sale: &Sale) -> Result<Wish, Invalid> {
        if let Some(note) = &self.note {
            text::check("note", note, 500)?;
        }
        let as_sale = SellRequest {
            class: self.class.clone(),
            from: self.from.clone(),
            to: self.to.clone(),
            quantity: self.quantity,
            seats: self.seats.clone(),
            ..SellRequest::default()
        };
        as_sale.resolve_stock(sale)
    }
}

impl ReseatRequest {
    pub fn segment_of(&self, reservation: &Reservation) -> Result<usize, Invalid> {
        let index = self.segment.unwrap_or(0);
        Invalid::range("segment", index, 0, reservation.segments.len() - 1).map(|()| index)
    }

    pub fn resolve(&self, segment: &Segment, sale: &Sale) -> Result<Wish, Invalid> {
        Invalid::unless(
            sale.definition().kind == Kind::Train,
            "id",
            "is a reservation of goods, which have no seats",
        )?;
        let wish = Wish::like(segment, segment.remaining().count());
        let Some(given) = &self.seats else { return Ok(wish) };
        let detail = format_args!("has {} entries for {} passengers", given.len(), wish.quantity);
        Invalid::unless(given.len() == wish.quantity, "seats", detail)?;
        Ok(Wish {
            seats: seats(given, sale.stock(Some(&segment.class))?)?,
            ..wish
        })
    }
}

fn seats(given: &[SeatRequest], stock: Stock<'_>) -> Result<Vec<u32>, Invalid> {
    let mut seen = BTreeSet::new();
    let find = |(index, choice): (usize, &SeatRequest)| {
        let field = format_args!("seats[{index}]");
        let seat = stock.plan.find(&choice.carriage, &choice.seat);
        let seat = seat.ok_or_else(|| Invalid::new(field, format_args!("is no seat of class {}", stock.class.id)))?;
        Invalid::unless(seen.insert(seat), field, "is named twice").map(|()| seat)
    };
    given.iter().enumerate().map(find).collect()
}
