//! The names that stations have in other languages.

use std::collections::{BTreeSet, HashMap};

use berth_domain::text;

use super::source::Source;
use super::table::Table;
use crate::Error;

/// Feeds from before the reference took in this file have `trans_id`, which is the text to translate.
const TRANSLATIONS: Table = Table::new(
    "translations.txt",
    &[],
    &[
        "table_name",
        "field_name",
        "translation",
        "record_id",
        "field_value",
        "trans_id",
    ],
);
/// What a sale's stop can hold.
const MAX_ALIASES: usize = 20;
const MAX_ALIAS_CHARS: usize = 200;

#[derive(Default)]
pub(super) struct Translations {
    by_stop: HashMap<String, BTreeSet<String>>,
    by_name: HashMap<String, BTreeSet<String>>,
}

impl Translations {
    pub(super) fn read(source: &mut Source) -> Result<Self, Error> {
        let mut all = Self::default();
        TRANSLATIONS.read_extra(source, |row| {
            let is_of_a_stop = row.text("table_name") == Some("stops") && row.text("field_name") == Some("stop_name");
            let (index, key) = match (row.text("record_id"), row.text("field_value"), row.text("trans_id")) {
                (Some(id), ..) if is_of_a_stop => (&mut all.by_stop, id),
                (_, Some(name), _) if is_of_a_stop => (&mut all.by_name, name),
                (.., Some(name)) => (&mut all.by_name, name),
                _ => return Ok(()),
            };
            let alias = row.text("translation").unwrap_or_default();
            if text::check("translation", alias, MAX_ALIAS_CHARS).is_ok() {
                index.entry(key.to_owned()).or_default().insert(alias.to_owned());
            }
            Ok(())
        })?;
        Ok(all)
    }

    pub(super) fn aliases(&self, id: &str, name: &str) -> Vec<String> {
        let lists = self.by_stop.get(id).into_iter().chain(self.by_name.get(name));
        let others: BTreeSet<&String> = lists.flatten().filter(|alias| *alias != name).collect();
        others.into_iter().take(MAX_ALIASES).cloned().collect()
    }
}
