//! A scripted HTTP server on loopback, for answers that `berth dev` never gives.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use reqwest::Url;
use serde_json::{Value, json};

use crate::support::{Finished, berth_at, finish};

const DEV_TOKENS: &str = "/dev/tokens";

#[derive(Clone, Debug)]
pub(crate) struct Request {
    /// The mock's own address.
    pub(crate) origin: String,
    pub(crate) path: String,
    /// Of the query, or of the body if that is a form.
    pub(crate) fields: HashMap<String, String>,
    pub(crate) headers: HashMap<String, String>,
    /// Null unless it is JSON.
    pub(crate) body: Value,
}

pub(crate) enum Reply {
    Json(u16, Value),
    /// A problem with this status, code and `Retry-After`.
    Later(u16, &'static str, u32),
    HangUp,
}

pub(crate) struct Mock {
    pub(crate) url: String,
    seen: Arc<Mutex<Vec<Request>>>,
    ignored: Option<&'static str>,
}

impl Mock {
    /// The script is also told how many requests for the same path came before.
    pub(crate) fn start(script: impl Fn(&Request, usize) -> Reply + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            seen: Arc::default(),
            ignored: None,
        };
        let origin = mock.url.clone();
        let seen = Arc::clone(&mock.seen);
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let Some(request) = read(&stream, &origin) else {
                    continue;
                };
                let earlier = seen
                    .lock()
                    .unwrap()
                    .iter()
                    .filter(|other| other.path == request.path)
                    .count();
                seen.lock().unwrap().push(request.clone());
                write(stream, script(&request, earlier));
            }
        });
        mock
    }

    /// A deployed stack as one without a token sees it: there is no `/dev/tokens`, and asking for it is not recorded.
    pub(crate) fn deployed(script: impl Fn(&Request, usize) -> Reply + Send + 'static) -> Self {
        let mock = Self::start(move |request, earlier| match request.path.as_str() {
            DEV_TOKENS => Reply::Json(404, json!({"message": "Not Found"})),
            _ => script(request, earlier),
        });
        Self {
            ignored: Some(DEV_TOKENS),
            ..mock
        }
    }

    pub(crate) fn run(&self, args: &[&str]) -> Finished {
        finish(&mut berth_at(&self.url, args))
    }

    pub(crate) fn seen(&self) -> Vec<Request> {
        let mut seen = self.seen.lock().unwrap().clone();
        seen.retain(|request| Some(request.path.as_str()) != self.ignored);
        seen
    }
}

pub(crate) fn page(items: Value, next: Option<&str>) -> Reply {
    Reply::Json(200, json!({"items": items, "next": next}))
}

fn read(stream: &TcpStream, origin: &str) -> Option<Request> {
    let mut reader = BufReader::new(stream);
    let head: Vec<String> = (&mut reader)
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let mut url = Url::parse(origin).ok()?.join(head.first()?.split(' ').nth(1)?).ok()?;
    let headers = head.iter().filter_map(|line| line.split_once(": "));
    let headers: HashMap<_, _> = headers
        .map(|(name, value)| (name.to_lowercase(), value.to_owned()))
        .collect();
    let length = headers
        .get("content-length")
        .map_or(0, |length| length.parse().unwrap());
    let body = std::io::read_to_string(reader.take(length)).ok()?;
    if headers.get("content-type").is_some_and(|kind| kind.contains("form")) {
        url.set_query(Some(&body));
    }
    let fields = url.query_pairs().into_owned().collect();
    Some(Request {
        origin: origin.to_owned(),
        path: url.path().to_owned(),
        fields,
        headers,
        body: serde_json::from_str(&body).unwrap_or_default(),
    })
}

fn write(mut stream: TcpStream, reply: Reply) {
    let (status, header, body) = match reply {
        Reply::Json(status, body) => (status, String::new(), body),
        Reply::Later(status, code, seconds) => (status, format!("Retry-After: {seconds}\r\n"), json!({"code": code})),
        Reply::HangUp => return,
    };
    let body = body.to_string();
    let head = format!(
        "HTTP/1.1 {status} Mock\r\n{header}Content-Length: {}\r\nConnection: close",
        body.len()
    );
    // The command may have gone, as when it is interrupted.
    let _ = stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes());
}
