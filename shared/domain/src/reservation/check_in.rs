//! Tickets at the gate. An admission is a step like any other, so the reservation's revision decides between two gates,
//! and between a gate and a refund.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{RequestMark, Reservation, Step};
use crate::{Invalid, SaleId, Timestamp, text};

/// How far ahead a device's clock may be.
const MAX_AHEAD_SECONDS: u32 = 3600;

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ScanRequest {
    /// A ticket's code, in any letter case, or a signed ticket.
    #[schema(min_length = 1, max_length = 4000)]
    pub ticket: String,
    /// When it was scanned, if that was offline. Such a scan enters the history whatever its result.
    pub at: Option<Timestamp>,
}

impl ScanRequest {
    /// A camera may have read anything, so all but an empty or a huge text is just an unknown ticket.
    pub fn check(&self, now: Timestamp) -> Result<(), Invalid> {
        let length = self.ticket.trim().chars().count();
        Invalid::unless((1..=4000).contains(&length), "ticket", "must be 1 to 4000 characters")?;
        let has_passed = self.at.is_none_or(|at| at <= now.plus_seconds(MAX_AHEAD_SECONDS));
        Invalid::unless(
            has_passed,
            "at",
            "is in the future; check the device's clock and time zone",
        )
    }
}

pub struct Scan<'a> {
    pub code: &'a str,
    /// The sale whose gate it is.
    pub sale: &'a SaleId,
    pub offline_at: Option<Timestamp>,
    pub mark: RequestMark,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ScanResult {
    Unknown,
    WrongSale,
    Revoked,
    AlreadyUsed,
    Admitted,
}

/// One ticket of a sale, for a device that will go offline.
#[derive(Debug, Clone, Serialize, ToSchema)]
#[schema(as = Ticket)]
pub struct ListedTicket {
    ticket: String,
    /// False once it is refunded or replaced.
    valid: bool,
    #[schema(required)]
    used_at: Option<Timestamp>,
}

impl Reservation {
    /// The index of the item that has this ticket, or had it.
    pub fn item_with_ticket(&self, code: &str) -> Option<usize> {
        let mut codes = self.items().map(|item| item.ticket.iter().chain(&item.revoked));
        codes.position(|mut codes| codes.any(|own| own == code))
    }

    pub fn scan(&mut self, scan: &Scan<'_>, now: Timestamp) -> ScanResult {
        let Some(index) = self.item_with_ticket(scan.code) else {
            return ScanResult::Unknown;
        };
        let earlier = self.step_taken_for(&scan.mark);
        let result = self.judge_scan(index, scan, earlier);
        if earlier.is_some() || (result != ScanResult::Admitted && scan.offline_at.is_none()) {
            return result;
        }

        // The earliest scan counts, so the order in which gates upload theirs makes no difference.
        let scanned_at = scan.offline_at.unwrap_or(now);
        if matches!(result, ScanResult::Admitted | ScanResult::AlreadyUsed)
            && let Some(item) = self.items_mut().nth(index)
        {
            item.used_at = Some(item.used_at.map_or(scanned_at, |used_at| used_at.min(scanned_at)));
        }
        let step = if result == ScanResult::Admitted {
            Step::CheckedIn
        } else {
            Step::ScanRefused
        };
        let offline = scan
            .offline_at
            .map(|at| format!(", scanned offline at {at}"))
            .unwrap_or_default();
        let detail = format!("item {index}: {}{offline}", text::word(&result));
        self.record_for(Some(&scan.mark), now, step, Some(detail));
        result
    }

    fn judge_scan(&self, index: usize, scan: &Scan<'_>, earlier: Option<Step>) -> ScanResult {
        match self.items_with_segments().nth(index) {
            None => ScanResult::Unknown,
            Some((segment, _)) if segment.sale != *scan.sale => ScanResult::WrongSale,
            Some((_, item)) if item.ticket.as_deref() != Some(scan.code) => ScanResult::Revoked,
            Some((_, item)) if item.used_at.is_some() && earlier != Some(Step::CheckedIn) => ScanResult::AlreadyUsed,
            Some(_) => ScanResult::Admitted,
        }
    }

    /// Its tickets for one sale, revoked ones too.
    pub fn listed_tickets(&self, sale: &SaleId) -> Vec<ListedTicket> {
        let mut tickets = Vec::new();
        for item in self.segments_in(sale).flat_map(|segment| &segment.items) {
            for code in item.revoked.iter().chain(&item.ticket) {
                tickets.push(ListedTicket {
                    ticket: code.clone(),
                    valid: item.ticket.as_ref() == Some(code),
                    used_at: item.used_at,
                });
            }
        }
        tickets
    }
}
