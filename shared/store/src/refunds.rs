//! The operator's list of refunds that are due or have failed. A [commit](Store::commit) keeps it in step.

use berth_domain::{RefundId, reservation::Refund};

use crate::{
    Paged, Paging, Result, Store,
    keys::{self, REFUND_SHARDS},
    records::RefundRecord,
    table::Slice,
};

/// How many reads one page may take. Reads may end early, so it is more than there are shards.
const MAX_READS: usize = 64;

impl Store {
    pub async fn owed_refunds(&self, paging: &Paging) -> Result<Paged<(RefundId, Refund)>> {
        paging.cursor.check(REFUND_SHARDS.into())?;
        let mut page = Paged {
            items: Vec::new(),
            next: Some(paging.cursor.clone()),
        };
        for _ in 0..MAX_READS {
            let room = paging.limit.saturating_sub(page.items.len());
            let Some(cursor) = page.next.clone().filter(|_| room > 0) else {
                break;
            };

            let pk = keys::refund_partition(cursor.part as u8);
            let slice = Slice {
                pk: &pk,
                after: &cursor.after,
                limit: Some(room),
                ..Slice::default()
            };
            let (items, next) = self.query(slice).await?;
            page.next = cursor.advance(next, REFUND_SHARDS.into());
            for item in items.into_values() {
                let item = item?;
                page.items.push((item.parsed("sk")?, item.doc::<RefundRecord>()?));
            }
        }
        Ok(page)
    }
}
