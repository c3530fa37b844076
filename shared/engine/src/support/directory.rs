//! What this instance knows of the directory, and what it tells the others.

use std::sync::Arc;

use berth_domain::{Block, Timestamp, directory::Page, sale::Stock};
use futures_util::future::join_all;
use tokio::time::Instant;

use crate::{Engine, Result};

/// A page, and when the read that it came from began by each of the two clocks.
#[derive(Debug, Clone)]
pub(crate) struct KnownPage {
    pub(crate) value: Arc<Page>,
    pub(crate) since: Instant,
    pub(crate) as_of: Timestamp,
}

/// What this instance last saw of a page, however long ago.
pub(crate) fn known(engine: &Engine, stock: Stock<'_>, number: u32) -> Option<KnownPage> {
    engine.memory.pages.get(&(stock.into(), number))
}

/// Every page, in order, and none of them read before `trust_from`.
pub(crate) async fn all(engine: &Engine, stock: Stock<'_>, trust_from: Instant) -> Result<Vec<KnownPage>> {
    let numbers: Vec<u32> = (0..stock.plan.pages()).collect();
    let recent = |page: &u32| known(engine, stock, *page).filter(|page| page.since >= trust_from);
    match numbers.iter().map(recent).collect() {
        Some(pages) => Ok(pages),
        None => read(engine, stock, &numbers).await,
    }
}

pub(crate) async fn read(engine: &Engine, stock: Stock<'_>, numbers: &[u32]) -> Result<Vec<KnownPage>> {
    let since = Instant::now();
    let pages = engine.store.pages(stock, numbers).await?;
    Ok(numbers
        .iter()
        .zip(pages)
        .map(|(number, page)| remember(engine, stock, *number, page, since))
        .collect())
}

fn remember(engine: &Engine, stock: Stock<'_>, number: u32, page: Page, since: Instant) -> KnownPage {
    let bytes = page.blocks.len() * (usize::from(stock.plan.legs()) + 80) + page.releases.len() * 24;
    let as_of = engine.now().plus_millis(-(since.elapsed().as_millis() as i64));
    let page = KnownPage {
        value: Arc::new(page),
        since,
        as_of,
    };
    if known(engine, stock, number).is_none_or(|known| known.since <= since) {
        engine.memory.pages.put((stock.into(), number), page.clone(), bytes);
    }
    page
}

/// Tells other instances what these blocks no longer fit, and learns their pages in return. The directory may
/// overstate, so a summary that is not written costs only another look. A block with a damaged seat gets none, or
/// the seat would stay hidden once it is mended.
pub(crate) async fn summarise<'a>(engine: &Engine, stock: Stock<'_>, blocks: impl IntoIterator<Item = &'a Block>) {
    let blocks: Vec<&Block> = blocks.into_iter().filter(|block| block.damage.is_empty()).collect();
    let pages = blocks.chunk_by(|one, other| stock.plan.page_of(one.number) == stock.plan.page_of(other.number));
    let writes: Vec<_> = pages
        .map(|blocks| summarise_on_one_page(engine, stock, blocks))
        .collect();
    join_all(writes).await;
}

async fn summarise_on_one_page(engine: &Engine, stock: Stock<'_>, blocks: &[&Block]) {
    let Some(number) = blocks.first().map(|block| stock.plan.page_of(block.number)) else {
        return;
    };
    let since = Instant::now();
    match engine.store.write_summaries(stock, number, blocks).await {
        Ok(Some(page)) => drop(remember(engine, stock, number, page, since)),
        Ok(None) => {}
        Err(error) => tracing::debug!(%error, "blocks were not summarised"),
    }
}
