//! Lambda: instances that share no memory, take one event at a time, and may be frozen or killed at any await.

use std::{
    collections::{BTreeMap, BTreeSet},
    future::poll_fn,
    pin::pin,
    sync::{Arc, Mutex},
    task::Poll,
    time::Duration,
};

use aws_sdk_dynamodb::config::retry::RetryPartition;
use aws_smithy_runtime_api::client::auth::AuthSchemeId;
use berth_engine::{Clock, Metrics};
use berth_local::{Wiring, wire::Target};
use berth_runtime::{Function, metrics};
use berth_store::sdk;
use tokio::time::{Instant, sleep, timeout};

use crate::{
    Fault, Weather, World,
    cloud::{Cloud, Link},
    faults::lock,
};

pub(crate) const MAX_SKEW_MILLIS: usize = 2000;

pub(crate) struct Instance {
    pub(crate) function: berth_local::Instance,
    /// For the planted bug: the requests that this instance has called sold out.
    pub(crate) sold_out: Mutex<BTreeSet<String>>,
}

/// What Lambda and CloudWatch would charge one function for.
#[derive(Debug, Clone, Copy, Default)]
pub struct Invocations {
    pub count: u64,
    /// All of it is waiting, since virtual time stands still while code runs.
    pub time: Duration,
    pub metric_bytes: usize,
}

impl World {
    /// Each function's invocations that have ended since this was last called.
    pub fn take_invocations(&self) -> BTreeMap<Function, Invocations> {
        std::mem::take(&mut lock(&self.fleet.invocations))
    }

    /// How many warm instances of a function are waiting for work.
    pub fn idle_instances(&self, function: Function) -> usize {
        lock(&self.fleet.idle).get(&function).map_or(0, Vec::len)
    }
}

pub(crate) struct Fleet {
    cloud: Arc<Cloud>,
    weather: Arc<Weather>,
    template: Wiring,
    idle: Mutex<BTreeMap<Function, Vec<Arc<Instance>>>>,
    invocations: Arc<Mutex<BTreeMap<Function, Invocations>>>,
}

/// Clients for one instance. The SDK would otherwise share its retry budget across the whole process.
pub(crate) fn clients(cloud: &Arc<Cloud>, function: Function) -> (aws_sdk_dynamodb::Client, aws_sdk_sqs::Client) {
    let target = Target::InProcess(Arc::new(Link {
        cloud: cloud.clone(),
        function,
    }));
    let own = || RetryPartition::custom("instance").build();
    // Nothing here would check a signature.
    let unsigned = [AuthSchemeId::new("noAuth")];
    let dynamodb = target
        .dynamodb()
        .allow_no_auth()
        .auth_scheme_preference(unsigned.clone());
    let sqs = target.sqs().allow_no_auth().auth_scheme_preference(unsigned);
    (
        sdk::dynamodb(dynamodb.retry_partition(own())),
        sdk::sqs(sqs.retry_partition(own())),
    )
}

impl Fleet {
    pub(crate) fn new(cloud: Arc<Cloud>, weather: Arc<Weather>, template: Wiring) -> Self {
        Self {
            cloud,
            weather,
            template,
            idle: Mutex::default(),
            invocations: Arc::default(),
        }
    }

    /// Wiring for a new instance of a function.
    pub(crate) fn wiring(&self, function: Function) -> Wiring {
        let (dynamodb, sqs) = clients(&self.cloud, function);
        let clock = self.template.clock.clone();
        let skewed = self.weather.strikes(Fault::ClockSkew);
        let skew = if skewed {
            self.weather.between(0..=2 * MAX_SKEW_MILLIS) as i64 - MAX_SKEW_MILLIS as i64
        } else {
            0
        };
        Wiring {
            dynamodb,
            sqs,
            clock: Clock::new(move || clock.now().plus_millis(skew)),
            metrics: self.metered_metrics(function),
            ..self.template.clone()
        }
    }

    fn metered_metrics(&self, function: Function) -> Metrics {
        let Wiring { metrics, clock, .. } = self.template.clone();
        let invocations = self.invocations.clone();
        Metrics::new(move |metric| {
            let line = metrics::line(metric, "berth", clock.now()).to_string();
            lock(&invocations).entry(function).or_default().metric_bytes += line.len();
            metrics.record(metric);
        })
    }

    fn take(&self, function: Function) -> Arc<Instance> {
        let mut idle = lock(&self.idle);
        match idle.get_mut(&function).filter(|warm| !warm.is_empty()) {
            Some(warm) => warm.swap_remove(self.weather.between(0..=warm.len() - 1)),
            None => Arc::new(Instance {
                function: berth_local::Instance::new(function, &self.wiring(function)),
                sold_out: Mutex::default(),
            }),
        }
    }

    /// `None` if the instance was killed or timed out, and its memory with it.
    pub(crate) async fn run<F: Future>(
        &self,
        function: Function,
        work: impl FnOnce(Arc<Instance>) -> F,
    ) -> Option<F::Output> {
        let instance = self.take(function);
        let mut work = pin!(work(instance.clone()));
        let interrupted = async {
            for fault in [Fault::InstanceFrozen, Fault::InstanceKilled] {
                if !self.weather.strikes(fault) {
                    continue;
                }
                if let Some(output) = advance(work.as_mut(), self.waits_until_struck(function)).await {
                    return Some(output);
                }
                if fault == Fault::InstanceKilled {
                    return None;
                }
                sleep(self.weather.millis(200..=7000)).await;
            }
            Some(work.await)
        };
        let started = Instant::now();
        let outcome = timeout(Duration::from_secs(function.spec().timeout_seconds), interrupted).await;
        self.meter(function, started.elapsed());

        let output = outcome.ok().flatten()?;
        lock(&self.idle).entry(function).or_default().push(instance);
        Some(output)
    }

    fn meter(&self, function: Function, time: Duration) {
        let mut all = lock(&self.invocations);
        let invocations = all.entry(function).or_default();
        invocations.count += 1;
        invocations.time += time;
    }

    /// A sweeper may be deep in a job's page.
    fn waits_until_struck(&self, function: Function) -> usize {
        let is_deep = function == Function::Sweeper && self.weather.chance(0.5);
        self.weather.between(1..=if is_deep { 40 } else { 7 })
    }

    pub(crate) fn recycle(&self) {
        lock(&self.idle).clear();
    }
}

/// Lets a future run until it has waited so many times. `None` if it is not done by then.
async fn advance<F: Future>(mut future: std::pin::Pin<&mut F>, mut waits: usize) -> Option<F::Output> {
    poll_fn(|context| match future.as_mut().poll(context) {
        Poll::Ready(output) => Poll::Ready(Some(output)),
        Poll::Pending if waits <= 1 => Poll::Ready(None),
        Poll::Pending => {
            waits -= 1;
            Poll::Pending
        }
    })
    .await
}
