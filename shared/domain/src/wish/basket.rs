//! All that one sell request asks for: a wish of each of its sales, perhaps in place of a reservation.

use nonempty::NonEmpty;
use serde_json::json;

use super::{MAX_ITEMS, SellRequest, Wish, digest, onward};
use crate::{
    Invalid, Refusal, Reservation, Sale, Timestamp,
    reservation::{Exchange, Segment},
    sale::Kind,
};

#[derive(Debug, Clone)]
pub struct Basket {
    /// In the order of travel.
    parts: NonEmpty<(Sale, Wish)>,
    old: Option<Reservation>,
    /// The total that the buyer expects.
    amount: Option<u64>,
    /// Of the request alone. What carries over from an old reservation is gone by the time of a repeat.
    fingerprint: String,
}

/// What a basket costs, and on which terms.
#[derive(Debug)]
pub struct Priced {
    /// They have yet to be seated.
    pub segments: NonEmpty<Segment>,
    pub exchange: Option<Exchange>,
    pub currency: String,
}

impl Priced {
    /// What there is to pay.
    pub fn amount(&self) -> u64 {
        let items = self.segments.iter().flat_map(|segment| &segment.items);
        let fares = items.map(|item| item.amount).fold(0, u64::saturating_add);
        Exchange::left_to_pay(self.exchange.as_ref(), fares)
    }
}

impl Basket {
    pub fn of(sale: &Sale, wish: &Wish) -> Self {
        Self::with_one(sale.clone(), wish.clone())
    }

    fn with_one(sale: Sale, mut wish: Wish) -> Self {
        Self {
            amount: wish.amount.take(),
            fingerprint: wish.fingerprint(),
            parts: NonEmpty::new((sale, wish)),
            old: None,
        }
    }

    /// `sales` are [the request's](SellRequest::sales). `resolve` says what it means for one of them, given its index.
    pub fn new(
        request: &SellRequest,
        sales: &[&Sale],
        resolve: impl Fn(usize, &SellRequest, &Sale) -> Result<Wish, Invalid>,
    ) -> Result<Self, Refusal> {
        let part = |index: usize, own: &SellRequest| {
            let sale = *sales.get(index).ok_or(Refusal::NotFound("sale"))?;
            let wish = resolve(index, own, sale).map_err(|invalid| request.blame(index, invalid.into()))?;
            Ok::<_, Refusal>((sale.clone(), wish))
        };
        let (sale, wish) = part(0, request)?;
        let mut basket = Self::with_one(sale, wish);
        for (index, own) in (1..).zip(request.onward_requests()) {
            basket.parts.push(part(index, &own)?);
        }

        if basket.parts.len() > 1 || request.replaces.is_some() {
            let onward = basket
                .parts
                .tail
                .iter()
                .map(|(sale, wish)| json!([sale.id(), wish.fingerprint()]));
            basket.fingerprint = digest(&json!([
                basket.fingerprint,
                onward.collect::<Vec<_>>(),
                request.replaces
            ]));
        }
        Ok(basket)
    }

    /// In place of the `old` reservation, whose passengers, contact and metadata carry over unless the `request` has its own.
    pub fn replacing(&self, old: Reservation, request: &SellRequest, now: Timestamp) -> Result<Self, Refusal> {
        old.check_exchangeable(now)?;
        let currency = &self.parts.head.0.definition().currency;
        let detail = format_args!("was paid in {}, and this sale is in {currency}", old.currency);
        Invalid::unless(old.currency == *currency, "replaces", detail)?;
        let party = old.party();
        let detail = format_args!("must be {}, as many as the old reservation still has", party.len());
        Invalid::unless(
            request.said_quantity().is_none_or(|said| said == party.len()),
            "quantity",
            detail,
        )?;

        let mut basket = self.clone();
        for (sale, wish) in basket.parts.iter_mut().filter(|_| request.passengers.is_none()) {
            // A passenger type that the new sale does not have pays in full.
            let is_known = |id: &String| sale.definition().passenger_types.iter().any(|known| known.id == *id);
            wish.quantity = party.len();
            wish.types = party.iter().map(|item| item.kind.clone().filter(is_known)).collect();
            wish.passengers = party.iter().map(|item| item.passenger.clone()).collect();

            let have_documents = party
                .iter()
                .all(|item| item.passenger.as_ref().is_some_and(|person| person.document.is_some()));
            let detail = "is required: this is a real-name sale, and the old reservation lacks documents";
            Invalid::unless(have_documents || !sale.definition().real_name, "passengers", detail)?;
        }
        let first = &mut basket.parts.head.1;
        first.contact = request
            .contact
            .as_ref()
            .map_or(&old.contact, |_| &first.contact)
            .clone();
        first.metadata = request.metadata.as_ref().unwrap_or(&old.metadata).clone();
        basket.old = Some(old);
        Ok(basket)
    }

    /// The wish that has the contact, the metadata and the till.
    pub fn first(&self) -> &Wish {
        &self.parts.head.1
    }

    pub fn wishes(&self) -> impl Iterator<Item = &Wish> {
        self.parts.iter().map(|(_, wish)| wish)
    }

    pub(crate) fn old(&self) -> Option<&Reservation> {
        self.old.as_ref()
    }

    /// Equal for two requests that ask for the same thing, whichever URLs they come with.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    pub(crate) fn hold_seconds(&self) -> u32 {
        let seconds = self.parts.iter().map(|(sale, _)| sale.definition().hold_seconds);
        seconds.min().unwrap_or_default()
    }

    fn blame(&self, segment: usize, refusal: impl Into<Refusal>) -> Refusal {
        onward::blame(segment, self.parts.len(), refusal.into())
    }

    fn check_each(&self, check: impl Fn(&Sale, &Wish) -> Result<(), Refusal>) -> Result<(), Refusal> {
        let mut parts = self.parts.iter().enumerate();
        parts.try_for_each(|(index, (sale, wish))| check(sale, wish).map_err(|refusal| self.blame(index, refusal)))
    }

    /// The quote and selling both ask here.
    pub(crate) fn priced(&self, now: Timestamp) -> Result<Priced, Refusal> {
        let (first_sale, first_wish) = self.parts.first();
        let first = Segment::draft(first_sale, first_wish).map_err(|invalid| self.blame(0, invalid))?;
        let mut segments = NonEmpty::new(first);
        for (index, (sale, wish)) in self.parts.iter().enumerate().skip(1) {
            let segment = self.onward_segment(sale, wish, segments.last());
            segments.push(segment.map_err(|invalid| self.blame(index, invalid))?);
        }

        Ok(Priced {
            exchange: self.old.as_ref().map(|old| old.exchange_for(&mut segments, now)),
            segments,
            currency: first_sale.definition().currency.clone(),
        })
    }

    fn onward_segment(&self, sale: &Sale, wish: &Wish, before: &Segment) -> Result<Segment, Invalid> {
        let first = self.parts.head.0.definition();
        let items = wish.quantity * self.parts.len();
        Invalid::unless(first.kind == Kind::Train, "then", "is only for trains")?;
        Invalid::unless(sale.definition().kind == Kind::Train, "url", "must be a train's")?;
        let detail = format_args!("must be of a sale in {}, as the first is", first.currency);
        Invalid::unless(sale.definition().currency == first.currency, "url", detail)?;
        let detail = format_args!("makes {items} items in all, and the most is {MAX_ITEMS}");
        Invalid::unless(items <= MAX_ITEMS, "then", detail)?;

        let segment = Segment::draft(sale, wish)?;
        let detail = "this train leaves before the one before it arrives";
        Invalid::unless(!segment.leaves_before(before), "from", detail).map(|()| segment)
    }

    /// Its price now, whatever is left.
    pub fn quote(&self, now: Timestamp) -> Result<Priced, Refusal> {
        self.check_each(|sale, wish| wish.quote_at(sale, now).map(drop))?;
        self.priced(now)
    }

    /// The refusals that need no look at the store.
    pub fn check(&self, now: Timestamp) -> Result<(), Refusal> {
        self.check_each(|sale, wish| sale.check_open(wish.span, now))?;
        self.check_each(|sale, wish| wish.check(sale, now))?;
        if self.amount.is_none() && self.parts.len() == 1 {
            return Ok(());
        }
        let total = self.priced(now)?.amount();
        match self.amount {
            Some(shown) if shown != total => Err(Refusal::PriceChanged(total)),
            _ => Ok(()),
        }
    }
}
