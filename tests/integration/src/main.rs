//! The real handlers and SDK code against the embedded DynamoDB. Most tests run in the simulation's
//! world in calm weather, where time is virtual and every request may meet another instance.
#![expect(clippy::unwrap_used, reason = "helpers of tests may panic too")]

mod audit;
mod changes;
mod checkouts;
mod contract;
mod costs;
mod counter;
mod damage;
mod data_folder;
mod door;
mod ending;
mod erasure;
mod events;
mod fares;
mod formats;
mod gate;
mod gateway;
mod generated;
mod imports;
mod late_writes;
mod ledger;
mod lists;
mod log;
mod money;
mod office;
mod pausing;
mod paybacks;
mod races;
mod rail;
mod real_names;
mod refunding;
mod roles;
mod seat_names;
mod seating;
mod selling;
mod shop;
mod simulation;
mod sizes;
mod story;
mod stripe;
mod throttling;
mod tokens;
mod waitlist;
mod webhooks;
