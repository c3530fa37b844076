//! One person, who makes a recording's requests and must get its answers.

use std::{collections::BTreeMap, rc::Rc, time::Duration};

use anyhow::{Context, ensure};
use berth_sim::{Answer, World, stripe};
use futures_util::future::try_join_all;
use tokio::time::{Instant, sleep_until};

use super::{recording::Step, stack::Stack};

const WEBHOOK: &str = "POST /v1/webhooks/stripe";
/// The storefront reads these lists to their end.
const WHOLE_LISTS: [&str; 2] = ["GET /v1/journeys", "GET /v1/connections"];
const MAX_PAGES: usize = 20;

pub(super) struct Visitor<'a> {
    stack: &'a Stack,
    number: usize,
    /// What stands for each name in braces.
    known: BTreeMap<&'static str, String>,
}

impl<'a> Visitor<'a> {
    pub(super) fn new(stack: &'a Stack, known: impl IntoIterator<Item = (&'static str, String)>) -> Self {
        Self {
            stack,
            number: stack.admit(),
            known: known.into_iter().collect(),
        }
    }

    /// The answer to each step.
    pub(super) async fn play(mut self, steps: &[Step], start: Instant) -> anyhow::Result<Vec<Rc<Answer>>> {
        let mut answers = Vec::new();
        for together in steps.chunk_by(Step::goes_with) {
            sleep_until(start + Duration::from_millis(together[0].at_millis)).await;
            for answer in try_join_all(together.iter().map(|step| self.take(step))).await? {
                self.learn(&answer);
                answers.push(answer);
            }
        }
        Ok(answers)
    }

    fn learn(&mut self, answer: &Answer) {
        let pass = answer.body["url"].as_str().and_then(|url| url.rsplit('/').next());
        let reservation = answer.body["id"].as_str().filter(|_| answer.status == 202);
        let checkout = answer.body["checkout_url"].as_str();
        for (name, value) in [("pass", pass), ("reservation", reservation), ("checkout", checkout)] {
            self.known.extend(value.map(|value| (name, value.to_owned())));
        }
    }

    async fn take(&self, step: &Step) -> anyhow::Result<Rc<Answer>> {
        let line = self.fill_in(&step.request)?;
        let first = self.send(step, &line).await?;
        if !WHOLE_LISTS.iter().any(|list| line.starts_with(list)) {
            return Ok(first);
        }

        let mut page = first.clone();
        for _ in 0..MAX_PAGES {
            match page.body["next"].as_str() {
                Some(cursor) => page = self.send(step, &format!("{line}&cursor={cursor}")).await?,
                None => return Ok(first),
            }
        }
        anyhow::bail!("{line} has no end")
    }

    async fn send(&self, step: &Step, line: &str) -> anyhow::Result<Rc<Answer>> {
        let world = &self.stack.world;
        // As long as Cognito's subjects and the storefront's keys are.
        let uuid = format!("00000000-0000-4000-8000-{:012}", self.number);
        let mut call = World::request(&uuid, line, &step.body);
        call.headers
            .extend(step.keyed.then(|| ("idempotency-key".to_owned(), uuid)));
        if line == WEBHOOK {
            let paid = world.stripe.complete(self.value_of("checkout")?, false);
            call.body = paid.context("the checkout is not open")?.to_string().into_bytes();
            let signature = stripe::sign(&call.body, world.clock.now());
            call.headers.insert("stripe-signature".to_owned(), signature);
        }

        let route = call.route().with_context(|| format!("{line} is no route"))?;
        let answer = self.stack.send(self.number, route, call).await;
        ensure!(answer.status == step.status, "{line} was told {}", answer.body);
        Ok(answer)
    }

    fn fill_in(&self, request: &str) -> anyhow::Result<String> {
        let mut pieces = request.split(['{', '}']);
        let mut line = pieces.next().unwrap_or_default().to_owned();
        while let Some((placeholder, text)) = pieces.next().zip(pieces.next()) {
            let value = match placeholder.split_once(':') {
                Some((name, letters)) => self.value_of(name)?.chars().take(letters.parse()?).collect(),
                None => self.value_of(placeholder)?.to_owned(),
            };
            line += &value.replace(' ', "+");
            line += text;
        }
        Ok(line)
    }

    fn value_of(&self, name: &str) -> anyhow::Result<&str> {
        let value = self.known.get(name).map(String::as_str);
        value.with_context(|| format!("the visitor knows no {name}"))
    }
}
