//! A check-and-decrement script in a `redis-server` of our own, which saves nothing to disk.

use std::{io::ErrorKind, process::Stdio, time::Duration};

use anyhow::{Context, bail, ensure};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufStream},
    net::TcpStream,
    process::{Child, Command},
    sync::Mutex,
};

const SCRIPT: &str =
    "if tonumber(redis.call('GET', KEYS[1]) or 0) < 1 then return 0 end redis.call('DECR', KEYS[1]) return 1";

pub(crate) struct Redis {
    port: u16,
    script: String,
    idle: Mutex<Vec<BufStream<TcpStream>>>,
    _server: Child,
}

impl Redis {
    /// `None` if `redis-server` is not installed.
    pub(crate) async fn start() -> anyhow::Result<Option<Self>> {
        let port = std::net::TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
        let mut command = Command::new("redis-server");
        command.args([
            "--bind",
            "127.0.0.1",
            "--port",
            &port.to_string(),
            "--save",
            "",
            "--appendonly",
            "no",
        ]);
        let server = match command.stdout(Stdio::null()).kill_on_drop(true).spawn() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            spawned => spawned?,
        };
        let redis = Self {
            port,
            script: String::new(),
            idle: Mutex::default(),
            _server: server,
        };
        for _ in 0..100 {
            match redis.command(&["SCRIPT", "LOAD", SCRIPT]).await {
                Ok(script) => return Ok(Some(Self { script, ..redis })),
                Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
            }
        }
        bail!("redis-server did not start")
    }

    /// Sends a command whose reply is one line: a status, a number or a short string.
    pub(crate) async fn command(&self, words: &[&str]) -> anyhow::Result<String> {
        let idle = self.idle.lock().await.pop();
        let mut connection = match idle {
            Some(connection) => connection,
            None => BufStream::new(TcpStream::connect(("127.0.0.1", self.port)).await?),
        };
        let arguments: String = words
            .iter()
            .map(|word| format!("${}\r\n{word}\r\n", word.len()))
            .collect();
        connection
            .write_all(format!("*{}\r\n{arguments}", words.len()).as_bytes())
            .await?;
        connection.flush().await?;

        let mut line = String::new();
        connection.read_line(&mut line).await?;
        ensure!(!line.starts_with('-'), "Redis refused: {line}");
        if line.starts_with('$') {
            line.truncate(1);
            connection.read_line(&mut line).await?;
        }
        self.idle.lock().await.push(connection);
        Ok(line.get(1..).context("Redis hung up")?.trim_end().to_owned())
    }

    pub(super) async fn take(&self, sale: &str) -> anyhow::Result<bool> {
        Ok(self.command(&["EVALSHA", &self.script, "1", sale]).await? == "1")
    }
}
