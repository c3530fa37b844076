//! The built `berth` command, run as an operator runs it against a `berth dev` of each test's own.
#![cfg(test)]

mod block;
mod client;
mod edit;
mod ending;
mod events;
mod export;
mod fares;
mod import;
mod import_update;
mod ledger;
mod list;
mod login;
mod mock;
mod office;
mod restart;
mod rush;
mod sale;
mod support;
mod trains;
mod webhook;
