//! Waiting for a job. The server does the work, so leaving does not stop it.

use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

use crate::{api::Api, output};

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const MAX_PAUSE: Duration = Duration::from_secs(1);
/// Several times what the largest sale takes to cancel.
const MAX_WAIT: Duration = Duration::from_secs(6 * 3600);
/// How often progress goes to a log, which cannot show a counter.
const NOTE_EVERY: Duration = Duration::from_secs(10);

#[derive(Deserialize, Serialize)]
pub(crate) struct Job {
    id: String,
    kind: String,
    state: String,
    pub(crate) done: usize,
    failed: Vec<Failure>,
    /// The failures beyond those listed.
    #[serde(default)]
    more_failed: usize,
}

#[derive(Deserialize, Serialize)]
struct Failure {
    reservation: String,
    code: String,
}

impl Job {
    /// Waits for the end, and shows progress under this label.
    pub(crate) async fn watch(self, api: &Api, label: &'static str) -> anyhow::Result<Self> {
        let counter = output::counter(label);
        let mut noted = Instant::now();
        let show = |job: &Self| {
            counter.set_position(job.done as u64);
            if counter.is_hidden() && noted.elapsed() >= NOTE_EVERY {
                output::note(format_args!("{label}: {} done", job.done));
                noted = Instant::now();
            }
        };
        self.wait(api, show).await
    }

    pub(crate) async fn wait(mut self, api: &Api, mut on_progress: impl FnMut(&Self)) -> anyhow::Result<Self> {
        let path = format!("/v1/admin/jobs/{}", self.id);
        let started = Instant::now();
        let mut pause = FIRST_PAUSE;
        while self.state != "done" {
            ensure!(
                started.elapsed() < MAX_WAIT,
                "stopped waiting after {} hours; the job goes on, at {path}",
                MAX_WAIT.as_secs() / 3600
            );
            on_progress(&self);
            tokio::time::sleep(pause).await;
            pause = MAX_PAUSE.min(pause * 2);
            self = api
                .get(&path)
                .await
                .with_context(|| format!("lost sight of the job, which goes on at {path}"))?;
        }
        Ok(self)
    }

    pub(crate) fn failures(&self) -> usize {
        self.failed.len() + self.more_failed
    }

    /// Prints the summary and the failures. If there are any it is an error, which `fate` ends.
    pub(crate) fn report(&self, summary: &str, fate: &str, json: bool) -> anyhow::Result<()> {
        if json {
            output::json(self)?;
        } else {
            output::line(summary)?;
            for Failure { reservation, code } in &self.failed {
                output::line(format_args!("  failed ({code}): {reservation}"))?;
            }
            if self.more_failed > 0 {
                output::line(format_args!("  failed: and {} more", self.more_failed))?;
            }
        }
        ensure!(
            self.failures() == 0,
            "{} {fate}",
            output::count(self.failures(), "reservation")
        );
        Ok(())
    }
}
