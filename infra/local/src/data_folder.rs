//! The folder in which `berth dev` keeps its database.

use std::{
    fs::{self, File},
    io::{ErrorKind, Read},
    path::Path,
};

use anyhow::{Context, anyhow, ensure};
use dynoxide::Database;

const SQLITE_HEADER: &[u8] = b"SQLite format 3\0";
const ADVICE: &str = "Nothing was changed. Restore it from a copy, or name another folder with --data";

/// The database, and a lock that keeps other processes out. The folder is its owner's alone, since it holds
/// passengers' names and the keys.
pub(crate) fn open(folder: &Path) -> anyhow::Result<(Database, File)> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;
    let lock = File::create(folder.join("berth.lock"))?;
    lock.try_lock()
        .map_err(|error| anyhow!("another `berth dev` may be using it: {error}"))?;

    let path = std::path::absolute(folder.join("berth.db"))?;
    check(&path)?;
    let database = Database::new(path.to_str().context("its path is not UTF-8")?)
        .map_err(|error| anyhow!("{} is damaged ({error}). {ADVICE}", path.display()))?;
    Ok((database, lock))
}

/// SQLite would take an empty file for a new database, and throw away a log that has lost its database.
fn check(path: &Path) -> anyhow::Result<()> {
    let name = path.display();
    let file = match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let log = path.with_extension("db-wal");
            ensure!(
                !log.exists(),
                "{name} is missing, though its log {} is there. {ADVICE}",
                log.display()
            );
            return Ok(());
        }
        file => file.with_context(|| format!("cannot read {name}"))?,
    };
    let mut header = Vec::new();
    file.take(SQLITE_HEADER.len() as u64)
        .read_to_end(&mut header)
        .with_context(|| format!("cannot read {name}"))?;
    ensure!(!header.is_empty(), "{name} is empty. {ADVICE}");
    ensure!(header == SQLITE_HEADER, "{name} is not a database. {ADVICE}");
    Ok(())
}
