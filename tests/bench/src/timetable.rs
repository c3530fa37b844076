//! Made-up lines and stations, to be searched.

use std::sync::Arc;

use berth_domain::{Definition, Timestamp};
use berth_engine::Engine;
use berth_runtime::Function;
use berth_sim::{START, World, sales};
use serde_json::{Value, json};

/// 2030-06-03T05:00:00Z. A day's trains leave over the next 18 hours.
pub(crate) const FIRST_TRAIN: Timestamp = Timestamp::from_millis(1_906_693_200_000);
const SERVICE_SECONDS: usize = 18 * 3600;

/// A world, and the one instance that defines its trains.
pub(crate) struct Timetable {
    pub(crate) world: Arc<World>,
    engine: Engine,
    /// Of each train. One has 64 seats.
    carriages: usize,
}

impl Timetable {
    pub(crate) async fn new(carriages: usize) -> anyhow::Result<Self> {
        let world = World::new(0).await?;
        let engine = world.wiring(Function::Admin).engine();
        Ok(Self {
            world,
            engine,
            carriages,
        })
    }

    /// Trains spread over a day, with ids such as `line-0-0`. Stops are ten minutes apart.
    pub(crate) async fn add_line(
        &self,
        line: &str,
        stations: &[String],
        day: i32,
        trains: usize,
    ) -> anyhow::Result<()> {
        for number in 0..trains {
            let leaves_at = FIRST_TRAIN.plus_seconds(day * 86_400 + (number * SERVICE_SECONDS / trains) as i32);
            let stop = |(index, name): (usize, &String)| json!({"name": name, "station": name, "departs_at": leaves_at.plus_seconds(600 * index as i32)});
            let stops: Vec<Value> = stations.iter().enumerate().map(stop).collect();
            let train = sales::train(
                self.carriages,
                64,
                stops.len() - 1,
                &json!({"stops": stops, "opens_at": START.plus_seconds(-86_400)}),
            );
            let definition = Definition::parse(train.to_string().as_bytes())?;
            let id = format!("{line}-{day}-{number}").parse()?;
            berth_engine::define::define(&self.engine, &id, definition).await?;
        }
        Ok(())
    }
}

/// Names are spread evenly over the same syllables, so ten times the stations is ten times the matches.
pub(crate) fn station_name(number: usize) -> String {
    const SYLLABLES: [&str; 15] = [
        "ber", "lin", "ma", "dor", "ka", "sen", "to", "vil", "ha", "no", "pri", "gal", "ru", "fen", "sta",
    ];
    const QUARTERS: [&str; 7] = ["", " Central", "", "", " West", "", " Nord"];
    let syllable = |place: u32| SYLLABLES[number / SYLLABLES.len().pow(place) % SYLLABLES.len()];
    format!(
        "{}{}",
        [0, 1, 2].map(syllable).concat(),
        QUARTERS[number % QUARTERS.len()]
    )
}
