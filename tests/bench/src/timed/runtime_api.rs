//! One loopback server that is all of AWS to a function's process: Lambda's runtime API, DynamoDB, SQS
//! and Secrets Manager.

use std::{convert::Infallible, path::Path, process::Stdio, sync::Arc, time::Duration};

use anyhow::Context;
use berth_local::{Gateway, Resources, wire::Reply};
use berth_runtime::Function;
use http_body_util::BodyExt;
use hyper::{body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use serde_json::{Value, json};
use tokio::{
    process::{Child, Command},
    sync::{Mutex, mpsc},
    task::JoinSet,
    time::timeout,
};

use super::{SEED, StandIns};

struct Server {
    stand_ins: Arc<StandIns>,
    events: Mutex<mpsc::Receiver<String>>,
    answers: mpsc::Sender<Value>,
}

/// A function's process. It ends when this is dropped.
pub(super) struct Process {
    pub(super) child: Child,
    events: mpsc::Sender<String>,
    answers: mpsc::Receiver<Value>,
    _server: JoinSet<()>,
}

impl Process {
    pub(super) fn start(binary: &Path, stand_ins: &Arc<StandIns>) -> anyhow::Result<Self> {
        let (events, waiting) = mpsc::channel(1);
        let (answered, answers) = mpsc::channel(1);
        let server = Arc::new(Server {
            stand_ins: stand_ins.clone(),
            events: Mutex::new(waiting),
            answers: answered,
        });
        let listener = Gateway::listen(0)?;
        let mut tasks = JoinSet::new();
        let address = listener.local_addr()?;
        let resources = &stand_ins.wiring.resources;
        tasks.spawn(async move {
            let mut connections = JoinSet::new();
            while let Ok((stream, _)) = listener.accept().await {
                let server = server.clone();
                let _ = stream.set_nodelay(true);
                let service = service_fn(move |request| server.clone().answer(request));
                connections.spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
            }
        });

        let environment = [
            ("AWS_LAMBDA_RUNTIME_API", &*address.to_string()),
            ("AWS_ENDPOINT_URL", &format!("http://{address}")),
            ("AWS_EC2_METADATA_DISABLED", "true"),
            ("AWS_ACCESS_KEY_ID", "test"),
            ("AWS_SECRET_ACCESS_KEY", "test"),
            ("AWS_REGION", "us-east-1"),
            ("AWS_LAMBDA_FUNCTION_NAME", "sell"),
            ("AWS_LAMBDA_FUNCTION_MEMORY_SIZE", "512"),
            ("AWS_LAMBDA_FUNCTION_VERSION", "1"),
            ("BERTH_STACK", "bench"),
            ("BERTH_TABLE", &resources.table),
        ];
        let child = Command::new(binary)
            .env_clear()
            .envs(environment)
            .envs(queues_and_secrets(resources))
            .stdout(Stdio::null())
            .kill_on_drop(true)
            .spawn();
        Ok(Self {
            child: child.with_context(|| format!("cannot run {}", binary.display()))?,
            events,
            answers,
            _server: tasks,
        })
    }

    /// The status that it answers the event with.
    pub(super) async fn invoke(&mut self, event: &Value) -> anyhow::Result<u64> {
        self.events.send(event.to_string()).await?;
        let answer = timeout(Duration::from_secs(20), self.answers.recv())
            .await?
            .context("the server stopped")?;
        answer["statusCode"]
            .as_u64()
            .with_context(|| format!("the function failed: {answer}"))
    }
}

/// The variables that name those of `sell`, in a stack without a CDN. A secret's id is its name.
fn queues_and_secrets(resources: &Resources) -> Vec<(String, String)> {
    let spec = Function::Sell.spec();
    let urls = [
        ("orders", &resources.orders_url),
        ("chores", &resources.chores_url),
        ("events", &resources.events_url),
        ("webhooks", &resources.webhooks_url),
    ];
    let queues = urls.into_iter().filter(|(name, _)| spec.sends.contains(name));
    let queues = queues.map(|(name, url)| (format!("BERTH_{}_QUEUE_URL", name.to_uppercase()), url.clone()));
    let secrets = spec.secrets.iter().filter(|name| **name != "origin");
    let secrets = secrets.map(|name| (format!("BERTH_{}_SECRET_ID", name.to_uppercase()), name.to_string()));
    queues.chain(secrets).collect()
}

impl Server {
    async fn answer(self: Arc<Self>, request: http::Request<Incoming>) -> Result<http::Response<String>, Infallible> {
        let reply = self
            .reply(request)
            .await
            .unwrap_or_else(|| Reply::error(500, "InternalFailure", "no reply"));
        let response = (http::Response::builder().status(reply.status))
            .header("lambda-runtime-aws-request-id", "1")
            .header("lambda-runtime-deadline-ms", "4000000000000")
            .header(
                "lambda-runtime-invoked-function-arn",
                "arn:aws:lambda:us-east-1:000000000000:function:sell",
            );
        Ok(response.body(reply.body).unwrap_or_default())
    }

    async fn reply(&self, request: http::Request<Incoming>) -> Option<Reply> {
        let (parts, body) = request.into_parts();
        let body = body.collect().await.ok()?.to_bytes();
        let target = parts
            .headers
            .get("x-amz-target")
            .and_then(|target| target.to_str().ok()?.split_once('.'));
        match target {
            Some(("AmazonSQS", operation)) => self.stand_ins.sqs.call(operation, body).await,
            Some(("secretsmanager", _)) => {
                let id = serde_json::from_slice::<Value>(&body).ok()?["SecretId"].take();
                Some(Reply {
                    status: 200,
                    body: json!({"SecretString": format!("{SEED}/{}", id.as_str()?)}).to_string(),
                })
            }
            Some((_, operation)) => self.stand_ins.dynamodb.call(operation, body).await,
            None if parts.uri.path().ends_with("/next") => Some(Reply {
                status: 200,
                body: self.events.lock().await.recv().await?,
            }),
            None => {
                self.answers.send(serde_json::from_slice(&body).ok()?).await.ok()?;
                Some(Reply {
                    status: 202,
                    body: String::new(),
                })
            }
        }
    }
}
