//! `berth sale withdraw`, `restore` and `add-carriage`.

use anyhow::{Context, ensure};
use berth_domain::SaleId;
use clap::ArgGroup;
use serde_json::{Value, json};

use super::{
    change::{self, Options},
    current, entries, text,
};
use crate::api::Api;

#[derive(clap::Args)]
#[command(group = ArgGroup::new("part").required(true).multiple(true))]
pub(crate) struct Part {
    id: SaleId,

    /// A carriage's name; may be repeated
    #[arg(long, value_name = "NAME", group = "part")]
    carriage: Vec<String>,

    /// A class's id; may be repeated
    #[arg(long, value_name = "ID", group = "part")]
    class: Vec<String>,

    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args)]
pub(crate) struct NewCarriage {
    id: SaleId,

    /// Its name, which no other carriage of the train has
    name: String,

    /// Give it the class, seats and layout of this carriage
    #[arg(long, value_name = "NAME", conflicts_with = "class")]
    like: Option<String>,

    /// How many seats it has
    #[arg(long, value_name = "N", required_unless_present = "like")]
    seats: Option<u32>,

    /// A row's letters, with `_` for an aisle, as AB_CD
    #[arg(long)]
    layout: Option<String>,

    /// The class that it joins [default: the only one]
    #[arg(long, value_name = "ID")]
    class: Option<String>,

    #[command(flatten)]
    options: Options,
}

pub(super) async fn set_withdrawn(api: &Api, part: Part, withdrawn: bool, json: bool) -> anyhow::Result<()> {
    let sale = current(api, &part.id).await?;
    let mut classes = sale["classes"].clone();
    for name in &part.carriage {
        find_carriage(&sale, name)?;
        for (class, carriage) in parts_of_carriage(&sale, name) {
            classes[class]["carriages"][carriage]["withdrawn"] = withdrawn.into();
        }
    }
    for id in &part.class {
        classes[find_class(&sale, Some(id))?]["withdrawn"] = withdrawn.into();
    }
    change::apply(api, &part.id, &sale, json!({"classes": classes}), &part.options, json).await
}

pub(super) async fn add(api: &Api, new: NewCarriage, json: bool) -> anyhow::Result<()> {
    let sale = current(api, &new.id).await?;
    ensure!(
        sale["kind"] == "train",
        "{} is no train; add stock with `berth sale edit`",
        new.id
    );
    let (class, model) = match &new.like {
        Some(name) => {
            let (class, carriage) = find_carriage(&sale, name)?;
            (class, &sale["classes"][class]["carriages"][carriage])
        }
        None => (find_class(&sale, new.class.as_deref())?, &Value::Null),
    };

    let seats = new.seats.map_or_else(|| model["seats"].clone(), Value::from);
    let mut carriage = json!({"name": new.name, "seats": seats});
    if let Some(layout) = new.layout.as_deref().or(model["layout"].as_str()) {
        carriage["layout"] = layout.into();
    } else if new.seats.is_none() && model["seat_names"].is_array() {
        carriage["seat_names"] = model["seat_names"].clone();
    }

    let mut classes = sale["classes"].clone();
    let mut carriages = entries(&classes[class]["carriages"]).to_vec();
    // The same command again finds its own carriage, and changes nothing.
    if !carriages.contains(&carriage) {
        ensure!(
            find_carriage(&sale, &new.name).is_err(),
            "{} has a carriage {} already; give the new one another name",
            new.id,
            new.name
        );
        carriages.push(carriage);
    }
    classes[class]["carriages"] = carriages.into();
    change::apply(api, &new.id, &sale, json!({"classes": classes}), &new.options, json).await
}

/// For each class that has seats in it: the place of the class, and the carriage's place in that class.
fn parts_of_carriage(sale: &Value, name: &str) -> impl Iterator<Item = (usize, usize)> {
    let classes = entries(&sale["classes"]).iter().enumerate();
    classes.filter_map(move |(place, class)| {
        let carriage = entries(&class["carriages"])
            .iter()
            .position(|carriage| carriage["name"] == name)?;
        Some((place, carriage))
    })
}

/// The first of its parts.
pub(super) fn find_carriage(sale: &Value, name: &str) -> anyhow::Result<(usize, usize)> {
    let found = parts_of_carriage(sale, name).next();
    let id = text(&sale["id"]);
    found.with_context(|| format!("{id} has no carriage {name:?}; `berth sale show {id}` lists them"))
}

fn find_class(sale: &Value, wanted: Option<&str>) -> anyhow::Result<usize> {
    let ids: Vec<String> = entries(&sale["classes"])
        .iter()
        .map(|class| text(&class["id"]))
        .collect();
    let found = match wanted {
        Some(wanted) => ids.iter().position(|id| id == wanted),
        None => (ids.len() == 1).then_some(0),
    };
    found.with_context(|| format!("--class must be one of: {}", ids.join(", ")))
}
