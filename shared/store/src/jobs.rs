//! Jobs. A running one is in the `due` index, under a shard name that a format-1 sweeper never reads.

use berth_domain::{
    Timestamp,
    job::{Job, JobId},
};

use crate::{
    Result, Store, TTL_ATTRIBUTE,
    keys::{self, JOB_PREFIX},
    records::JobRecord,
    table::{Item, Write, number, text},
};

const SHARD: &str = "jobs";

pub(crate) fn encode(job: &Job) -> Result<Item> {
    let mut item = Item::new(&keys::job(&job.id)).with("revision", number(job.revision));
    if let Some(due_at) = job.due_at() {
        item = item
            .with("due_shard", text(SHARD))
            .with("due_at", number(due_at.millis()));
    }
    if let Some(forget_at) = job.forget_at() {
        item = item.with(TTL_ATTRIBUTE, number(forget_at.seconds()));
    }
    item.with_doc::<JobRecord>(job)
}

impl Store {
    pub async fn job(&self, id: &JobId) -> Result<Option<Job>> {
        let Some(item) = self.get(&keys::job(id)).await? else {
            return Ok(None);
        };
        Ok(Some(Job {
            revision: item.counter("revision")?,
            ..item.doc::<JobRecord>()?
        }))
    }

    /// False if it exists.
    pub async fn create_job(&self, job: &Job) -> Result<bool> {
        Ok(self.write(Write::create(encode(job)?)).await?.is_done())
    }

    /// Stores a new lease on a job as it was `read`. False if someone else has touched it since.
    pub async fn lease_job(&self, read: &Job, leased: &Job) -> Result<bool> {
        let write = Write::replace(encode(leased)?, "revision", read.revision).only_if("#due_at = :due_at");
        let due_at = read.due_at().map_or(0, Timestamp::millis);
        Ok(self.write(write.value(":due_at", number(due_at))).await?.is_done())
    }

    /// Stores the revision after the one that was read, whoever has the lease. False if someone else did so first.
    pub async fn save_job(&self, next: &Job) -> Result<bool> {
        Ok(self
            .write(Write::replace(encode(next)?, "revision", next.revision - 1))
            .await?
            .is_done())
    }

    pub async fn due_jobs(&self, now: Timestamp) -> Result<Vec<JobId>> {
        let names = self.due_by_name(SHARD, JOB_PREFIX, now).await?;
        Ok(names.iter().filter_map(|name| name.parse().ok()).collect())
    }
}
