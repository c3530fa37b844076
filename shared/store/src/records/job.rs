//! A job's record.

use berth_domain::{
    ReservationId, Timestamp,
    job::{Failure, Job, JobId, JobKind, Stage},
};

use super::{
    plain::{BuyerIdRecord, SaleIdRecord},
    record,
};

record! {
    pub(crate) struct JobRecord for Job {
        always {
            id: JobId,
            kind: JobKind,
            sale: Option<SaleIdRecord>,
            stages: Vec<Stage>,
            cursor: String,
            old_entries: Vec<(String, String)>,
            total: u64,
            done: u64,
            failed: Vec<FailureRecord>,
            more_failed: u64,
            touched_at: Timestamp,
            leased: bool,
        }
        since 3 {
            buyer_digest: Option<String>,
            by: Option<BuyerIdRecord>,
        }
        elsewhere { revision }
    }
}

record! {
    struct FailureRecord for Failure {
        always {
            reservation: ReservationId,
            code: String,
        }
    }
}
