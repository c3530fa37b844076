//! Shows that a counter design is fit to be compared with: it sells all of its stock, and nothing twice.

use anyhow::{bail, ensure};
use berth_sim::cloud::TableSize;
use futures_util::future::try_join_all;

use super::shop::{Seller, Shop};
use crate::baselines::counter::Counter;

const STOCK: u32 = 50;
const BUYERS: usize = 80;

/// Each buyer asks, repeats the request, and then asks again under another key.
pub(super) async fn check(seller: Seller) -> anyhow::Result<()> {
    let Seller::Counter(design) = seller else {
        bail!("{seller} is checked by the simulation");
    };
    let counter = Counter {
        stock: STOCK,
        shards: design.shards.min(8),
        ..design
    };
    let shop = Shop::open(Seller::Counter(counter), TableSize::NEW).await?;
    let buy = async |buyer| {
        let instance = shop.instance();
        let mut request = shop.request(buyer)?;
        let first = shop.ask(&instance, &request).await?;
        if first.status != 202 {
            return Ok(0);
        }
        let repeat = shop.ask(&instance, &request).await?;
        ensure!(repeat.status == 202, "a repeat hid a win: {}", repeat.body);

        request
            .headers
            .insert("idempotency-key".to_owned(), "another".to_owned());
        let second = shop.ask(&instance, &request).await?;
        ensure!(second.status != 202, "a buyer went over the limit");
        Ok(1)
    };
    let wins: usize = try_join_all((0..BUYERS).map(buy)).await?.into_iter().sum();
    ensure!(wins == STOCK as usize, "{counter:?} sold {wins}");
    shop.audit(wins).await
}
