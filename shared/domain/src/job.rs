//! Work that is too large for one request. It is done in pages, each of which may be done twice.

use std::{fmt, str::FromStr};

use data_encoding::HEXLOWER;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{BuyerId, Refusal, ReservationId, SaleId, Timestamp};

/// A worker that has not been heard of for this long is taken for dead. The lease only saves work: a slow worker and
/// its successor can both go on, and the job's revision decides whose progress counts.
const LEASE_SECONDS: u32 = 6;
/// Keeps the stored job near 130 KB.
const MAX_FAILURES_LISTED: usize = 2000;
const KEEP_SECONDS: u32 = 30 * 86_400;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct JobId(String);

impl JobId {
    /// The same kind and parts give the same id, which is how asking again finds the same job.
    pub fn new(kind: JobKind, parts: &[&str]) -> Self {
        let named = serde_json::json!([kind, parts]).to_string();
        Self(HEXLOWER.encode(&Sha256::digest(named)[..16]))
    }

    pub fn of_sale(kind: JobKind, sale: &SaleId) -> Self {
        Self::new(kind, &[sale.as_str()])
    }
}

impl FromStr for JobId {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let is_id = text.len() == 32 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_id.then(|| Self(text.to_owned())).ok_or(Refusal::NotFound("job"))
    }
}

impl fmt::Display for JobId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JobKind {
    CancelSale,
    DeleteSale,
    Reseat,
    /// Brings lists and reservations in step with a changed sale.
    FollowSale,
    /// Enters the sales that an earlier release defined in the lists by date and word.
    IndexSales,
    /// Enters the reservations that an earlier release wrote in the ledger and the look-ups.
    CatchUp,
    Erase,
}

/// What a job goes through, in the order that its kind gives them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// Waits until every instance knows of the change that started the job.
    Wait,
    Relist,
    Follow,
    Count,
    Reseat,
    RemoveReservations,
    RemoveBlocks,
    RemoveSeats,
    RemoveWaiters,
    RemoveSale,
    Index,
    CatchUp,
    EraseWaiters,
    Erase,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Failure {
    pub reservation: ReservationId,
    pub code: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Job {
    pub id: JobId,
    pub kind: JobKind,
    pub sale: Option<SaleId>,
    /// For an erasure: the [digest](BuyerId::digest) of the buyer, whose own id must not be kept.
    pub buyer_digest: Option<String>,
    /// The member of staff who started it, and so takes its steps.
    pub by: Option<BuyerId>,
    /// Those that are still to do. The job is done when there is none.
    pub stages: Vec<Stage>,
    /// The place in the first of them. Empty for its start.
    pub cursor: String,
    /// For [`Stage::Relist`]: the keys of the entries that the sale had before.
    pub old_entries: Vec<(String, String)>,
    /// From [`Stage::Count`] on: how many reservations there were to move.
    pub total: u64,
    pub done: u64,
    pub failed: Vec<Failure>,
    /// The failures beyond those listed.
    pub more_failed: u64,
    /// When it was last worked on, or created.
    pub touched_at: Timestamp,
    /// Whether a worker has it, unless the lease has run out.
    pub leased: bool,
    /// Goes up with each page that is done.
    pub revision: u64,
}

impl Job {
    pub fn new(id: JobId, kind: JobKind, sale: Option<&SaleId>, stages: &[Stage], now: Timestamp) -> Self {
        Self {
            id,
            kind,
            sale: sale.cloned(),
            buyer_digest: None,
            by: None,
            stages: stages.to_vec(),
            cursor: String::new(),
            old_entries: Vec::new(),
            total: 0,
            done: 0,
            failed: Vec::new(),
            more_failed: 0,
            touched_at: now,
            leased: false,
            revision: 1,
        }
    }

    pub fn is_done(&self) -> bool {
        self.stages.is_empty()
    }

    /// When the timer should hand it to a worker, if nobody has gone on with it by then.
    pub fn due_at(&self) -> Option<Timestamp> {
        (!self.is_done()).then(|| self.touched_at.plus_seconds(LEASE_SECONDS))
    }

    pub fn may_be_taken(&self, now: Timestamp) -> bool {
        self.due_at().is_some_and(|due_at| !self.leased || due_at <= now)
    }

    /// When it may be forgotten. A sale's cancelling and deleting stay, since asking again gives the same job, and so
    /// does catching up, which would otherwise start again.
    pub fn forget_at(&self) -> Option<Timestamp> {
        let stays =
            matches!(self.kind, JobKind::CancelSale | JobKind::DeleteSale | JobKind::CatchUp) || !self.is_done();
        (!stays).then(|| self.touched_at.plus_seconds(KEEP_SECONDS))
    }

    pub fn fail(&mut self, reservation: ReservationId, code: &str) {
        if self.failed.len() < MAX_FAILURES_LISTED {
            self.failed.push(Failure {
                reservation,
                code: code.to_owned(),
            });
        } else {
            self.more_failed += 1;
        }
    }

    /// Goes on at `cursor`, or without one, with the next stage.
    pub fn advance(&mut self, cursor: Option<String>) {
        if cursor.is_none() && !self.stages.is_empty() {
            self.stages.remove(0);
        }
        self.cursor = cursor.unwrap_or_default();
    }
}
