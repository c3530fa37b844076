//! Makes the sales that an earlier release defined findable by date and word, by their stations' words, and as
//! connections.
//!
//! It runs once a day, since such a sale can also be defined in mid-deploy or during a rollback. When there is none,
//! it costs two small reads for each hundred sales.

use berth_domain::job::{Job, JobId, JobKind, Stage};

use super::{Next, next_at, paging, start};
use crate::{Cursor, Engine, Error, Result, catalog, feed, support::listing};

const SALES_A_PAGE: usize = 100;
/// A train takes some dozens of writes, and a page must be done well within a lease.
const INDEXED_A_PAGE: usize = 10;

pub(super) async fn start_daily(engine: &Engine) -> Result<()> {
    let day = engine.now().seconds().div_euclid(86_400).to_string();
    if engine.memory.duties.get(&day).is_none() {
        // An earlier release may have done its own job of this day.
        let id = JobId::new(JobKind::IndexSales, &[&day, "format 3"]);
        let job = Job::new(id, JobKind::IndexSales, None, &[Stage::Index], engine.now());
        start(engine, &job).await?;
        feed::keep_numbering(engine).await?;
        engine.memory.duties.put(day, (), 0);
    }
    Ok(())
}

pub(super) async fn sales(engine: &Engine, job: &Job) -> Result<Next> {
    let mut page = engine.store.unfindable_sales(&paging(job, SALES_A_PAGE)?).await?;
    if page.items.len() > INDEXED_A_PAGE {
        page.items.truncate(INDEXED_A_PAGE);
        page.next = page.items.last().map(|id| Cursor::after(id.to_string()));
    }
    for id in &page.items {
        match catalog::load(engine, id).await {
            Ok(Some(sale)) if !sale.settings.deleted => {
                listing::enter(engine, &sale).await?;
            }
            Ok(_) => {}
            Err(Error::Damaged(cause)) => tracing::error!(cause, "a damaged sale cannot be made findable"),
            Err(error) => return Err(error),
        }
    }
    Ok(next_at(page.next))
}
