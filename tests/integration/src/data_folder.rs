//! `berth dev`'s data on disk.

use std::{fs, path::Path};

use berth_engine::Clock;
use berth_local::{Options, Storage, System};
use berth_sim::START;

use crate::{gateway::Client, shop::*};

async fn start(folder: &Path) -> Result<System, String> {
    let options = Options {
        storage: Storage::Folder(folder.to_owned()),
        clock: Clock::new(|| START),
        ..Options::default()
    };
    System::start(options).await.map_err(|error| format!("{error:#}"))
}

/// The bytes of `berth.db` after a sale and a stop, and the reservation that was won.
async fn stopped_database() -> (Vec<u8>, Value) {
    let folder = tempfile::tempdir().unwrap();
    let system = start(folder.path()).await.unwrap();
    let won = Client::new(&system).define_and_win(goods(1, NONE)).await;
    system.stop().await;
    (fs::read(folder.path().join("berth.db")).unwrap(), won)
}

#[tokio::test]
async fn after_a_stop_the_one_file_holds_everything() {
    let (bytes, won) = stopped_database().await;
    let copy = tempfile::tempdir().unwrap();
    fs::write(copy.path().join("berth.db"), bytes).unwrap();
    let system = start(copy.path()).await.unwrap();
    let found = Client::new(&system)
        .json("ann", &format!("GET /v1/reservations/{}", text(&won["id"])), NONE)
        .await;
    assert_eq!(found["state"], "held");
}

#[tokio::test]
async fn a_damaged_file_is_named_and_left_as_it_is() {
    let (whole, _) = stopped_database().await;
    for bytes in [&b""[..], b"garbage", &[7; 8192], &whole[..whole.len() / 2]] {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("berth.db");
        fs::write(&file, bytes).unwrap();
        let message = start(folder.path()).await.err().unwrap();
        assert!(
            message.contains(file.to_str().unwrap()) && !message.contains("feature"),
            "{message}"
        );
        assert_eq!(fs::read(&file).unwrap(), bytes);
    }
}

#[tokio::test]
async fn a_log_without_its_database_is_not_thrown_away() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("berth.db-wal");
    fs::write(&log, "the last hour").unwrap();
    assert!(
        start(folder.path())
            .await
            .err()
            .unwrap()
            .contains("berth.db is missing")
    );
    assert_eq!(fs::read(&log).unwrap(), b"the last hour");
}
