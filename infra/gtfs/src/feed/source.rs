//! The files of a feed, in a folder or a zip file. Nothing is unpacked to disk.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use crate::Error;
use crate::warnings::Warnings;

/// The folder that holds this file holds the feed.
const LANDMARK: &str = "stop_times.txt";

pub(super) struct Source {
    place: Place,
    max_mib: u32,
    bytes_left: u64,
    /// About the files that have been read.
    pub(super) warnings: Warnings,
}

enum Place {
    Folder(PathBuf),
    Archive {
        archive: ZipArchive<BufReader<File>>,
        folder: String,
    },
}

impl Source {
    pub(super) fn open(path: &Path, max_mib: u32) -> Result<Self, Error> {
        let place = if !path.is_dir() {
            let archive = ZipArchive::new(BufReader::new(File::open(path)?)).map_err(Error::NotAnArchive)?;
            let folders = archive.file_names().filter_map(|name| name.strip_suffix(LANDMARK));
            let folders = folders.filter(|folder| folder.is_empty() || folder.ends_with(['/', '\\']));
            Place::Archive {
                folder: only_feed(folders.map(str::to_owned).collect())?,
                archive,
            }
        } else if path.join(LANDMARK).exists() {
            Place::Folder(path.to_owned())
        } else {
            let inner = fs::read_dir(path)?
                .flatten()
                .filter(|entry| entry.path().join(LANDMARK).exists());
            Place::Folder(path.join(only_feed(
                inner.filter_map(|entry| entry.file_name().into_string().ok()).collect(),
            )?))
        };
        Ok(Self {
            place,
            max_mib,
            bytes_left: u64::from(max_mib) << 20,
            warnings: Warnings::default(),
        })
    }

    /// Opens a file, if the feed has it, and counts its size against the limit.
    pub(super) fn file(&mut self, name: &'static str) -> Result<Option<impl Read + '_>, Error> {
        let unreadable = |error: io::Error| Error::File {
            file: name,
            detail: error.to_string(),
        };
        let (size, file): (u64, Box<dyn Read>) = match &mut self.place {
            Place::Folder(folder) => match File::open(folder.join(name)) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
                opened => {
                    let file = opened.map_err(unreadable)?;
                    (file.metadata()?.len(), Box::new(file))
                }
            },
            Place::Archive { archive, folder } => {
                let Some(index) = archive.index_for_name(&format!("{folder}{name}")) else {
                    return Ok(None);
                };
                let file = archive.by_index(index).map_err(|error| unreadable(error.into()))?;
                (file.size(), Box::new(file))
            }
        };
        self.bytes_left = self
            .bytes_left
            .checked_sub(size)
            .ok_or(Error::TooLarge { max_mib: self.max_mib })?;
        Ok(Some(Declared { file, bytes_left: size }))
    }
}

/// The one folder that holds a feed. One at the top wins over any below it.
fn only_feed(mut folders: Vec<String>) -> Result<String, Error> {
    folders.sort();
    let mut folders = folders.into_iter();
    match (folders.next(), folders.next()) {
        (Some(first), Some(second)) if !first.is_empty() => Err(Error::SeveralFeeds(first, second)),
        (first, _) => first.ok_or(Error::MissingFile(LANDMARK)),
    }
}

/// Holds a file to the size that was counted, since an archive can state any size that it likes.
struct Declared<R> {
    file: R,
    bytes_left: u64,
}

impl<R: Read> Read for Declared<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        let left = self.bytes_left.checked_sub(count as u64);
        self.bytes_left = left.ok_or_else(|| io::Error::other("it unpacks to more than its stated size"))?;
        Ok(count)
    }
}
