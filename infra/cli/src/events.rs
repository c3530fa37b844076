//! `berth events`: prints the feed. The cursor moves only over events that have been written out, so whoever goes on
//! from it may see an event twice but misses none.

mod cursor_file;
mod feed;

use std::{path::PathBuf, time::Duration};

use berth_domain::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use self::feed::{Feed, Place};
use crate::{api::Api, output, sale::text};

const POLL_EVERY: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Keep waiting for new events, until Ctrl-C
    #[arg(long, short)]
    follow: bool,

    /// Start after this cursor [default: the feed's start]
    #[arg(long, conflicts_with_all = ["from_now", "cursor_file"])]
    cursor: Option<String>,

    /// Start at the feed's end
    #[arg(long)]
    from_now: bool,

    /// Go on from the cursor in this file if it exists, and keep it up to date
    #[arg(long, value_name = "FILE")]
    cursor_file: Option<PathBuf>,
}

pub(crate) async fn run(args: Args, api: &Api, json: bool) -> anyhow::Result<()> {
    let cursor = match &args.cursor_file {
        Some(path) => cursor_file::read(path)?,
        None => args.cursor.clone(),
    };
    let mut place = match cursor {
        Some(cursor) => Place::After(cursor),
        None if args.from_now => Place::End,
        None => Place::Start,
    };

    let outcome = tokio::select! {
        biased;
        Ok(()) = tokio::signal::ctrl_c() => match args.follow {
            true => Ok(()),
            false => Err(anyhow::anyhow!("interrupted")),
        },
        outcome = print_from(&mut place, &args, api, json) => outcome,
    };
    // A cursor that was given and has not moved is nothing new, and may be the very one that was refused.
    if let Place::Reached(cursor) = place
        && args.cursor_file.is_none()
    {
        output::note(format_args!("Go on with: --cursor {cursor}"));
    }
    outcome
}

async fn print_from(place: &mut Place, args: &Args, api: &Api, json: bool) -> anyhow::Result<()> {
    let feed = Feed {
        api,
        outlasts_outages: args.follow,
    };
    let started_at = server_time(api).await?;
    loop {
        let page = feed.page(place).await?;
        let lines: String = page.items.iter().map(|event| line(event, json) + "\n").collect();
        if !output::piece(lines.as_bytes())? {
            return Ok(());
        }
        if let Some(path) = &args.cursor_file {
            cursor_file::write(path, &page.cursor)?;
        }
        *place = Place::Reached(page.cursor);

        // A busy feed never gives an empty page, so one with only newer events ends the reading too.
        let is_newer = |event: &Value| Timestamp::deserialize(&event["timestamp"]).is_ok_and(|at| at > started_at);
        if !args.follow && page.items.iter().all(is_newer) {
            return Ok(());
        }
        if page.items.is_empty() {
            tokio::time::sleep(POLL_EVERY).await;
        }
    }
}

async fn server_time(api: &Api) -> anyhow::Result<Timestamp> {
    #[derive(Deserialize)]
    struct Health {
        now: Timestamp,
    }
    Ok(api.get::<Health>("/v1/health").await?.now)
}

fn line(event: &Value, json: bool) -> String {
    if json {
        return event.to_string();
    }
    let data = event["data"].as_object().into_iter().flatten();
    let data: Vec<String> = data.map(|(name, value)| format!("{name}={}", text(value))).collect();
    output::harmless(format_args!(
        "{}  {:22}  {}",
        text(&event["timestamp"]),
        text(&event["type"]),
        data.join(" ")
    ))
}
