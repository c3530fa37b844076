//! A load generator that takes as little of the shared cores as it can: requests are made beforehand,
//! and of an answer only the status is read.

use std::{
    net::SocketAddr,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use anyhow::{Context, ensure};
use berth_local::{Tokens, Wiring};
use futures_util::future::try_join_all;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
};

use crate::demand::Wish;

/// Each wish as the bytes of its own buyer's request.
pub(super) fn requests(wiring: &Wiring, wishes: &[Wish], keyed: bool) -> anyhow::Result<Arc<[String]>> {
    let tokens = Tokens::new(&wiring.keys, wiring.clock.clone())?;
    let request = |(number, wish): (usize, &Wish)| {
        let call = wish.call(wiring, number, keyed)?;
        let token = tokens
            .issue(call.identity.context("no buyer")?.sub, false)
            .ok()
            .context("no token")?;
        let headers: String = call
            .headers
            .iter()
            .map(|(name, value)| format!("{name}: {value}\r\n"))
            .collect();
        let target = call.target;
        let length = call.body.len();
        let body = String::from_utf8(call.body)?;
        Ok(format!(
            "POST {target} HTTP/1.1\r\nhost: 127.0.0.1\r\nauthorization: Bearer {token}\r\n{headers}content-length: {length}\r\n\r\n{body}"
        ))
    };
    wishes.iter().enumerate().map(request).collect()
}

pub(super) struct Connection(BufReader<TcpStream>);

impl Connection {
    pub(super) async fn open(address: SocketAddr) -> anyhow::Result<Self> {
        let stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        Ok(Self(BufReader::new(stream)))
    }

    pub(super) async fn send(&mut self, request: &str) -> anyhow::Result<u16> {
        self.0.write_all(request.as_bytes()).await?;
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            ensure!(self.0.read_line(&mut head).await? > 0, "the server hung up");
        }
        let length = head
            .lines()
            .find_map(|line| line.strip_prefix("content-length: "))
            .context("no length")?;
        self.0.read_exact(&mut vec![0; length.parse()?]).await?;
        Ok(head.get(9..12).context("no status")?.parse()?)
    }
}

/// Sends `count` requests, going round the list, over so many connections. Returns each one's place in
/// the list and its status.
pub(super) async fn flood(
    address: SocketAddr,
    requests: &Arc<[String]>,
    count: usize,
    connections: usize,
) -> anyhow::Result<Vec<(usize, u16)>> {
    let next = Arc::new(AtomicUsize::new(0));
    let work = |_| {
        let requests = requests.clone();
        let next = next.clone();
        tokio::spawn(async move {
            let mut connection = Connection::open(address).await?;
            let mut statuses = Vec::new();
            while let Some(number) = Some(next.fetch_add(1, Ordering::Relaxed)).filter(|number| *number < count) {
                let place = number % requests.len();
                statuses.push((place, connection.send(&requests[place]).await?));
            }
            anyhow::Ok(statuses)
        })
    };
    Ok(try_join_all((0..connections).map(work))
        .await?
        .into_iter()
        .collect::<anyhow::Result<Vec<_>>>()?
        .concat())
}
