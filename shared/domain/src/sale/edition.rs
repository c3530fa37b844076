//! A sale's definition after its changes, and how its seats keep their numbers through them.
//!
//! A live sale only grows. What is added is an extent at the end of its class, and starts a new block, so no seat is
//! renumbered and every summary in the directory stays true.

use super::{Class, Definition, quota::PastQuota};
use crate::{Invalid, Timestamp};

/// Each extent starts a block, and a proof that a class is sold out covers every block.
const MAX_EXTENTS: usize = 1000;
/// A stored item may take 400 KB, of which the definition takes up to 380.
const MAX_REORDERED_CARRIAGES: usize = 1000;

#[derive(Debug, Clone, PartialEq)]
pub struct Edition {
    /// 0 for the definition that the sale was created with.
    pub number: u64,
    pub made_at: Option<Timestamp>,
    pub definition: Definition,
    /// One for each class, or none while all have the default.
    pub numbering: Vec<Numbering>,
    /// Goes up when a sale that has had blocks is numbered anew, which gives its seats new items.
    pub generation: u32,
    pub past_quotas: Vec<PastQuota>,
}

/// How one class's seats are numbered. The default is the definition's order, in one extent.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Numbering {
    /// The carriages in the order of their seats, by their places in the definition. Empty if the two orders agree.
    pub order: Vec<usize>,
    /// The first seat of each extent but the first.
    pub extents: Vec<u32>,
}

impl Numbering {
    /// The places of a class's carriages, in the order of their seats.
    pub(super) fn places(&self, class: &Class) -> Vec<usize> {
        if self.order.is_empty() {
            (0..class.carriages.len()).collect()
        } else {
            self.order.clone()
        }
    }
}

impl From<Definition> for Edition {
    fn from(definition: Definition) -> Self {
        Self {
            number: 0,
            made_at: None,
            definition,
            numbering: Vec::new(),
            generation: 0,
            past_quotas: Vec::new(),
        }
    }
}

impl Edition {
    pub(super) fn numbering_of(&self, class: usize) -> Numbering {
        self.numbering.get(class).cloned().unwrap_or_default()
    }

    /// The numbering of a live sale's next definition, or why that would pull the ground from under its tickets.
    pub(super) fn grown_into(&self, next: &Definition) -> Result<Vec<Numbering>, Invalid> {
        let current = &self.definition;
        let another = "cannot change in a live sale; define another sale, and cancel this one";
        Invalid::unless(next.currency == current.currency, "currency", another)?;
        Invalid::unless(next.real_name == current.real_name, "real_name", another)?;
        Invalid::unless(next.high_volume == current.high_volume, "high_volume", another)?;
        Invalid::unless(
            next.stops.len() == current.stops.len(),
            "stops",
            format_args!(
                "must stay {} in a live sale; to skip one, set its `board` and `alight` to false",
                current.stops.len()
            ),
        )?;

        let mut numbering = vec![Numbering::default(); next.classes.len()];
        for (old_place, old) in current.classes.iter().enumerate() {
            let Some(place) = next.classes.iter().position(|class| class.id == old.id) else {
                let detail = format_args!(
                    "class {} cannot be removed from a live sale; set its `withdrawn` to true",
                    old.id
                );
                return Err(Invalid::new("classes", detail));
            };
            numbering[place] = grow(
                &format!("classes[{place}]"),
                old,
                self.numbering_of(old_place),
                &next.classes[place],
            )?;
        }

        let extents: usize = numbering.iter().map(|class| class.extents.len()).sum();
        Invalid::unless(
            extents <= MAX_EXTENTS,
            "classes",
            format_args!("can be added to at most {MAX_EXTENTS} times"),
        )?;
        let reordered: usize = numbering.iter().map(|class| class.order.len()).sum();
        let detail =
            format_args!("with over {MAX_REORDERED_CARRIAGES} carriages must keep their order, with new ones last");
        Invalid::unless(reordered <= MAX_REORDERED_CARRIAGES, "classes", detail)?;
        Ok(numbering)
    }
}

fn size(class: &Class) -> u32 {
    class
        .carriages
        .iter()
        .map(|carriage| carriage.seats)
        .chain(class.stock)
        .fold(0, u32::saturating_add)
}

fn grow(field: &str, old: &Class, numbering: Numbering, new: &Class) -> Result<Numbering, Invalid> {
    Invalid::unless(
        new.stock >= old.stock,
        format_args!("{field}.stock"),
        format_args!(
            "cannot go below {} in a live sale; block the units that should not be sold",
            size(old)
        ),
    )?;

    let mut order = Vec::new();
    for carriage in numbering
        .places(old)
        .into_iter()
        .filter_map(|place| old.carriages.get(place))
    {
        let Some(place) = new.carriages.iter().position(|other| other.name == carriage.name) else {
            let detail = format_args!(
                "carriage {} cannot be removed from a live sale; set its `withdrawn` to true",
                carriage.name
            );
            return Err(Invalid::new(format_args!("{field}.carriages"), detail));
        };
        let swap = "cannot change in a live sale; set this carriage's `withdrawn` to true, add another, and reseat";
        let kept = &new.carriages[place];
        Invalid::unless(
            kept.seat_names == carriage.seat_names,
            format_args!("{field}.carriages[{place}].seat_names"),
            swap,
        )?;
        Invalid::unless(
            kept.seats == carriage.seats,
            format_args!("{field}.carriages[{place}].seats"),
            swap,
        )?;
        Invalid::unless(
            kept.layout == carriage.layout,
            format_args!("{field}.carriages[{place}].layout"),
            swap,
        )?;
        order.push(place);
    }
    let added: Vec<usize> = (0..new.carriages.len())
        .filter(|place| !order.contains(place))
        .collect();
    order.extend(added);
    if order.is_sorted() {
        order.clear();
    }

    let mut extents = numbering.extents;
    if size(new) > size(old) {
        extents.push(size(old));
    }
    Ok(Numbering { order, extents })
}
