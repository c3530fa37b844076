//! What `--update` makes of a sale. Each result must also pass the server's own rules for a live sale.

use berth_domain::{Definition, Sale, Span, Timestamp, json::parse};
use berth_gtfs::{Standing, Update};
use serde_json::{Value, json};

use crate::fixture::{DAY, Fixture, along, existing};

/// A sale on the server.
pub(crate) struct Stored {
    day: &'static str,
    row: Value,
    pub(crate) sale: Value,
    is_live: bool,
}

impl Stored {
    fn of(fixture: &Fixture) -> Self {
        Self::new(DAY, fixture.imported().remove(0))
    }

    pub(crate) fn new(day: &'static str, row: Value) -> Self {
        Self {
            day,
            sale: row["first"].clone(),
            row,
            is_live: true,
        }
    }

    pub(crate) fn standing(&self, edition: &Fixture) -> Standing {
        edition.against(self.day, std::slice::from_ref(&self.row), &[]).0[0].standing
    }

    fn try_update(&self, edition: &Fixture) -> Result<Update, String> {
        let (sales, _) = edition.against(self.day, std::slice::from_ref(&self.row), &[]);
        sales[0].update(&existing(&self.row), &definition(&self.sale), self.is_live)
    }

    #[track_caller]
    pub(crate) fn update(&mut self, edition: &Fixture) -> Update {
        let update = self.try_update(edition).unwrap();
        let mut patch = json!(update.definition);
        patch.as_object_mut().unwrap().remove("kind");
        let before = Sale::new("s".parse().unwrap(), definition(&self.sale)).unwrap();
        let now = Timestamp::from_millis(if self.is_live { 1_800_000_000_000 } else { 0 });
        before
            .amended(&parse(patch.to_string().as_bytes()).unwrap(), true, now)
            .unwrap();

        self.sale = json!(update.definition);
        self.row["last_import"] = json!(update.record);
        update
    }

    /// As the operator would.
    fn delay(&mut self, clocks: [&str; 4]) {
        let places = [
            (0, "departs_at"),
            (1, "arrives_at"),
            (1, "departs_at"),
            (2, "arrives_at"),
        ];
        for ((index, field), clock) in places.into_iter().zip(clocks) {
            self.sale["stops"][index][field] = json!(format!("{DAY}T{clock}:00+02:00"));
        }
    }

    fn clocks(&self) -> Vec<&str> {
        let stops = self.sale["stops"].as_array().unwrap().iter();
        let times = stops.flat_map(|stop| [&stop["arrives_at"], &stop["departs_at"]]);
        times.filter_map(|time| Some(&time.as_str()?[11..16])).collect()
    }

    fn fare(&self, from: usize, to: usize) -> u64 {
        definition(&self.sale).classes[0].fare(Span::new(from, to).unwrap())
    }
}

fn definition(sale: &Value) -> Definition {
    Definition::parse(sale.to_string().as_bytes()).unwrap()
}

fn with_carriages(carriages: Value) -> Fixture {
    let mut fixture = Fixture::new();
    fixture.template["classes"][0]["carriages"] = carriages;
    fixture
}

#[test]
fn an_untouched_sale_becomes_what_a_first_import_would_make() {
    let mut edition = Fixture::new()
        .edit("stop_times.txt", "11:00:00", "11:20:00")
        .edit("stops.txt", "Cèdre", "Cèdre Ville")
        .with("refund_fee_percent", 20);
    edition.template["classes"][0]["fare_per_km"] = json!(12);
    let mut stored = Stored::of(&Fixture::new().with("waitlist", true));
    let update = stored.update(&edition);
    assert_eq!(stored.sale, edition.sale(DAY));
    assert!(update.held_back.is_empty() && !update.overrides);
    assert_eq!(stored.standing(&edition), Standing::Same);
}

#[test]
fn the_operators_own_changes_stay_through_several_editions() {
    let mut stored = Stored::of(&Fixture::new());
    stored.delay(["08:20", "09:20", "09:25", "11:20"]);
    stored.sale["description"] = json!("With a dining car");
    stored.sale["classes"][0]["leg_fares"] = json!([500, 500]);
    stored.sale["classes"][0]["carriages"] = json!([{"name": "1", "seats": 8}, {"name": "extra", "seats": 4}]);

    let longer = with_carriages(json!([{"name": "1", "seats": 8}, {"name": "2", "seats": 8}]));
    assert!(!stored.update(&longer).overrides);
    stored.update(&longer.with("hold_seconds", 60));
    assert_eq!(stored.clocks(), ["08:20", "09:20", "09:25", "11:20"]);
    assert_eq!((stored.fare(0, 2), &stored.sale["hold_seconds"]), (1000, &json!(60)));
    assert_eq!(stored.sale["description"], "With a dining car");
    assert_eq!(
        stored.sale["classes"][0]["carriages"],
        json!([{"name": "1", "seats": 8}, {"name": "extra", "seats": 4}, {"name": "2", "seats": 8}])
    );
}

#[test]
fn a_time_that_both_have_moved_is_the_feeds_unless_the_train_would_then_run_backwards() {
    let edition = Fixture::new().edit("stop_times.txt", "11:00:00", "11:10:00");
    let mut stored = Stored::of(&Fixture::new());
    stored.delay(["08:20", "09:20", "09:25", "11:20"]);
    assert!(stored.update(&edition).overrides);
    assert_eq!(stored.clocks(), ["08:20", "09:20", "09:25", "11:10"]);

    let mut stored = Stored::of(&Fixture::new());
    stored.delay(["12:00", "13:00", "13:05", "15:00"]);
    assert!(!stored.update(&edition).overrides);
    assert_eq!(stored.clocks(), ["12:00", "13:00", "13:05", "15:10"]);
}

#[test]
fn a_skipped_stop_stays_unserved_until_it_comes_back() {
    let mut stored = Stored::of(&Fixture::new());
    let express = Fixture::new().calls(&["t1,1,a,,10:00:00", "t1,2,c,12:00:00"]);
    assert!(stored.update(&express).held_back.is_empty());
    assert_eq!(along(&stored.sale, "board"), json!([null, false, null]));
    assert_eq!(along(&stored.sale, "alight"), json!([null, false, null]));
    assert_eq!(stored.clocks(), ["10:00", "10:00", "10:00", "12:00"]);
    assert_eq!(stored.sale["classes"][0]["leg_fares"], json!([1112, 2224]));
    assert_eq!(stored.standing(&express), Standing::Same);

    stored.update(&Fixture::new());
    assert_eq!(stored.sale, Fixture::new().sale(DAY));
}

#[test]
fn every_journey_that_is_left_costs_what_the_new_edition_says() {
    let mut base = Fixture::new().append("stops.txt", &["d,Dover,,49,5.5,,", "e,Ely,,50,5,,"]);
    base.template["classes"][0]["fare_step"] = json!(500);
    base.template["classes"][0]["min_fare"] = json!(1500);
    let mut stored = Stored::of(&base.clone().more_calls(&["t1,11,d,12:00:00", "t1,12,e,13:00:00"]));
    let edition = base.calls(&["t1,1,b,,09:05:00", "t1,2,c,11:00:00", "t1,3,e,13:00:00"]);
    stored.update(&edition);

    let fresh = Stored::of(&edition);
    assert_eq!(along(&stored.sale, "board"), json!([false, null, null, false, null]));
    for ((from, to), (new_from, new_to)) in [((1, 2), (0, 1)), ((1, 4), (0, 2)), ((2, 4), (1, 2))] {
        assert_eq!(stored.fare(from, to), fresh.fare(new_from, new_to));
    }
}

#[test]
fn no_passenger_is_moved_to_a_station_that_takes_the_place_of_theirs() {
    let edition = Fixture::new()
        .append("stops.txt", &["d,Dover,,47,5,,"])
        .edit("stop_times.txt", ",b,", ",d,");
    let mut stored = Stored::of(&Fixture::new());
    assert_eq!(stored.update(&edition).held_back, ["the stop at Dover cannot be added"]);
    assert_eq!(along(&stored.sale, "station"), json!(["a", "b", "c"]));
    assert_eq!(along(&stored.sale, "board"), json!([null, false, null]));
    assert_eq!(stored.standing(&edition), Standing::Changed);
}

#[test]
fn a_sale_that_has_not_opened_takes_any_change_and_keeps_the_operators() {
    let edition = with_carriages(json!([{"name": "5", "seats": 2}]))
        .append("stops.txt", &["d,Dover,,49,5,,"])
        .calls(&[
            "t1,1,a,,8:00:00",
            "t1,2,c,11:00:00",
            "t1,3,d,12:00:00",
            "t1,4,b,14:00:00",
        ]);
    let mut stored = Stored::of(&Fixture::new());
    stored.is_live = false;
    stored.sale["description"] = json!("Ours");
    assert!(stored.update(&edition).held_back.is_empty());
    assert_eq!(stored.sale, edition.with("description", "Ours").sale(DAY));
}

#[test]
fn what_the_template_drops_is_withdrawn_until_it_comes_back() {
    let mut full = with_carriages(json!([{"name": "1", "seats": 8}, {"name": "2", "seats": 8}]));
    let first = json!({"id": "first", "fare_per_km": 20, "carriages": [{"name": "9", "seats": 2}]});
    full.template["classes"].as_array_mut().unwrap().push(first);
    let mut stored = Stored::of(&full);
    stored.update(&Fixture::new());
    assert_eq!(stored.sale["classes"][0]["carriages"][1]["withdrawn"], true);
    assert_eq!(stored.sale["classes"][1]["withdrawn"], true);

    stored.update(&full);
    assert_eq!(stored.sale, full.sale(DAY));
}

#[test]
fn what_a_live_sale_cannot_take_is_held_back_and_the_rest_applied() {
    let edition = with_carriages(json!([{"name": "1", "seats": 4}]))
        .with("real_name", true)
        .edit("stop_times.txt", "11:00:00", "11:10:00");
    let mut stored = Stored::of(&Fixture::new());
    for _ in 0..2 {
        let held_back = stored.update(&edition).held_back;
        assert_eq!(
            held_back,
            ["real_name cannot change", "the seats of carriage 1 cannot change"]
        );
        assert_eq!(stored.clocks()[3], "11:10");
    }
}

#[test]
fn another_currency_or_another_line_is_refused_whole() {
    let stored = Stored::of(&Fixture::new());
    let reversed = Fixture::new().calls(&["t1,1,c,,8:00:00", "t1,2,a,11:00:00"]);
    for (edition, cause) in [
        (Fixture::new().with("currency", "CHF"), "currency"),
        (reversed, "no longer serves"),
    ] {
        assert!(stored.try_update(&edition).is_err_and(|reason| reason.contains(cause)));
    }
}
