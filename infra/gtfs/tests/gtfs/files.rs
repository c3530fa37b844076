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
    let quirks: [(&str, Quirk); 13] = [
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
        ("dates with hyphens and times without seconds", |text| {
            text.replace("20301231", "2030-12-31").replace(":00,", ",")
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
    let fixture = Fixture::new().append("stops.txt", &[&format!("{:1023}\n", "").repeat(1 << 10)]);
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

fn read_encoded(encode: impl Fn(&str) -> Vec<u8>) -> Result<Feed, Error> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in Fixture::new().files {
        fs::write(folder.path().join(name), encode(&text)).unwrap();
    }
    Feed::read(folder.path())
}

#[test]
fn utf_16_reads_and_other_encodings_are_refused_rather_than_misread() {
    for mark in ["", "\u{feff}"] {
        for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let feed = read_encoded(|text| format!("{mark}{text}").encode_utf16().flat_map(bytes).collect());
            assert_clean(feed, "UTF-16");
        }
    }
    let latin_1 = read_encoded(|text| text.chars().map(|c| u8::try_from(c).unwrap()).collect());
    assert_refused(latin_1, "stops.txt: line 4 is not UTF-8");
}

#[test]
fn a_fault_has_its_line_whatever_ends_the_lines() {
    for ending in ["\n", "\r\n", "\r"] {
        let fixture = Fixture::new().append("stops.txt", &[",Dover,,51,1,,", "e,Ely,,52,0,,"]);
        assert_refused(fixture.edit("stops.txt", "\n", ending).read(), "line 5 has no stop_id");
    }
}

#[test]
fn quotes_inside_a_name_read() {
    for (cell, name) in [
        (r#"Halt "Alder""#, r#"Halt "Alder""#),
        (r#""Alder" Halt"#, r#""Alder" Halt"#),
        (r#""Halt "Alder"""#, r#"Halt "Alder""#),
        (r#""Halt "Alder", North""#, r#"Halt "Alder", North"#),
        ("\"Alder,\r\nNorth\"", "Alder,\nNorth"),
        (r#"Pier 5" Road"#, r#"Pier 5" Road"#),
        (r#""Halt ""Alder"", North""#, r#"Halt "Alder", North"#),
        (r#" """Alder"", North" "#, r#""Alder", North"#),
    ] {
        let sale = Fixture::new().edit("stops.txt", "Alder", cell).sale(DAY);
        assert_eq!(sale["stops"][0]["name"], name);
    }
}

#[test]
fn a_zip_file_that_uses_deflate64_reads() {
    // Deflate64 differs from Deflate only in long matches, which these files have none of, so relabelling makes one.
    let mut zip = Fixture::new().zipped(&[""]);
    let mut relabelled = 0;
    for (signature, method_at) in [(b"PK\x03\x04", 8), (b"PK\x01\x02", 10)] {
        for start in 0..zip.len() {
            if zip[start..].starts_with(signature) && zip[start + method_at] == 8 {
                zip[start + method_at] = 9;
                relabelled += 1;
            }
        }
    }
    assert_eq!(relabelled, 2 * Fixture::new().files.len());
    assert_clean(read_zip(&zip, 1), "Deflate64");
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
