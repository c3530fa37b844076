//! Running the command, and a `berth dev` to run it against.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use reqwest::Method;
use serde_json::{Value, json};
use tempfile::TempDir;

/// The command, cut off from the settings of whoever runs the tests.
pub(crate) fn berth(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_berth"));
    for (setting, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"BERTH_")) {
        command.env_remove(setting);
    }
    command
        .env("AWS_EC2_METADATA_DISABLED", "true")
        .env("BERTH_LOG", "warn")
        .args(args);
    command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

pub(crate) fn berth_at(url: &str, args: &[&str]) -> Command {
    let mut command = berth(args);
    command.env("BERTH_URL", url);
    command
}

#[derive(Debug)]
pub(crate) struct Finished {
    pub(crate) code: Option<i32>,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl From<Output> for Finished {
    fn from(output: Output) -> Self {
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self {
            code: output.status.code(),
            out,
            err,
        }
    }
}

pub(crate) fn finish(command: &mut Command) -> Finished {
    command.output().unwrap().into()
}

impl Finished {
    #[track_caller]
    pub(crate) fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{self:?}");
        self.out
    }

    #[track_caller]
    pub(crate) fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    #[track_caller]
    pub(crate) fn fails(self, code: i32, cause: &str) -> String {
        assert!(
            self.code == Some(code) && self.err.contains(cause),
            "not {code} with {cause:?}: {self:?}"
        );
        self.out
    }
}

/// A process that does not outlive its test.
pub(crate) struct Process(pub(crate) Child);

impl Process {
    /// Ends it without warning, as `kill -9` does.
    pub(crate) fn kill(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }

    pub(crate) fn finish(mut self) -> Finished {
        fn rest(pipe: Option<impl Read>) -> String {
            pipe.map(|pipe| std::io::read_to_string(pipe).unwrap())
                .unwrap_or_default()
        }
        let out = rest(self.0.stdout.take());
        let err = rest(self.0.stderr.take());
        Finished {
            code: self.0.wait().unwrap().code(),
            out,
            err,
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// The address in the first line of a pipe. The pipe stays open.
pub(crate) fn first_address(pipe: &mut impl Read) -> String {
    let mut line = String::new();
    BufReader::with_capacity(1, pipe).read_line(&mut line).unwrap();
    let start = line.find("http://").unwrap_or_else(|| panic!("no address in {line:?}"));
    line[start..]
        .split_whitespace()
        .next()
        .unwrap()
        .trim_end_matches(['/', '.', ','])
        .to_owned()
}

/// A folder for the files that a test hands to the command.
pub(crate) struct Files(TempDir);

impl Files {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        let path = PathBuf::from(self.path(name));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
        self.path(name)
    }
}

pub(crate) struct Dev {
    pub(crate) process: Process,
    pub(crate) url: String,
    pub(crate) files: Files,
    http: reqwest::Client,
}

impl Dev {
    pub(crate) fn start() -> Self {
        Self::start_on(Files::new())
    }

    /// Starts on the data that an earlier one left in these files, if any.
    pub(crate) fn start_on(files: Files) -> Self {
        let mut command = berth(&["dev", "--empty", "--port", "0", "--data", &files.path("data")]);
        let mut process = Process(command.stderr(Stdio::inherit()).spawn().unwrap());
        let mut stdout = process.0.stdout.take().unwrap();
        let url = first_address(&mut stdout);
        std::thread::spawn(move || std::io::copy(&mut stdout, &mut std::io::sink()));
        Self {
            process,
            url,
            files,
            http: http(),
        }
    }

    pub(crate) fn run(&self, args: &[&str]) -> Finished {
        finish(&mut berth_at(&self.url, args))
    }

    pub(crate) fn create(&self, id: &str, definition: &Value) {
        self.run(&[
            "sale",
            "create",
            id,
            &self.files.write("sale.json", definition.to_string()),
        ])
        .ok();
    }

    /// Runs `berth sale` with these words, none of which has a space.
    pub(crate) fn sale(&self, words: &str) -> Finished {
        self.run(&["sale"].into_iter().chain(words.split(' ')).collect::<Vec<_>>())
    }

    pub(crate) fn edit(&self, id: &str, contents: &Value, flags: &[&str]) -> Finished {
        let file = self.files.write("edit.json", contents.to_string());
        self.run(&[&["sale", "edit", id, &file], flags].concat())
    }

    /// The sale as it is now, which `sale show` may take two seconds to see.
    pub(crate) fn current(&self, id: &str) -> Value {
        self.edit(id, &json!({}), &["--json"]).json()
    }

    /// Wins, pays, and waits for the order.
    pub(crate) async fn buy(&self, sale: &str, buyer: &str, wish: &Value) -> Value {
        let won = self.win(sale, buyer, wish).await;
        let id = string(&won["id"]);
        let payment = json!({"payment_id": id, "amount": won["amount"], "currency": won["currency"]});
        self.post(
            &format!("/v1/admin/reservations/{id}/payments"),
            &self.token("admin").await,
            &payment,
        )
        .await;
        eventually(async || Some(self.read(&won).await).filter(|read| !read["order"].is_null())).await
    }

    pub(crate) async fn read(&self, reservation: &Value) -> Value {
        let path = format!("/v1/admin/reservations/{}", string(&reservation["id"]));
        success(self.request(Method::GET, &path).bearer_auth(self.token("admin").await)).await
    }

    pub(crate) fn orders(&self, sale: &str) -> Vec<Value> {
        serde_json::from_value(self.run(&["export", sale, "--list", "orders", "--json"]).json()).unwrap()
    }

    /// The order book, once it has this many orders.
    pub(crate) async fn await_orders(&self, sale: &str, count: usize) -> Vec<Value> {
        eventually(async || Some(self.orders(sale)).filter(|orders| orders.len() == count)).await
    }

    pub(crate) fn request(&self, method: Method, path: &str) -> reqwest::RequestBuilder {
        self.http.request(method, format!("{}{path}", self.url))
    }

    pub(crate) async fn get(&self, path: &str) -> Value {
        success(self.request(Method::GET, path)).await
    }

    pub(crate) async fn post(&self, path: &str, token: &str, body: &Value) -> Value {
        success(self.request(Method::POST, path).bearer_auth(token).json(body)).await
    }

    pub(crate) async fn token(&self, sub: &str) -> String {
        let request = self
            .request(Method::POST, "/dev/tokens")
            .json(&json!({"sub": sub, "admin": sub == "admin"}));
        string(&success(request).await["token"])
    }

    pub(crate) async fn sell_url(&self, sale: &str, token: &str) -> String {
        string(
            &self
                .post(&format!("/v1/sales/{sale}/expose-url"), token, &json!({}))
                .await["url"],
        )
    }

    pub(crate) async fn win(&self, sale: &str, buyer: &str, wish: &Value) -> Value {
        let token = self.token(buyer).await;
        self.post(&self.sell_url(sale, &token).await, &token, wish).await
    }
}

pub(crate) fn http() -> reqwest::Client {
    reqwest::Client::builder()
        .no_proxy()
        .tls_certs_only([])
        .timeout(Duration::from_secs(60))
        .build()
        .unwrap()
}

pub(crate) async fn success(request: reqwest::RequestBuilder) -> Value {
    let response = request.send().await.unwrap();
    let status = response.status();
    let body = response.json::<Value>().await.unwrap();
    assert!(status.is_success(), "{status}: {body}");
    body
}

pub(crate) fn string(value: &Value) -> String {
    value
        .as_str()
        .unwrap_or_else(|| panic!("{value} is not a string"))
        .to_owned()
}

/// It fails on a row that is not as long as the header.
pub(crate) fn rows(csv: &str) -> Vec<HashMap<String, String>> {
    let text = csv.strip_prefix('\u{feff}').expect("a byte-order mark");
    csv::Reader::from_reader(text.as_bytes())
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

pub(crate) fn column<'a>(rows: &'a [HashMap<String, String>], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[name].as_str()).collect()
}

/// Looks until there is something to see. The deadline only keeps a broken test from hanging.
pub(crate) async fn eventually<T>(look: impl AsyncFn() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        if let Some(seen) = look().await {
            return seen;
        }
        assert!(Instant::now() < deadline, "it never happened");
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
}

/// The definition with these fields in place of its own.
pub(crate) fn with(mut definition: Value, fields: Value) -> Value {
    definition
        .as_object_mut()
        .unwrap()
        .extend(fields.as_object().unwrap().clone());
    definition
}

pub(crate) fn goods(stock: u32) -> Value {
    json!({
        "kind": "goods",
        "name": "Théière 茶壶",
        "currency": "EUR",
        "opens_at": "2020-01-01T09:00:00+01:00",
        "classes": [{"id": "standard", "stock": stock, "price": 1000}],
    })
}

/// Four stops, far in the future, and one carriage.
pub(crate) fn train(seats: u32) -> Value {
    let stop = |n: u32| {
        let at = format!("2090-06-05T1{n}:00:00+02:00");
        json!({"name": format!("Stop {n}"), "arrives_at": at, "departs_at": at})
    };
    json!({
        "kind": "train",
        "name": "Coast",
        "currency": "EUR",
        "opens_at": "2020-01-01T09:00:00+01:00",
        "limit_per_buyer": 0,
        "stops": (0..4).map(stop).collect::<Value>(),
        "classes": [{"id": "second", "carriages": [{"name": "1", "seats": seats}], "leg_fares": [100, 200, 300]}],
    })
}
