//! `berth rush`: a crowd of buyers, each going through the door and trying once to buy, as a good client would.

mod buyer;
mod report;
mod wishes;

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use berth_domain::{SaleId, Timestamp};
use clap::value_parser;
use futures_util::{StreamExt, TryStreamExt, stream};
use rand::SeedableRng;
use rand::rngs::StdRng;
use serde::Deserialize;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;

use self::buyer::{Buyer, Crowd};
use self::report::Tally;
use self::wishes::{Sale, Wishes};
use crate::api::{Api, is_token};
use crate::{input, output};

const DEFAULT_BUYERS: u32 = 200;
const MAX_BUYERS: u32 = 100_000;
/// Room for the most buyers, with tokens of over 2 KB.
const MAX_TOKEN_FILE_BYTES: usize = 256 << 20;

#[derive(clap::Args)]
pub(crate) struct Args {
    sale: SaleId,

    /// How many buyers try, once each [default: 200, or one for each of --tokens]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_BUYERS)))]
    buyers: Option<u32>,

    /// How many buyers have a request under way at once
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = value_parser!(u16).range(1..=1000))]
    concurrency: u16,

    /// How many seats or units each buyer asks for
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(1..=20))]
    quantity: u8,

    /// Buyers' access tokens, one on each line; `berth dev` needs none
    #[arg(long, value_name = "FILE")]
    tokens: Option<PathBuf>,

    /// The longest that a buyer waits for the opening and their turn in the lottery
    #[arg(long, value_name = "SECONDS", default_value_t = 120, value_parser = value_parser!(u64).range(..=86_400))]
    max_wait: u64,

    /// Join the waiting list on `sold_out`
    #[arg(long)]
    wait: bool,

    /// Makes the choice of journeys and classes repeatable
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

pub(crate) async fn run(args: Args, api: Api, json: bool) -> anyhow::Result<()> {
    #[derive(Deserialize)]
    struct Health {
        now: Timestamp,
    }
    let sale: Sale = api.get(&format!("/v1/sales/{}", args.sale)).await?;
    ensure!(
        !args.wait || sale.waitlist,
        "{} has no waiting list; set its `waitlist` to true, or leave out --wait",
        args.sale
    );
    let wishes = Wishes::new(&sale, api.get::<Health>("/v1/health").await?.now, args.quantity);
    // Names buyers, keys and documents apart from those of any earlier rush.
    let run = format!("{:08x}", rand::random::<u32>());
    let tokens = match &args.tokens {
        Some(file) => tokens_from_file(file, args.buyers)?,
        None => tokens_from_dev(&api, &run, &args).await?,
    };

    let crowd = Arc::new(Crowd {
        api,
        sale: args.sale.clone(),
        challenged: sale.is_challenged(),
        joins_list: args.wait,
        max_wait: Duration::from_secs(args.max_wait),
        connections: Semaphore::new(args.concurrency.into()),
        solvers: Semaphore::new(std::thread::available_parallelism().map_or(1, NonZero::get)),
    });
    let mut rng = StdRng::seed_from_u64(args.seed.unwrap_or_else(rand::random));
    let bar = output::progress("Rushing", tokens.len() as u64);
    let started = Instant::now();
    let mut buyers = JoinSet::new();
    for (number, token) in tokens.into_iter().enumerate() {
        let key = format!("{run}-{number}");
        let wish = wishes.draw(&key, &mut rng);
        buyers.spawn(
            Buyer {
                crowd: Arc::clone(&crowd),
                token,
                key,
                wish,
            }
            .buy(),
        );
    }
    let mut tally = Tally::default();
    while let Some(attempt) = buyers.join_next().await {
        tally.add(attempt?);
        bar.set_message(format!("{} won", tally.won()));
        bar.inc(1);
    }
    drop(bar);

    let report = tally.report(&args.sale, started.elapsed());
    if json { output::json(&report) } else { report.print() }?;
    match report.first_failure {
        Some(cause) => bail!(
            "{} of {} buyers failed; the first: {cause}",
            report.failed,
            report.buyers
        ),
        None => Ok(()),
    }
}

fn tokens_from_file(file: &Path, buyers: Option<u32>) -> anyhow::Result<Vec<String>> {
    let name = file.display();
    let text = input::text(file, MAX_TOKEN_FILE_BYTES)?;
    let mut tokens = Vec::new();
    let lines = text
        .lines()
        .map(str::trim)
        .zip(1..)
        .filter(|(line, _)| !line.is_empty());
    for (line, number) in lines.take(buyers.unwrap_or(MAX_BUYERS + 1) as usize) {
        ensure!(is_token(line), "line {number} of {name} is not a token");
        tokens.push(line.to_owned());
    }
    let needed = buyers.unwrap_or(1) as usize;
    ensure!(
        tokens.len() >= needed,
        "{name} has {} tokens, too few for {needed} buyers",
        tokens.len()
    );
    ensure!(
        tokens.len() <= MAX_BUYERS as usize,
        "{name} has more than {MAX_BUYERS} tokens; pass --buyers"
    );
    Ok(tokens)
}

/// Signs everyone in before the clock starts.
async fn tokens_from_dev(api: &Api, run: &str, args: &Args) -> anyhow::Result<Vec<String>> {
    let buyers = args.buyers.unwrap_or(DEFAULT_BUYERS);
    let bar = output::progress("Signing in", buyers.into());
    stream::iter(0..buyers)
        .map(|number| async move {
            let token = api.dev_token(&format!("rush-{run}-{number}"), false).await?;
            token.context("only `berth dev` makes up buyers: pass --tokens with a file of buyers' access tokens")
        })
        .buffer_unordered(args.concurrency.into())
        .inspect(|_| bar.inc(1))
        .try_collect()
        .await
}
