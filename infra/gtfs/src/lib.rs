//! Turns a GTFS feed and a template into one sale for each trip and service day, and works out what a new edition of
//! either changes in the sales that exist. It makes no request: the caller brings what the server has.
//!
//! The same feed and template always give the same ids and definitions, whatever the order of the feed's rows.
//! Sales are made one at a time, so memory follows the size of the feed and not the number of days.
//!
//! ```no_run
//! # use berth_gtfs::{Days, Feed, Template};
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let feed = Feed::read("feed.zip".as_ref())?;
//! let template = Template::parse(&std::fs::read("template.json")?)?;
//! let date = "2030-06-03".parse()?;
//! let plan = feed.plan(&template, Days::new(date, date)?, &[])?;
//! for run in plan.day(date, Vec::new()).runs(None) {
//!     match run.sale {
//!         Ok(sale) => println!("{} {}", sale.id, sale.definition.name),
//!         Err(reason) => println!("trip {}: {reason}", run.trip),
//!     }
//! }
//! # Ok(())
//! # }
//! ```

mod course;
mod day;
mod digest;
mod distance;
mod doubts;
mod error;
mod fares;
mod feed;
mod geography;
mod id;
mod marks;
mod moment;
mod name;
mod pairing;
mod plan;
mod record;
mod sale;
mod schedule;
mod template;
pub mod text;
mod unrecorded;
mod update;
mod warnings;

pub use day::{Day, Run};
pub use error::Error;
pub use feed::Feed;
pub use plan::{Days, Plan};
pub use record::{Existing, Record};
pub use sale::{Sale, Standing};
pub use template::Template;
pub use update::Update;

/// A part of a feed, or why the trips that depend on it cannot be sold.
type Checked<T> = Result<T, String>;
