//! Checks a sale's seats, reservations, counts, orders and money against each other.
//!
//! Evidence is read a page at a time while the sale may be running, so one pass can see half of a
//! transaction. A disagreement is damage only if a second pass finds it again with every item involved
//! at the same version, which means that those values were all stored at one moment.

mod evidence;
mod exchanges;
mod ledger;
mod paperwork;
mod quotas;
mod reservation_fact;
mod stock;
mod waiting;

use std::collections::{BTreeMap, BTreeSet};

pub use evidence::{
    ClockFact, CountFact, Evidence, LedgerFact, OrderContent, OrderFact, OwnerFact, QuotaFact, RefundFact, SaleFact,
    SeatFact, SeatRun, SummaryFact, UnreadableFact, WaiterFact,
};
pub use exchanges::ExchangeFact;
pub use quotas::QuotaCount;
pub use reservation_fact::{OfferUse, ReservationFact, Telling};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{BuyerId, RefundId, ReservationId, SaleId, Timestamp, reservation::Totals, sale::quota::is_hidden_class};

/// How long to wait before the second pass: more than an index takes to catch up.
pub const PAUSE_MILLIS: u64 = 1500;

/// One pass over a sale's evidence.
#[derive(Debug, Default)]
pub struct Books {
    seats: BTreeMap<(String, u32), SeatFact>,
    summaries: Vec<SummaryFact>,
    reservations: BTreeMap<ReservationId, ReservationFact>,
    orders: BTreeMap<ReservationId, BTreeSet<OrderFact>>,
    counts: BTreeMap<BuyerId, CountFact>,
    listed_refunds: BTreeMap<RefundId, RefundFact>,
    /// By reservation, and then by their own ids.
    ledger: BTreeMap<ReservationId, BTreeMap<String, LedgerFact>>,
    waiters: Vec<WaiterFact>,
    exchanges: BTreeSet<ExchangeFact>,
    unreadable: BTreeSet<UnreadableFact>,
    sale: SaleFact,
    started_at: Option<Timestamp>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
pub struct Finding {
    /// An open set: `double_sale`, `mask`, `owners`, `version`, `label`, `directory`, `count`, `order`, `expiry`,
    /// `money`, `refund`, `ticket`, `revision`, `cancelled`, `ledger`, `event`, `quota`, `waitlist`, `pool`, `exchange`,
    /// `unreadable`.
    pub rule: String,
    /// The seat, reservation or buyer that it is about.
    pub subject: String,
    pub detail: String,
    /// The versions of the items involved. `None` for work that is simply not done yet.
    #[serde(skip)]
    witness: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Report {
    pub sale: SaleId,
    /// Whether there is no damage. Work in flight is none.
    pub ok: bool,
    /// Seats or units that have been sold at some time.
    pub seats: usize,
    pub reservations: usize,
    pub orders: usize,
    /// Those in force.
    #[serde(default)]
    pub blocks: usize,
    #[serde(default)]
    pub quotas: Vec<QuotaCount>,
    /// By currency.
    pub money: BTreeMap<String, Totals>,
    pub damage: Vec<Finding>,
    /// Orders still queued, and items that changed while they were being read.
    pub in_flight: Vec<Finding>,
}

impl Report {
    /// For a sale whose evidence cannot be read at all.
    pub fn unreadable(sale: SaleId, detail: &str) -> Self {
        let mut found = Findings::default();
        found.add("unreadable", &format!("sale {sale}"), detail.to_owned(), Some(""));
        Self {
            ok: false,
            damage: found.0,
            ..Books::default().report(sale, None)
        }
    }
}

impl Extend<Evidence> for Books {
    fn extend<T: IntoIterator<Item = Evidence>>(&mut self, evidence: T) {
        for fact in evidence {
            match fact {
                Evidence::Seat(seat) => drop(self.seats.insert((seat.class.clone(), seat.index), seat)),
                Evidence::Summary(summary) => self.summaries.push(summary),
                Evidence::Reservation(reservation) => drop(self.reservations.insert(reservation.id, *reservation)),
                Evidence::Order(order) => drop(self.orders.entry(order.reservation).or_default().insert(order)),
                Evidence::Count(count) => drop(self.counts.insert(count.buyer.clone(), count)),
                Evidence::OwedRefund(refund) => drop(self.listed_refunds.insert(refund.id, refund)),
                Evidence::Ledger(fact) => {
                    let entries = self.ledger.entry(fact.entry.reservation).or_default();
                    entries.insert(fact.entry.id.clone(), fact);
                }
                Evidence::Waiter(waiter) => self.waiters.push(waiter),
                Evidence::Exchange(exchange) => drop(self.exchanges.insert(exchange)),
                Evidence::Unreadable(item) => drop(self.unreadable.insert(item)),
                Evidence::Clock(clock) => drop(self.started_at.get_or_insert(clock.now)),
                Evidence::Sale(sale) => self.sale = sale,
                Evidence::Unknown => {}
            }
        }
    }
}

impl Books {
    /// Whether everything agrees and nothing is pending, so that no second pass is needed.
    pub fn is_settled(&self) -> bool {
        self.findings().is_empty()
    }

    /// Judges this pass. Without an `earlier` one, no disagreement can be called damage.
    pub fn report(&self, sale: SaleId, earlier: Option<&Self>) -> Report {
        let key = |finding: &Finding| (finding.rule.clone(), finding.subject.clone(), finding.witness.clone());
        let before: BTreeSet<_> = earlier.map(Self::findings).iter().flatten().map(key).collect();
        let stands = |finding: &Finding| finding.witness.is_some() && before.contains(&key(finding));
        let (damage, in_flight): (Vec<_>, Vec<_>) = self.findings().into_iter().partition(stands);

        let mut money = BTreeMap::<String, Totals>::new();
        for (currency, totals) in self.reservations.values().flat_map(|reservation| &reservation.money) {
            money.entry(currency.clone()).or_default().add(*totals);
        }
        Report {
            sale,
            ok: damage.is_empty(),
            seats: self.seats.keys().filter(|(class, _)| !is_hidden_class(class)).count(),
            quotas: self
                .sale
                .quotas
                .iter()
                .map(|quota| quotas::count(self, quota))
                .collect(),
            reservations: self.reservations.values().filter(|fact| !fact.block).count(),
            blocks: self
                .reservations
                .values()
                .filter(|fact| fact.block && !fact.owns.is_empty())
                .count(),
            orders: self.orders.values().map(BTreeSet::len).sum(),
            money,
            damage,
            in_flight,
        }
    }

    fn findings(&self) -> Vec<Finding> {
        let mut found = Findings::default();
        for UnreadableFact { item, detail, .. } in &self.unreadable {
            found.add("unreadable", &format!("item {item}"), detail.clone(), Some(""));
        }
        stock::check(self, &mut found);
        paperwork::check(self, &mut found);
        ledger::check(self, &mut found);
        quotas::check(self, &mut found);
        waiting::check(self, &mut found);
        exchanges::check(self, &mut found);
        found.0
    }

    /// Such a reservation is named once, and not again by everything that refers to it.
    fn is_unreadable(&self, id: ReservationId) -> bool {
        self.unreadable.iter().any(|item| item.reservation == Some(id))
    }
}

#[derive(Default)]
struct Findings(Vec<Finding>);

impl Findings {
    fn add(&mut self, rule: &str, subject: &str, detail: String, witness: Option<&str>) {
        self.0.push(Finding {
            rule: rule.to_owned(),
            subject: subject.to_owned(),
            detail,
            witness: witness.map(str::to_owned),
        });
    }
}

/// A witness for a finding about these reservations.
fn revisions(reservations: &[&ReservationFact]) -> String {
    reservations
        .iter()
        .map(|fact| format!("{}@{} ", fact.id, fact.revision))
        .collect()
}
