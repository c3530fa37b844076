//! `berth sale list`.

use super::find::{self, Filter, Row};
use crate::{api::Api, output};

pub(super) async fn run(api: &Api, filter: &Filter, json: bool) -> anyhow::Result<()> {
    if json {
        return output::json(&find::whole_sales(api, filter).await?);
    }
    let sales = find::rows(api, filter).await?;
    if sales.is_empty() {
        return output::line(if filter.is_empty() {
            "There are no sales."
        } else {
            "No sale matches."
        });
    }

    // The name goes last, where wide characters cannot push the other columns out of line.
    let mut rows = vec![["ID", "KIND", "STATE", "OPENS_AT", "NAME"].map(String::from)];
    rows.extend(sales.into_iter().map(cells));
    output::table(&rows)
}

fn cells(sale: Row) -> [String; 5] {
    let opens_at = sale.opens_at.map(String::from).unwrap_or_default();
    let mark = if sale.listed == Some(false) { " (unlisted)" } else { "" };
    [sale.id.to_string(), sale.kind, sale.state, opens_at, sale.name + mark]
}
