//! Turns a GTFS feed and a template into one sale for each trip and service day.
//!
//! The same feed and template always give the same ids and the same bytes, whatever the order of the feed's rows.
//! Sales are made one at a time, so memory follows the size of the feed and not the number of days.
//!
//! ```no_run
//! # use berth_gtfs::{Days, Feed, Template};
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let feed = Feed::read("feed.zip".as_ref())?;
//! let template = Template::parse(&std::fs::read("template.json")?)?;
//! let days = Days::new("2030-06-03".parse()?, "2030-06-09".parse()?)?;
//! for run in feed.plan(&template, days, &[])?.runs() {
//!     match run.sale {
//!         Ok(sale) => println!("{} {}", sale.id, sale.definition),
//!         Err(reason) => println!("trip {} on {}: {reason}", run.trip, run.day),
//!     }
//! }
//! # Ok(())
//! # }
//! ```

mod distance;
mod error;
mod fares;
mod feed;
mod id;
mod plan;
mod schedule;
mod template;

pub use error::Error;
pub use feed::Feed;
pub use plan::{Days, Plan, Run, Sale};
pub use template::Template;

/// A part of a feed, or why the trips that depend on it cannot be sold.
type Checked<T> = Result<T, String>;
