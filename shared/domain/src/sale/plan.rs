//! How a class's seats are numbered, named and cut into blocks.
//!
//! Stored keys follow from this, so for a given edition it must never change.

use std::ops::Range;

use super::{Carriage, Class, Numbering, Protect, row::Row};
use crate::{Invalid, Slot, directory::blocks_per_page};

/// Enough choice to pack seats well, for a read of one to three units.
pub(super) const BLOCK_SEATS: u32 = 64;
/// A seat's key has seven digits.
const MAX_NUMBERED_SEATS: u64 = 10_000_000;

/// The seating plan of one class. Seats are indexed from 0, carriage after carriage and row after row.
#[derive(Debug, Clone)]
pub struct Plan {
    seats: u32,
    legs: u8,
    /// Empty for goods.
    carriages: Vec<Car>,
    /// The first seat of each block. Empty for goods in one extent, whose blocks are all the same size.
    starts: Vec<u32>,
    generation: u32,
    /// Whether the whole class is off sale.
    withdrawn: bool,
}

#[derive(Debug, Clone)]
struct Car {
    name: String,
    seats: Range<u32>,
    row: Option<Row>,
    /// One for each seat, or none if they are numbered.
    seat_names: Vec<String>,
    withdrawn: bool,
    protect: Option<Protect>,
}

/// Where a seat is, for telling who sits next to whom.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Position {
    pub(crate) carriage: usize,
    /// `None` in a carriage without a layout.
    pub(crate) row: Option<u32>,
    pub(crate) bench: u32,
    pub(crate) window: bool,
    pub(crate) aisle: bool,
}

/// The largest group that could sit on one bench, in one row and in one carriage of an empty train.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Widest {
    pub(crate) bench: usize,
    pub(crate) row: usize,
    pub(crate) carriage: usize,
}

impl Plan {
    pub(super) fn new(class: &Class, legs: u8, numbering: &Numbering, generation: u32) -> Result<Self, Invalid> {
        let sizes = class.carriages.iter().map(|carriage| carriage.seats).chain(class.stock);
        Invalid::range("seats", sizes.map(u64::from).sum(), 1, MAX_NUMBERED_SEATS)?;
        Invalid::unless(
            class.stock.is_none() || class.carriages.is_empty(),
            "stock",
            "is only for goods",
        )?;

        let mut plan = Self {
            seats: class.stock.unwrap_or(0),
            legs,
            carriages: Vec::new(),
            starts: Vec::new(),
            generation,
            withdrawn: class.withdrawn,
        };
        let places = numbering.places(class);
        let mut sorted = places.clone();
        sorted.sort_unstable();
        Invalid::unless(
            sorted.into_iter().eq(0..class.carriages.len()),
            "order",
            "must name each carriage once",
        )?;
        for place in places {
            plan.add_carriage(&class.carriages[place], numbering)?;
        }
        if class.stock.is_some() && !numbering.extents.is_empty() {
            let bounds = [&[0], &numbering.extents[..], &[plan.seats]].concat();
            Invalid::unless(
                bounds.is_sorted_by(|one, next| one < next),
                "extents",
                "must rise within the stock",
            )?;
            plan.starts = bounds
                .windows(2)
                .flat_map(|extent| (extent[0]..extent[1]).step_by(BLOCK_SEATS as usize))
                .collect();
        }
        Ok(plan)
    }

    /// A small carriage joins the block before it, unless it starts an extent.
    fn add_carriage(&mut self, carriage: &Carriage, numbering: &Numbering) -> Result<(), Invalid> {
        let row = carriage
            .layout
            .as_deref()
            .map(Row::parse)
            .transpose()
            .map_err(|why| Invalid::new("layout", why))?;
        Invalid::unless(
            [0, carriage.seats as usize].contains(&carriage.seat_names.len()),
            "seat_names",
            "must name each seat",
        )?;
        let seats = self.seats..self.seats + carriage.seats;
        let is_small = self.starts.last().is_some_and(|start| seats.end - start <= BLOCK_SEATS);
        if !is_small || numbering.extents.contains(&seats.start) {
            self.cut(&seats, row.as_ref().map_or(1, Row::width));
        }
        self.seats = seats.end;
        self.carriages.push(Car {
            name: carriage.name.clone(),
            seats,
            row,
            seat_names: carriage.seat_names.clone(),
            withdrawn: carriage.withdrawn,
            protect: carriage.protect,
        });
        Ok(())
    }

    /// A large carriage is cut between rows.
    fn cut(&mut self, seats: &Range<u32>, width: u32) {
        let count = seats.end - seats.start;
        let blocks = ((count + BLOCK_SEATS / 2) / BLOCK_SEATS).max(1);
        let block_seats = count.div_ceil(width).div_ceil(blocks) * width;
        self.starts.extend(seats.clone().step_by(block_seats.max(1) as usize));
    }

    pub fn seats(&self) -> u32 {
        self.seats
    }

    pub fn legs(&self) -> u8 {
        self.legs
    }

    pub fn blocks(&self) -> u32 {
        if self.starts.is_empty() {
            self.seats.div_ceil(BLOCK_SEATS)
        } else {
            self.starts.len() as u32
        }
    }

    pub fn seats_of(&self, block: u32) -> Range<u32> {
        let start = |block: u32| match self.starts.as_slice() {
            [] => block.saturating_mul(BLOCK_SEATS).min(self.seats),
            starts => starts.get(block as usize).copied().unwrap_or(self.seats),
        };
        start(block)..start(block.saturating_add(1))
    }

    pub fn pages(&self) -> u32 {
        self.blocks().div_ceil(blocks_per_page(self.legs))
    }

    pub fn page_of(&self, block: u32) -> u32 {
        block / blocks_per_page(self.legs)
    }

    pub fn blocks_of(&self, page: u32) -> Range<u32> {
        let start = |page: u32| page.saturating_mul(blocks_per_page(self.legs)).min(self.blocks());
        start(page)..start(page.saturating_add(1))
    }

    pub fn slot(&self, seat: u32) -> Slot {
        let block = match self.starts.as_slice() {
            [] => seat / BLOCK_SEATS,
            starts => starts.partition_point(|start| *start <= seat) as u32 - 1,
        };
        Slot {
            page: self.page_of(block),
            block,
            seat,
            generation: self.generation,
        }
    }

    fn car(&self, seat: u32) -> Option<(usize, &Car)> {
        let index = self.carriages.partition_point(|car| car.seats.end <= seat);
        self.carriages.get(index).map(|car| (index, car))
    }

    pub fn is_in_withdrawn_carriage(&self, seat: u32) -> bool {
        self.car(seat).is_some_and(|(_, car)| car.withdrawn)
    }

    /// Whether it is not withdrawn. [`Stock`](super::Stock) has the last word.
    pub(crate) fn is_on_sale(&self, seat: u32) -> bool {
        !self.withdrawn && !self.is_in_withdrawn_carriage(seat)
    }

    /// The seats of each carriage. Goods are one run.
    pub(crate) fn carriage_seats(&self) -> Vec<Range<u32>> {
        match self.carriages.as_slice() {
            [] => std::iter::once(0..self.seats).collect(),
            cars => cars.iter().map(|car| car.seats.clone()).collect(),
        }
    }

    pub(super) fn protection(&self, seat: u32) -> Option<Protect> {
        self.car(seat)?.1.protect
    }

    /// The carriage and seat as printed on a ticket. Goods have neither.
    pub fn label(&self, seat: u32) -> Option<(String, String)> {
        let (_, car) = self.car(seat)?;
        let offset = seat - car.seats.start;
        let name = match (car.seat_names.get(offset as usize), &car.row) {
            (Some(name), _) => name.clone(),
            (None, Some(row)) => format!("{}{}", offset / row.width() + 1, row.column(offset).letter),
            (None, None) => (offset + 1).to_string(),
        };
        Some((car.name.clone(), name))
    }

    /// The reverse of [`Self::label`]. A seat's letter may be in either case.
    pub fn find(&self, carriage: &str, seat: &str) -> Option<u32> {
        let car = self.carriages.iter().find(|car| car.name == carriage)?;
        let from_one = |digits: &str| digits.parse::<u32>().ok().filter(|_| !digits.starts_with(['0', '+']));
        let offset = match &car.row {
            _ if !car.seat_names.is_empty() => {
                car.seat_names.iter().position(|name| name.eq_ignore_ascii_case(seat))? as u32
            }
            Some(row) => {
                let letter = seat.chars().next_back()?;
                let number = from_one(seat.strip_suffix(letter)?)? - 1;
                number.checked_mul(row.width())?.checked_add(row.position(letter)?)?
            }
            None => from_one(seat)? - 1,
        };
        car.seats
            .start
            .checked_add(offset)
            .filter(|index| car.seats.contains(index))
    }

    /// `None` for goods.
    pub(crate) fn position(&self, seat: u32) -> Option<Position> {
        let (carriage, car) = self.car(seat)?;
        let offset = seat - car.seats.start;
        Some(car.row.as_ref().map_or(
            Position {
                carriage,
                ..Position::default()
            },
            |row| {
                let column = row.column(offset);
                let row = Some(offset / row.width());
                Position {
                    carriage,
                    row,
                    bench: column.bench,
                    window: column.window,
                    aisle: column.aisle,
                }
            },
        ))
    }

    pub(crate) fn widest(&self) -> Widest {
        self.carriages
            .iter()
            .filter(|car| !car.withdrawn)
            .fold(Widest::default(), |widest, car| Widest {
                bench: widest
                    .bench
                    .max(car.row.as_ref().map_or(car.seats.len(), Row::widest_bench)),
                row: widest.row.max(car.row.as_ref().map_or(0, |row| row.width() as usize)),
                carriage: widest.carriage.max(car.seats.len()),
            })
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, sample::select};

    use super::*;
    use crate::fixtures::{plan, seeded};

    #[test]
    fn stored_block_boundaries_stay_where_they_are() {
        let plan = plan(
            &[
                (128, Some("ABC_DF")),
                (22, None),
                (20, None),
                (60, Some("AB_CD")),
                (200, None),
            ],
            23,
        );
        assert_eq!(plan.starts, [0, 65, 128, 170, 230, 297, 364]);
        assert_eq!([1, 23, 128].map(blocks_per_page), [256, 32, 6]);
    }

    #[test]
    fn seats_that_do_not_exist_are_not_found() {
        let plan = plan(&[(7, Some("ABC_DF")), (3, None)], 1);
        assert_eq!((plan.find("1", "2b"), plan.find("2", "3")), (Some(6), Some(9)));
        for (carriage, seat) in [
            ("1", "2C"),
            ("1", "1E"),
            ("1", "0A"),
            ("1", "A"),
            ("1", ""),
            ("2", "4"),
            ("3", "1"),
        ] {
            assert_eq!(plan.find(carriage, seat), None, "{carriage}/{seat}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn every_seat_has_one_name_and_one_block_and_rows_stay_whole(
            carriages in vec((1..200_u32, select(vec![None, Some("A"), Some("AB_CD"), Some("ABC_DEFG_HJK")])), 1..5),
        ) {
            let plan = plan(&carriages, 100);
            prop_assert_eq!((0..plan.blocks()).map(|block| plan.seats_of(block).len()).sum::<usize>(), plan.seats as usize);
            for seat in 0..plan.seats {
                let (carriage, name) = plan.label(seat).unwrap();
                let slot = plan.slot(seat);
                prop_assert_eq!(plan.find(&carriage, &name), Some(seat));
                prop_assert!(plan.seats_of(slot.block).contains(&seat) && plan.seats_of(slot.block).len() <= 100);
                prop_assert!(plan.blocks_of(slot.page).contains(&slot.block));
                let row = |seat| plan.position(seat).and_then(|at| Some((at.carriage, at.row?)));
                if row(seat).is_some() && row(seat) == row(seat + 1) {
                    prop_assert_eq!(plan.slot(seat + 1).block, slot.block);
                }
            }
        }
    }
}
