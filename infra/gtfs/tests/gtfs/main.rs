//! Small feeds, each written to show one rule of the GTFS reference or one way that feeds go wrong.
#![cfg(test)]

mod calendars;
mod fares;
mod faults;
mod files;
mod fixture;
mod stops;
mod templates;
mod times;
