//! What an import leaves with each sale, as its `last_import`, and reads back the next time.

use std::io::{Read, Write};

use berth_domain::{Definition, json};
use data_encoding::BASE64;
use flate2::{Compression, read::DeflateDecoder, write::DeflateEncoder};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::Checked;
use crate::marks::Marks;
use crate::name;

/// More than any definition takes.
const MAX_UNPACKED_BYTES: u64 = 1 << 20;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The `trip_id` that the train had when it was last seen.
    pub(crate) trip: String,
    pub(crate) marks: Marks,
    /// A digest of what the feed and the template said of the train. It is absent, like the next, while some of that
    /// has not been applied.
    pub(crate) source: Option<String>,
    /// A digest of the definition that Berth made of that.
    pub(crate) result: Option<String>,
    /// What the last update applied, deflated and in Base64. Until there has been one, that is the first definition.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) applied: Option<String>,
}

/// A sale that the server has, as `/v1/admin/imports` tells of it.
#[derive(Debug, Deserialize)]
pub struct Existing {
    #[serde(rename = "sale")]
    pub id: String,
    pub cancelled: bool,
    #[serde(default, rename = "last_import", deserialize_with = "if_ours")]
    pub(crate) record: Option<Record>,
    /// The definition that it was created with.
    pub(crate) first: Option<Definition>,
    /// Whether `first` is really the present definition, as it is for whoever has no token.
    #[serde(skip)]
    pub(crate) is_public_view: bool,
}

/// Another importer may keep another kind of record.
fn if_ours<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Record>, D::Error> {
    Ok(serde_json::from_value(Value::deserialize(input)?).ok())
}

impl Existing {
    /// All that can be known of a sale without an operator's token.
    pub fn from_public_view(id: String, definition: Definition) -> Self {
        Self {
            id,
            cancelled: false,
            record: None,
            first: Some(definition),
            is_public_view: true,
        }
    }

    /// `None` if no import made it. Earlier releases left no record, but named each train after its end stations.
    pub(crate) fn marks(&self) -> Option<Marks> {
        if let Some(record) = &self.record {
            return Some(record.marks.clone());
        }
        let Definition { name, stops, .. } = self.first.as_ref()?;
        let ends = format!("{} – {}", stops.first()?.name, stops.last()?.name);
        let looks_imported = name.ends_with(&ends) || name.chars().count() == name::MAX_CHARS;
        looks_imported.then(|| Marks::of_sale(stops))
    }

    /// The definition that an import last gave it.
    pub(crate) fn last_applied(&self) -> Checked<Definition> {
        let packed = self.record.as_ref().and_then(|record| record.applied.as_deref());
        let definition = packed.map_or_else(|| self.first.clone(), unpack);
        definition.ok_or_else(|| "the record of its last import cannot be read".to_owned())
    }
}

/// A definition may be larger than a record, and a day's records are all read at each import.
pub(crate) fn pack(definition: &Definition) -> Checked<String> {
    let mut packer = DeflateEncoder::new(Vec::new(), Compression::default());
    let json = serde_json::to_vec(definition).map_err(|error| error.to_string())?;
    let packed = packer.write_all(&json).and_then(|()| packer.finish());
    Ok(BASE64.encode(&packed.map_err(|error| error.to_string())?))
}

fn unpack(packed: &str) -> Option<Definition> {
    let packed = BASE64.decode(packed.as_bytes()).ok()?;
    let mut text = Vec::new();
    let mut unpacker = DeflateDecoder::new(&packed[..]).take(MAX_UNPACKED_BYTES);
    unpacker.read_to_end(&mut text).ok()?;
    json::parse(&text).ok()
}
