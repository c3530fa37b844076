//! What whole stories cost: the storefront's recorded requests, replayed against the real handlers and priced as the
//! templates deploy them.

mod bill;
mod buying;
mod cdn;
mod recording;
mod searching;
mod stack;
mod trains;
mod visitor;
mod watching;

use std::time::Duration;

use berth_runtime::Function;
use berth_sim::in_virtual_time;
use bill::{Bill, Used};
use buying::{Arrivals, Ending};
use recording::{ABANDONED, LOSER, PURCHASE, Recording, SEARCH, WATCHING};
use searching::Searches;
use stack::{Front, Stack};
use tokio::time::sleep;

use crate::report::{
    Report,
    Target::{self, AtMost},
};

/// Stripe opens 25 checkouts a second at most.
const RUSH: Arrivals = Arrivals {
    a_second: 20,
    seconds: 60,
};
const WATCHERS: usize = 100_000;
const SEARCHED_DAYS: i32 = 3;

pub(crate) fn in_a_crowd(report: &mut Report) -> anyhow::Result<()> {
    let buy = |ending, front| async move |story: &Recording| buying::replay(story, ending, front, RUSH).await;
    let amid = Front::CdnAmidWatchers;
    price(
        report,
        "Paid purchases",
        PURCHASE,
        AtMost(28.0),
        buy(Ending::Paid, amid),
    )?;
    let unwatched = buy(Ending::Paid, Front::Cdn);
    price(
        report,
        "Paid purchases, with nobody else watching",
        PURCHASE,
        Target::None,
        unwatched,
    )?;
    price(
        report,
        "Abandoned holds",
        ABANDONED,
        Target::None,
        buy(Ending::Expired, amid),
    )?;
    price(report, "Losers", LOSER, Target::None, buy(Ending::SoldOut, amid))?;

    let times = [2, 4].map(Duration::from_secs);
    let watch = async |story: &Recording| watching::replay(story, Front::Cdn, WATCHERS, times).await;
    price(report, "Minutes on the sale page", WATCHING, AtMost(5.0), watch)?;

    for (a_second, seconds, target) in [(20.0, 60, AtMost(15.0)), (1.0, 300, Target::None)] {
        let searches = Searches {
            a_second,
            days: SEARCHED_DAYS,
            warm_up_and_window: [Duration::from_secs(seconds); 2],
        };
        let search = async |story: &Recording| searching::replay(story, Front::Cdn, &searches).await;
        price(
            report,
            &format!("Searches, {a_second} a second"),
            SEARCH,
            target,
            search,
        )?;
    }
    Ok(())
}

/// Few enough buyers for `cargo test`. They share a tick and the first reads among fewer, so each costs a little more.
pub(crate) fn quick(report: &mut Report) -> anyhow::Result<()> {
    let few = Arrivals { seconds: 2, ..RUSH };
    let buy = async |story: &Recording| buying::replay(story, Ending::Paid, Front::CdnAmidWatchers, few).await;
    price(report, "A few paid purchases", PURCHASE, AtMost(28.5), buy)
}

/// Nothing is shared here, so sixty visitors are enough.
pub(crate) fn cold(report: &mut Report) -> anyhow::Result<()> {
    let trickle = Arrivals { a_second: 1, ..RUSH };
    let buy = |ending| async move |story: &Recording| buying::replay(story, ending, Front::Cold, trickle).await;
    price(report, "Cold paid purchases", PURCHASE, Target::None, buy(Ending::Paid))?;
    price(
        report,
        "Cold abandoned holds",
        ABANDONED,
        Target::None,
        buy(Ending::Expired),
    )?;
    price(report, "Cold losers", LOSER, Target::None, buy(Ending::SoldOut))?;

    let times = [0, 60].map(Duration::from_secs);
    let watch = async |story: &Recording| watching::replay(story, Front::Cold, 60, times).await;
    price(report, "Cold minutes on the sale page", WATCHING, Target::None, watch)?;

    let searches = Searches {
        a_second: 1.0,
        days: 1,
        warm_up_and_window: [0, 60].map(Duration::from_secs),
    };
    let search = async |story: &Recording| searching::replay(story, Front::Cold, &searches).await;
    price(report, "Cold searches", SEARCH, Target::None, search)
}

/// What so many stories have used.
struct Replay {
    used: Used,
    stories: f64,
    query_instances: usize,
}

impl Replay {
    fn of(stack: &Stack, stories: f64) -> Self {
        Self {
            used: stack.take_used(),
            stories,
            query_instances: stack.world.idle_instances(Function::Query),
        }
    }

    /// Meters a window in the midst of a `crowd`, in which so many `stories` begin and as many end.
    async fn while_steady(
        stack: &Stack,
        crowd: impl Future<Output = anyhow::Result<()>>,
        [warm_up, window]: [Duration; 2],
        stories: f64,
    ) -> anyhow::Result<Self> {
        let metering = async {
            sleep(warm_up).await;
            stack.take_used();
            sleep(window).await;
            Ok(Self::of(stack, stories))
        };
        Ok(tokio::try_join!(biased; metering, crowd)?.0)
    }
}

fn price(
    report: &mut Report,
    what: &str,
    recorded: &str,
    target: Target,
    replay: impl AsyncFnOnce(&Recording) -> anyhow::Result<Replay>,
) -> anyhow::Result<()> {
    let story: Recording = serde_json::from_str(recorded)?;
    let replay = in_virtual_time(replay(&story))?;
    let Replay { used, stories, .. } = &replay;
    let bill = Bill::of(used, *stories, story.files)?;

    report.modelled(&format!("{what}: US dollars a million"), bill.total(), target);
    let details = [
        ("of those, the gateway", bill.gateway),
        ("of those, Lambda", bill.lambda),
        ("of those, the table", bill.table),
        ("of those, the queues", bill.queues),
        ("beside those, CloudFront", bill.cloudfront),
        ("beside those, WAF", bill.firewall),
        ("beside those, logs", bill.logs),
        ("API requests of one", used.requests as f64 / stories),
        ("gateway requests of one", used.gateway_requests as f64 / stories),
        ("write units of one", used.store.write_units / stories),
        ("read units of one", used.store.read_units / stories),
        ("warm instances of query", replay.query_instances as f64),
    ];
    for (name, value) in details {
        report.modelled(&format!("{what}: {name}"), value, Target::None);
    }
    Ok(())
}
