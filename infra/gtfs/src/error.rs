//! What stops a whole import. A fault that touches only some trips skips them instead.

/// Why a feed or a choice of days and trips cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("it is neither a folder nor a readable zip file ({0})")]
    NotAnArchive(zip::result::ZipError),
    #[error("it holds more than one feed, in {0:?} and {1:?}")]
    SeveralFeeds(String, String),
    #[error("{0} is missing or empty")]
    MissingFile(&'static str),
    #[error("its timetable files come to more than the limit of {max_mib} MiB")]
    TooLarge { max_mib: u32 },
    #[error("{file}: {detail}")]
    File { file: &'static str, detail: String },
    #[error(
        "the last day must not be before the first, and one import covers at most {} days",
        crate::Days::MAX
    )]
    Days,
    #[error("the feed has no trip {0:?}")]
    UnknownTrip(String),
}
