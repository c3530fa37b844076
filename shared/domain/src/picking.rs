//! Chooses seats among the blocks that have been read.
//!
//! A group's closeness comes first, then the wish for a window or an aisle, then the tightest gap, so
//! that long free runs stay free for long journeys. Ties fall at random, which keeps sellers apart.

use rand::Rng;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Block,
    sale::{Plan, Position},
    wish::Wish,
};

/// A wish, not a condition: another seat is sold if none of this kind is at hand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Preference {
    Window,
    Aisle,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pick {
    /// In seat order.
    pub seats: Vec<u32>,
    /// No other block could seat the group closer, or meet a preference that this does not.
    pub ideal: bool,
}

/// From best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Closeness {
    SideBySide,
    OneRow,
    OneCarriage,
    Anywhere,
}

struct Candidate {
    seat: u32,
    slack: u8,
    position: Option<Position>,
}

/// `None` if fewer seats fit than are wanted.
pub fn pick(plan: &Plan, blocks: &[Block], wish: &Wish, rng: &mut impl Rng) -> Option<Pick> {
    let mut candidates: Vec<Candidate> = blocks
        .iter()
        .flat_map(Block::indexed)
        .filter(|(seat, _)| plan.is_on_sale(*seat))
        .filter_map(|(seat, state)| {
            Some(Candidate {
                seat,
                slack: state.mask.slack(wish.span, plan.legs())?,
                position: plan.position(seat),
            })
        })
        .collect();
    candidates.sort_unstable_by_key(|candidate| candidate.seat);

    // The closest group is always a run of neighbours among the free seats.
    let (group, (closeness, unmet, ..)) = candidates
        .windows(wish.quantity.max(1))
        .map(|group| {
            (
                group,
                (
                    closeness(group),
                    misses(group, wish.preference),
                    spread(group),
                    slack(group),
                    rng.next_u32(),
                ),
            )
        })
        .min_by_key(|(_, rank)| *rank)?;

    let widest = plan.widest();
    let room = [
        (widest.bench, Closeness::SideBySide),
        (widest.row, Closeness::OneRow),
        (widest.carriage, Closeness::OneCarriage),
    ];
    let best = room
        .iter()
        .find(|(seats, _)| wish.quantity <= *seats)
        .map_or(Closeness::Anywhere, |(_, best)| *best);
    let ideal = closeness <= best && (!unmet || widest.row == 0);
    Some(Pick {
        seats: group.iter().map(|candidate| candidate.seat).collect(),
        ideal,
    })
}

fn ends(group: &[Candidate]) -> Option<(Position, Position)> {
    group.first()?.position.zip(group.last()?.position)
}

fn closeness(group: &[Candidate]) -> Closeness {
    let Some((first, last)) = ends(group) else {
        return Closeness::Anywhere;
    };
    if first.carriage != last.carriage {
        Closeness::Anywhere
    } else if (first.row, first.bench) == (last.row, last.bench) && spread(group) + 1 == group.len() as u32 {
        Closeness::SideBySide
    } else if first.row.is_some() && first.row == last.row {
        Closeness::OneRow
    } else {
        Closeness::OneCarriage
    }
}

/// How far apart a group's ends sit. Units of goods are nowhere.
fn spread(group: &[Candidate]) -> u32 {
    match group {
        [first, .., last] if first.position.is_some() => last.seat - first.seat,
        _ => 0,
    }
}

fn misses(group: &[Candidate], preference: Option<Preference>) -> bool {
    let mut positions = group.iter().filter_map(|candidate| candidate.position);
    match preference {
        Some(Preference::Window) => !positions.any(|position| position.window),
        Some(Preference::Aisle) => !positions.any(|position| position.aisle),
        None => false,
    }
}

fn slack(group: &[Candidate]) -> u32 {
    group.iter().map(|candidate| u32::from(candidate.slack)).sum()
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};
    use rand::{SeedableRng, rngs::StdRng};

    use super::{Block, Plan, Preference, Wish, pick};
    use crate::{
        Mask, Seat, Span,
        fixtures::{masks, plan, seeded, spans},
    };

    fn block(masks: impl IntoIterator<Item = Mask>) -> Block {
        let seats = masks
            .into_iter()
            .map(|mask| Seat {
                mask,
                ..Seat::default()
            })
            .collect();
        Block {
            number: 0,
            first: 0,
            seats,
            damage: Default::default(),
        }
    }

    /// The labels picked when only the seats named in `free` are free.
    fn seated(plan: &Plan, free: &str, quantity: usize, preference: Option<Preference>) -> (String, bool) {
        let label = |seat| {
            plan.label(seat)
                .map(|(carriage, name)| format!("{carriage}/{name}"))
                .unwrap()
        };
        let taken = |seat| Mask(u128::from(!free.split(' ').any(|name| name == label(seat))));
        let wish = Wish {
            preference,
            ..Wish::any("c", Span::UNIT, quantity)
        };
        let pick = pick(
            plan,
            &[block((0..plan.seats()).map(taken))],
            &wish,
            &mut StdRng::seed_from_u64(1),
        )
        .unwrap();
        (
            pick.seats.into_iter().map(label).collect::<Vec<_>>().join(" "),
            pick.ideal,
        )
    }

    #[test]
    fn a_group_sits_side_by_side_then_in_a_row_then_in_a_carriage_then_anywhere() {
        let plan = plan(&[(15, Some("ABC_DF")), (15, Some("ABC_DF"))], 1);
        for (free, expected, ideal) in [
            ("1/1C 1/1D 1/2F 1/3A 2/3D 2/3F", "2/3D 2/3F", true),
            ("1/1F 1/2A 1/3A 1/3F 2/1A", "1/3A 1/3F", false),
            ("1/3F 2/1A 2/3A", "2/1A 2/3A", false),
            ("1/1A 2/3F", "1/1A 2/3F", false),
        ] {
            assert_eq!(seated(&plan, free, 2, None), (expected.to_owned(), ideal));
        }
    }

    #[test]
    fn a_preference_is_met_where_it_can_be() {
        let plan = plan(&[(5, Some("ABC_DF"))], 1);
        assert_eq!(
            seated(&plan, "1/1B 1/1C 1/1F", 1, Some(Preference::Window)),
            ("1/1F".to_owned(), true)
        );
        assert_eq!(
            seated(&plan, "1/1B 1/1C 1/1F", 1, Some(Preference::Aisle)),
            ("1/1C".to_owned(), true)
        );
        assert_eq!(
            seated(&plan, "1/1B", 1, Some(Preference::Window)),
            ("1/1B".to_owned(), false)
        );
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_pick_fits_and_fails_only_when_too_few_do(
            seats in vec(masks(8), 30), span in spans(8), quantity in 1..8_usize, seed: u64,
        ) {
            let wish = Wish::any("c", span, quantity);
            let plan = plan(&[(30, Some("AB_CD"))], 8);
            let picked = pick(&plan, &[block(seats.clone())], &wish, &mut StdRng::seed_from_u64(seed));
            prop_assert_eq!(picked.is_some(), seats.iter().filter(|mask| mask.fits(span)).count() >= quantity);
            if let Some(picked) = picked {
                prop_assert!(picked.seats.len() == quantity && picked.seats.is_sorted_by(|a, b| a < b));
                prop_assert!(picked.seats.iter().all(|seat| seats[*seat as usize].fits(span)));
                let tightest = seats.iter().filter_map(|mask| mask.slack(span, 8)).min();
                prop_assert!(quantity > 1 || seats[picked.seats[0] as usize].slack(span, 8) == tightest);
            }
        }
    }
}
