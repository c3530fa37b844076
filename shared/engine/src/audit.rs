//! Audits a sale: page by page for `berth audit`, or in one request for the console.

use std::time::Duration;

use berth_domain::{
    Sale,
    audit::{Books, ClockFact, Evidence, PAUSE_MILLIS, Report, SaleFact},
    job::{JobId, JobKind},
};
use tokio::time::{Instant, sleep};

use crate::{Cursor, Engine, Paged, Paging, Result, catalog, jobs::catch_up};

/// Two passes and the pause between them must fit the function's 29 seconds, and its memory.
const TIME_A_PASS: Duration = Duration::from_secs(11);
const MAX_FACTS: usize = 100_000;
const FACTS_A_PAGE: usize = 1000;
/// Each kind of finding is cut to this many, so that the answer stays small.
const MAX_FINDINGS: usize = 1000;

pub async fn evidence(engine: &Engine, sale: &Sale, paging: &Paging) -> Result<Paged<Evidence>> {
    let clock = Evidence::Clock(ClockFact { now: engine.now() });
    let mut facts = vec![clock];
    // It is read before all else, so that what it calls done was done before the reservations were read.
    if paging.cursor == Cursor::default() {
        facts.push(Evidence::Sale(sale_fact(engine, sale).await?));
    }
    let page = engine.store.evidence(sale, paging).await?;
    facts.extend(page.items);
    Ok(Paged {
        items: facts,
        next: page.next,
    })
}

async fn sale_fact(engine: &Engine, sale: &Sale) -> Result<SaleFact> {
    let cancelling = engine
        .store
        .job(&JobId::of_sale(JobKind::CancelSale, sale.id()))
        .await?;
    Ok(SaleFact {
        revision: sale.settings.revision(),
        changed_at: sale.edition().made_at,
        cancelled: sale.is_cancelled(),
        cancellation_done: cancelling.is_some_and(|job| job.is_done()),
        caught_up: catch_up::is_done(engine).await?,
        quotas: sale.quotas().map(Into::into).collect(),
    })
}

/// `None` if the sale is too large for one request.
pub async fn audit(engine: &Engine, sale: &Sale) -> Result<Option<Report>> {
    let Some(first) = pass(engine, sale).await? else {
        return Ok(None);
    };
    if first.is_settled() {
        return Ok(Some(first.report(sale.id().clone(), None)));
    }

    sleep(Duration::from_millis(PAUSE_MILLIS)).await;
    let sale = &catalog::sale(engine, sale.id()).await?;
    let Some(second) = pass(engine, sale).await? else {
        return Ok(None);
    };
    let mut report = second.report(sale.id().clone(), Some(&first));
    report.damage.truncate(MAX_FINDINGS);
    report.in_flight.truncate(MAX_FINDINGS);
    Ok(Some(report))
}

async fn pass(engine: &Engine, sale: &Sale) -> Result<Option<Books>> {
    let started = Instant::now();
    let mut books = Books::default();
    let mut facts = 0;
    let mut next = Some(Cursor::default());
    while let Some(cursor) = next {
        if facts > MAX_FACTS || started.elapsed() > TIME_A_PASS {
            return Ok(None);
        }
        let page = evidence(
            engine,
            sale,
            &Paging {
                cursor,
                limit: FACTS_A_PAGE,
            },
        )
        .await?;
        facts += page.items.len();
        books.extend(page.items);
        next = page.next;
    }
    Ok(Some(books))
}
