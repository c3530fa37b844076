//! What was used, in US dollars: us-east-1's list prices, with no free tier.

use std::collections::BTreeMap;

use anyhow::{Context, bail, ensure};
use berth_runtime::Function;
use berth_sim::{Invocations, cloud::Usage};
use yaml_rust2::YamlLoader;

// Each is the price of a million.
const GATEWAY_REQUESTS: f64 = 1.00;
const INVOCATIONS: f64 = 0.20;
const X86_GIGABYTE_SECONDS: f64 = 16.6667;
const ARM_GIGABYTE_SECONDS: f64 = 13.3334;
const WRITE_UNITS: f64 = 0.625;
const READ_UNITS: f64 = 0.125;
const QUEUE_CALLS: f64 = 0.40;
const CLOUDFRONT_REQUESTS: f64 = 1.00;
const FIREWALL_REQUESTS: f64 = 0.60;
const LOGGED_BYTES: f64 = 0.50 * 1e6 / (1u64 << 30) as f64;

/// The simulation has no CPU time, so this much is added for each invocation, and for each call that it makes.
const INVOCATION_SECONDS: f64 = 0.002;
const CALL_SECONDS: f64 = 0.0005;
/// A poller receives, and deletes, this many messages in one call at most.
const MESSAGES_A_CALL: f64 = 10.0;
/// What Lambda itself logs of an invocation.
const PLATFORM_LINES: &str = "START RequestId: 00000000-0000-0000-0000-000000000000 Version: $LATEST\n\
    END RequestId: 00000000-0000-0000-0000-000000000000\n\
    REPORT RequestId: 00000000-0000-0000-0000-000000000000\tDuration: 12.34 ms\tBilled Duration: 13 ms\t\
    Memory Size: 512 MB\tMax Memory Used: 32 MB\t\n";

const TEMPLATE: &str = include_str!("../../../../infra/template.yaml");

#[derive(Default)]
pub(super) struct Used {
    /// To the API, whoever answered them.
    pub(super) requests: usize,
    pub(super) gateway_requests: usize,
    pub(super) invocations: BTreeMap<Function, Invocations>,
    pub(super) store: Usage,
    /// By the functions' own code, but for their metrics, and by the gateway.
    pub(super) logged_bytes: usize,
}

/// For a million stories.
pub(super) struct Bill {
    pub(super) gateway: f64,
    pub(super) lambda: f64,
    pub(super) table: f64,
    pub(super) queues: f64,
    /// These three are not in the total.
    pub(super) cloudfront: f64,
    pub(super) firewall: f64,
    pub(super) logs: f64,
}

impl Bill {
    /// So many `stories` have `used` this, and each fetched so many `files` too.
    pub(super) fn of(used: &Used, stories: f64, files: usize) -> anyhow::Result<Self> {
        let Used { store, .. } = used;
        let mut invocations = 0.0;
        let mut batches = 0.0;
        let mut seconds = store.calls as f64 * CALL_SECONDS;
        let mut logged_bytes = used.logged_bytes as f64;
        for (function, own) in &used.invocations {
            let count = own.count as f64;
            invocations += count;
            batches += function.spec().consumes.map_or(0.0, |_| count);
            seconds += own.time.as_secs_f64() + count * INVOCATION_SECONDS;
            logged_bytes += own.metric_bytes as f64 + count * PLATFORM_LINES.len() as f64;
        }

        // The last receive and the last delete of each batch are taken to be nearly empty.
        let sends = store.queue_calls as f64;
        let queue_calls = sends + 2.0 * (sends / MESSAGES_A_CALL + batches);
        let at_the_edge = used.requests as f64 / stories + files as f64;
        Ok(Self {
            gateway: used.gateway_requests as f64 * GATEWAY_REQUESTS / stories,
            lambda: (invocations * INVOCATIONS + seconds * function_seconds()?) / stories,
            table: (store.write_units * WRITE_UNITS + store.read_units * READ_UNITS) / stories,
            queues: queue_calls * QUEUE_CALLS / stories,
            cloudfront: at_the_edge * CLOUDFRONT_REQUESTS,
            firewall: at_the_edge * FIREWALL_REQUESTS,
            logs: logged_bytes * LOGGED_BYTES / stories,
        })
    }

    pub(super) fn total(&self) -> f64 {
        self.gateway + self.lambda + self.table + self.queues
    }
}

/// The price of a million seconds of a function, as the template deploys it by default.
fn function_seconds() -> anyhow::Result<f64> {
    let documents = YamlLoader::load_from_str(TEMPLATE)?;
    let template = documents.first().context("the template is empty")?;
    let mut resources = template["Resources"].as_hash().into_iter().flatten();
    ensure!(
        resources.all(|(_, resource)| resource["Properties"]["MemorySize"].is_badvalue()),
        "the template no longer gives all functions one memory size"
    );
    let megabytes = template["Globals"]["Function"]["MemorySize"].as_i64();
    let gigabytes = megabytes.context("the template gives no memory size")? as f64 / 1024.0;
    let gigabyte_seconds = match template["Parameters"]["Architecture"]["Default"].as_str() {
        Some("x86_64") => X86_GIGABYTE_SECONDS,
        Some("arm64") => ARM_GIGABYTE_SECONDS,
        other => bail!("no price is known for the architecture {other:?}"),
    };
    Ok(gigabyte_seconds * gigabytes)
}
