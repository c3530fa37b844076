//! `berth audit`: pages through a sale's evidence and judges it here, so that no sale is too large.

use std::{process::ExitCode, time::Duration};

use anyhow::Context;
use berth_domain::{
    SaleId,
    audit::{Books, Evidence, Finding, PAUSE_MILLIS, Report},
    text::money,
};

use crate::{
    api::{Api, Problem},
    output,
    sale::find::{self, Filter},
};

/// As text, only so many findings of a kind are listed. `--json` has them all.
const MAX_LISTED: usize = 50;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The sale's id [default: every sale]
    sale: Option<String>,
}

pub(crate) async fn run(args: Args, api: &Api, json: bool) -> anyhow::Result<ExitCode> {
    let sales = match &args.sale {
        Some(id) => vec![id.parse()?],
        None => {
            let rows = find::rows(api, &Filter::default()).await?;
            rows.into_iter().map(|row| row.id).collect()
        }
    };
    let mut reports = Vec::new();
    for sale in sales {
        let report = match audit(api, &sale).await {
            Err(error) if Problem::is(&error, "internal") => Report::unreadable(sale, &error.to_string()),
            // It has been deleted since it was listed.
            Err(error) if args.sale.is_none() && Problem::is(&error, "not_found") => continue,
            report => report.with_context(|| format!("cannot audit {sale}"))?,
        };
        if !json {
            print(&report)?;
        }
        reports.push(report);
    }

    let ok = reports.iter().all(|report| report.ok);
    match reports.as_slice() {
        [report] if json && args.sale.is_some() => output::json(report)?,
        _ if json => output::json(&serde_json::json!({"ok": ok, "sales": reports}))?,
        [] => output::line("There are no sales.")?,
        _ => {}
    }
    Ok(if ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

async fn audit(api: &Api, sale: &SaleId) -> anyhow::Result<Report> {
    let first = pass(api, sale).await?;
    if first.is_settled() {
        return Ok(first.report(sale.clone(), None));
    }
    tokio::time::sleep(Duration::from_millis(PAUSE_MILLIS)).await;
    Ok(pass(api, sale).await?.report(sale.clone(), Some(&first)))
}

async fn pass(api: &Api, sale: &SaleId) -> anyhow::Result<Books> {
    let path = format!("/v1/admin/sales/{sale}/evidence");
    let mut books = Books::default();
    let mut pages = api.pages(&path);
    while let Some(evidence) = pages.next::<Evidence>().await? {
        books.extend(evidence);
    }
    Ok(books)
}

fn print(report: &Report) -> anyhow::Result<()> {
    let Report {
        sale,
        seats,
        reservations,
        orders,
        ..
    } = report;
    let verdict = if report.ok { "sound" } else { "DAMAGED" };
    output::line(format_args!(
        "{sale}: {verdict}. {reservations} reservations, {orders} orders, {seats} seats or units used."
    ))?;
    if report.blocks > 0 {
        output::line(format_args!("  {} in force", output::count(report.blocks, "block")))?;
    }
    for (currency, totals) in &report.money {
        let [taken, kept, refunded, due] =
            [totals.taken, totals.kept, totals.refunded, totals.due].map(|sum| money(sum, currency));
        output::line(format_args!(
            "  taken {taken}; kept {kept}, refunded {refunded}, due {due}"
        ))?;
    }
    for count in &report.quotas {
        output::line(format_args!(
            "  offer {} of {}: {} taken of a quota of {}",
            count.offer, count.class, count.taken, count.quota
        ))?;
    }
    list("damage", &report.damage)?;
    list("in flight", &report.in_flight)
}

fn list(kind: &str, findings: &[Finding]) -> anyhow::Result<()> {
    for Finding {
        rule, subject, detail, ..
    } in findings.iter().take(MAX_LISTED)
    {
        output::line(format_args!("  {kind} ({rule}): {subject}: {detail}"))?;
    }
    match findings.len().saturating_sub(MAX_LISTED) {
        0 => Ok(()),
        more => output::line(format_args!("  {kind}: and {more} more")),
    }
}
