//! A file that holds a cursor from one run to the next.

use std::{io::Write, path::Path};

use anyhow::{Context, ensure};
use tempfile::NamedTempFile;

use crate::input;

const MAX_BYTES: usize = 1 << 20;

/// `None` if there is no such file yet.
pub(super) fn read(path: &Path) -> anyhow::Result<Option<String>> {
    ensure!(path != "-", "--cursor-file must be a file, since it is also written");
    ensure!(folder(path).is_dir(), "there is no folder {}", folder(path).display());
    if !path
        .try_exists()
        .with_context(|| format!("cannot read {}", path.display()))?
    {
        return Ok(None);
    }
    // Writing replaces what is there, which must never be a device.
    ensure!(path.is_file(), "{} is not a file", path.display());
    let cursor = input::text(path, MAX_BYTES)?.trim().to_owned();
    ensure!(
        !cursor.is_empty(),
        "{} holds no cursor; remove it to start afresh",
        path.display()
    );
    Ok(Some(cursor))
}

/// Replaces the file in one step, so that it is whole whenever the command is killed.
pub(super) fn write(path: &Path, cursor: &str) -> anyhow::Result<()> {
    let replace = || {
        let mut file = NamedTempFile::new_in(folder(path))?;
        writeln!(file, "{cursor}")?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        anyhow::Ok(())
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}
