//! Audits a sale: page by page for `berth audit`, or in one request for the console.

use std::time::Duration;

use berth_domain::{
    Sale, Span,
    audit::{Books, ClockFact, Evidence, PAUSE_MILLIS, Report, SaleFact, WaiterFact},
    job::{JobId, JobKind},
    waitlist::{Needs, Queued},
    wish::MAX_ITEMS,
};
use berth_store::{LIST_SHARDS, ListId};
use futures_util::future::try_join_all;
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
        facts.extend(first_waiters(engine, sale).await?.into_iter().map(Evidence::Waiter));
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
        offering_since: sale
            .settings
            .opened_at
            .max(Some(sale.settings.opens_at.instant()))
            .filter(|_| sale.makes_offers(engine.now())),
        quotas: sale.quotas().map(Into::into).collect(),
    })
}

/// For each journey and quantity, whoever has waited longest.
async fn first_waiters(engine: &Engine, sale: &Sale) -> Result<Vec<WaiterFact>> {
    let now = engine.now();
    let mut facts = Vec::new();
    for stock in sale.stocks().filter(|_| sale.makes_offers(now)) {
        let open = Span::all(stock.plan.legs()).filter(|span| sale.check_waiting(*span, now).is_ok());
        let needs = Needs(open.map(|span| (span, MAX_ITEMS)).collect());
        let list = ListId::new(stock.sale, &stock.class.id);
        let reads: Vec<_> = (0..LIST_SHARDS)
            .map(|shard| engine.store.queue_heads(&list, shard, &needs))
            .collect();

        let heads = try_join_all(reads).await?.into_iter().flatten();
        let mut firsts: Vec<Queued> = heads.filter_map(|head| head.rows.first().copied()).collect();
        firsts.sort_by_key(|first| (first.need, *first));
        firsts.dedup_by_key(|first| first.need);
        facts.extend(firsts.into_iter().map(|first| WaiterFact::new(stock, first, now)));
    }
    Ok(facts)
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
