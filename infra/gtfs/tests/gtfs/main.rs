//! Small feeds, each written to show one rule of the GTFS reference or one way that feeds go wrong.
#![cfg(test)]

mod calendars;
mod distances;
mod editions;
mod fares;
mod faults;
mod files;
mod fixture;
mod fleet;
mod stops;
mod templates;
mod times;
mod unrecorded;
mod updates;
mod warnings;
