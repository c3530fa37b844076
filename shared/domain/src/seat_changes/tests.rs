use proptest::{collection::vec, prelude::*};

use super::*;
use crate::{
    Seat,
    fixtures::{plan, rng, seeded},
};

const LEGS: usize = 5;
const SEATS_A_CARRIAGE: u32 = 3;

fn block(masks: &[Mask]) -> Block {
    let seat = |mask: &Mask| Seat {
        mask: *mask,
        ..Seat::default()
    };
    Block {
        number: 0,
        first: 0,
        seats: masks.iter().map(seat).collect(),
        damage: BTreeMap::new(),
    }
}

fn picked(
    plan: &Plan,
    masks: &[Mask],
    quantity: usize,
    seat_changes: usize,
    calls: &[usize],
) -> Option<Vec<Placement>> {
    let wish = Wish {
        seat_changes,
        ..Wish::any("c", Span::new(calls[0], calls[calls.len() - 1]).unwrap(), quantity)
    };
    pick(plan, &[block(masks)], &wish, calls, &mut rng())
}

/// The seats once a passenger has these. `None` if a leg is taken.
fn taken(masks: &[Mask], placement: &Placement, calls: &[usize]) -> Option<Vec<Mask>> {
    let mut stops = vec![calls[0]];
    stops.extend(placement.moves.iter().map(|(at, _)| *at));
    stops.push(calls[calls.len() - 1]);

    let mut masks = masks.to_vec();
    for (seat, ends) in placement.seats().zip(stops.windows(2)) {
        let span = Span::new(ends[0], ends[1]).filter(|span| masks[seat as usize].fits(*span))?;
        masks[seat as usize] = masks[seat as usize].with(span);
    }
    Some(masks)
}

/// Changes, and changes of carriage.
fn cost(placement: &Placement) -> (usize, usize) {
    let carriages: Vec<u32> = placement.seats().map(|seat| seat / SEATS_A_CARRIAGE).collect();
    (
        placement.moves.len(),
        carriages.windows(2).filter(|pair| pair[0] != pair[1]).count(),
    )
}

/// Every way for one passenger through these seats.
fn ways(masks: &[Mask], changes: usize, calls: &[usize]) -> Vec<Placement> {
    let seats = 0..masks.len() as u32;
    let mut all = Placement::throughout(&seats.clone().collect::<Vec<_>>());
    let mut longest = all.clone();
    for _ in 0..changes {
        let mut longer = Vec::new();
        for way in &longest {
            for &at in &calls[1..calls.len() - 1] {
                longer.extend(seats.clone().map(|seat| Placement {
                    seat: way.seat,
                    moves: [way.moves.clone(), vec![(at, seat)]].concat(),
                }));
            }
        }
        all.extend(longer.clone());
        longest = longer;
    }
    all.retain(|way| taken(masks, way, calls).is_some());
    all
}

/// The lowest cost of seating a group in which nobody changes while a seat is free throughout, by trying everything.
fn exhaustive(masks: &[Mask], quantity: usize, ways: &[Placement], calls: &[usize]) -> Option<(usize, usize)> {
    if quantity == 0 {
        return Some((0, 0));
    }
    let open = || ways.iter().filter_map(|way| Some((way, taken(masks, way, calls)?)));
    let can_stay = open().any(|(way, _)| way.moves.is_empty());
    let totals = open()
        .filter(|(way, _)| way.moves.is_empty() || !can_stay)
        .filter_map(|(way, rest)| {
            let (changes, carriages) = exhaustive(&rest, quantity - 1, ways, calls)?;
            Some((changes + cost(way).0, carriages + cost(way).1))
        });
    totals.min()
}

#[test]
fn a_group_is_seated_where_the_best_way_for_one_would_strand_the_other() {
    let plan = plan(&[(2, None), (2, None)], 4);
    // Seats 0 and 1 share a carriage, but seat 2 can go on only to seat 1.
    let masks = [0b1000, 0b0001, 0b1110, 0b0111].map(Mask);
    let mut placements = picked(&plan, &masks, 2, 1, &[0, 1, 2, 3, 4]).unwrap();
    placements.sort_by_key(|placement| placement.seat);
    assert_eq!([&placements[0].moves, &placements[1].moves], [&[(3, 3)], &[(1, 1)]]);
}

#[test]
fn a_long_train_with_gaps_everywhere_still_gives_the_one_pair_in_a_carriage() {
    let plan = plan(&[(2, None); 100], 100);
    let until = |stop| Mask::default().with(Span::new(stop, 100).unwrap());
    let mut masks: Vec<Mask> = (0..200).map(|seat| until(1 + seat % 99)).collect();
    masks[61] = Mask::default().with(Span::new(0, 50).unwrap());
    let placements = picked(&plan, &masks, 1, 2, &(0..=100).collect::<Vec<_>>()).unwrap();
    assert_eq!((placements[0].seat, &placements[0].moves[..]), (60, &[(61, 61)][..]));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, ..seeded() })]

    #[test]
    fn it_finds_what_an_exhaustive_search_finds(
        masks in vec((0..1_u128 << LEGS).prop_map(Mask), 6),
        quantity in 1..=3_usize,
        changes in 0..=2_usize,
        passes in 0..2 * LEGS,
    ) {
        let plan = plan(&[(SEATS_A_CARRIAGE, None); 2], LEGS);
        let calls: Vec<usize> = (0..=LEGS).filter(|stop| *stop != passes || stop % LEGS == 0).collect();
        let ways = ways(&masks, changes, &calls);
        let best = exhaustive(&masks, quantity, &ways, &calls);
        let found = picked(&plan, &masks, quantity, changes, &calls);
        prop_assert_eq!(found.is_some(), best.is_some());
        if changes == 1 {
            prop_assert_eq!(one_change_would_do(&masks, &calls, LEGS as u8), !ways.is_empty());
        }

        let mut left = Some(masks);
        let mut total = (0, 0);
        for placement in found.iter().flatten() {
            prop_assert!(ways.contains(placement));
            left = left.and_then(|masks| taken(&masks, placement, &calls));
            total = (total.0 + cost(placement).0, total.1 + cost(placement).1);
        }
        prop_assert!(left.is_some(), "two passengers share a leg");
        prop_assert_eq!(total, best.unwrap_or_default());
    }
}
