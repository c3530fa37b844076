//! A feed as people save it reads like a clean one; one that cannot be trusted is refused with the cause.

use std::fs;

use berth_gtfs::{Error, Feed};

use crate::fixture::{DAY, Fixture, along, assert_refused, days};

#[track_caller]
fn assert_clean(feed: Result<Feed, Error>, how: &str) {
    let clean = Fixture::new();
    let feed = feed.unwrap_or_else(|error| panic!("{how}: {error}"));
    assert_eq!(clean.plan_of(&feed, days(DAY, DAY)), clean.plan(DAY, DAY), "{how}");
}

fn read_zip(bytes: &[u8], max_mib: u32) -> Result<Feed, Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    Feed::read_within(file.path(), max_mib)
}

/// Replaces the separators, which in the fixture are all commas but the one that has a space after it.
fn separated(text: &str, separator: &str) -> String {
    text.split(", ")
        .map(|part| part.replace(',', separator))
        .collect::<Vec<_>>()
        .join(", ")
}

fn with_rows(text: &str, change: fn(Vec<&str>) -> Vec<&str>) -> String {
    let (header, rows) = text.split_once('\n').unwrap();
    format!("{header}\n{}", change(rows.lines().collect()).join("\n"))
}

#[test]
fn quirks_of_saving_change_nothing() {
    type Quirk = fn(&str) -> String;
    let quirks: [(&str, Quirk); 12] = [
        ("byte-order mark", |text| format!("\u{feff}{text}")),
        ("CRLF", |text| text.replace('\n', "\r\n")),
        ("CR", |text| text.replace('\n', "\r")),
        ("blank lines", |text| {
            format!("\n{}", text.replace('\n', "\n\n  \n,,,\n"))
        }),
        ("spaces", |text| separated(text, " , ").replace('\n', " \n ")),
        ("semicolons and decimal commas", |text| {
            separated(text, ";").replace(";46;", ";46,0;")
        }),
        ("whole numbers with a point", |text| {
            text.replace(",1,", ",1.0,").replace("20301231", "20301231.0")
        }),
        ("tabs", |text| separated(text, "\t")),
        ("trailing separators", |text| text.replace('\n', ",\n")),
        ("Ctrl-Z", |text| format!("{text}\u{1a}")),
        ("unsorted rows", |text| {
            with_rows(text, |rows| rows.into_iter().rev().collect())
        }),
        ("repeated rows", |text| with_rows(text, |rows| rows.repeat(2))),
    ];
    for (name, quirk) in quirks {
        let mut fixture = Fixture::new();
        fixture.files.values_mut().for_each(|text| *text = quirk(text));
        assert_clean(fixture.read(), name);
    }
    assert_eq!(
        along(&Fixture::new().sale(DAY), "name"),
        serde_json::json!(["Alder", "Birch, \"Old\"", "Cèdre"])
    );
}

#[test]
fn empty_optional_files_and_files_that_selling_does_not_use_change_nothing() {
    let fixture = Fixture::new()
        .file("calendar_dates.txt", &[])
        .file("shapes.txt", &["\"broken"]);
    assert_clean(fixture.read(), "extra files");
}

#[test]
fn a_feed_is_found_in_a_zip_file_and_inside_a_folder() {
    for folders in [
        &[""][..],
        &["feed/"],
        &["feed/2030/"],
        &["feed\\"],
        &["feed/", "__MACOSX/feed/._"],
        &["old/", ""],
    ] {
        assert_clean(read_zip(&Fixture::new().zipped(folders), 1), &folders.join(" and "));
    }
    let outer = tempfile::tempdir().unwrap();
    Fixture::new().write(&outer.path().join("feed"));
    assert_clean(Feed::read(outer.path()), "a folder in a folder");
}

#[test]
fn what_is_not_one_feed_is_refused() {
    let zip = Fixture::new().zipped(&[""]);
    assert_refused(
        read_zip(&zip[..zip.len() / 2], 1),
        "neither a folder nor a readable zip",
    );
    assert_refused(
        read_zip(&Fixture::new().zipped(&["bus/", "rail/"]), 1),
        "more than one feed",
    );
    for file in [
        "agency.txt",
        "calendar.txt",
        "routes.txt",
        "stops.txt",
        "stop_times.txt",
        "trips.txt",
    ] {
        assert_refused(Fixture::new().without(file).read(), file);
    }
}

#[test]
fn an_archive_that_unpacks_past_the_limit_is_refused_whatever_size_it_states() {
    let fixture = Fixture::new().append("stops.txt", &[&"\n".repeat(1 << 20)]);
    let mut zip = fixture.zipped(&[""]);
    assert_refused(read_zip(&zip, 1), "more than the limit of 1 MiB");
    assert_clean(read_zip(&zip, 2), "within the limit");

    let true_size = u32::try_from(fixture.files["stops.txt"].len()).unwrap().to_le_bytes();
    let in_directory = zip.windows(4).rposition(|bytes| bytes == true_size).unwrap();
    zip[in_directory..][..4].copy_from_slice(&1000_u32.to_le_bytes());
    assert_refused(read_zip(&zip, 1), "stops.txt: ");
}

#[test]
fn a_file_whose_columns_cannot_be_trusted_is_refused() {
    let with_stop = |row: &str| Fixture::new().append("stops.txt", &[row]).read();
    assert_refused(with_stop("d,Dover, Kent,,51,1,,x"), "stops.txt: line 5 has more cells");
    assert_refused(
        with_stop("d,\"Dover,,51,1,,\ne,Ely,,52,0,,"),
        "stops.txt: line 5 opens a quote",
    );
    assert_refused(with_stop(",Dover,,51,1,,"), "stops.txt: line 5 has no stop_id");
    assert_refused(
        with_stop(&"d".repeat(100_000)),
        "stops.txt: line 5 is longer than 64 KiB",
    );
    assert_refused(
        Fixture::new().file("trips.txt", &["trip_id,route_id"]).read(),
        "no column service_id",
    );
    assert_refused(
        Fixture::new().file("routes.txt", &["route_id,route_id"]).read(),
        "route_id twice",
    );
}

#[test]
fn other_encodings_are_refused_rather_than_misread() {
    let folder = tempfile::tempdir().unwrap();
    let fixture = Fixture::new();
    fixture.write(folder.path());
    let latin_1: Vec<u8> = fixture.files["stops.txt"]
        .chars()
        .map(|c| u8::try_from(c).unwrap())
        .collect();
    let utf_16: Vec<u8> = latin_1.iter().flat_map(|byte| [*byte, 0]).collect();
    for (bytes, cause) in [
        (latin_1, "stops.txt: line 4 is not UTF-8"),
        (utf_16, "stops.txt: it is not UTF-8"),
    ] {
        fs::write(folder.path().join("stops.txt"), bytes).unwrap();
        assert_refused(Feed::read(folder.path()), cause);
    }
}

#[test]
fn a_feed_needs_one_time_zone() {
    assert_refused(
        Fixture::new().zone("Paris").read(),
        "agency.txt: \"Paris\" is not a time zone",
    );
    assert_refused(
        Fixture::new().append("agency.txt", &["Ferry,Europe/London"]).read(),
        "share one agency_timezone",
    );
    assert_clean(
        Fixture::new().append("agency.txt", &["Ferry,Europe/Paris"]).read(),
        "two agencies",
    );
}
