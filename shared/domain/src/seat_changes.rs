//! Seats a group where too few seats are free throughout, by letting passengers change seats on the way.
//!
//! Whatever is free throughout is taken first. Each other passenger gets a chain of two or three gaps, where a gap is a
//! seat's run of free legs. The fewest changes come first, then the fewest changes of carriage, then the shortest gaps.
//! Sharing a gap between two passengers never saves a change, so the chains are paths that share no node.

use std::{cmp::Reverse, collections::BTreeMap};

use rand::{Rng, seq::SliceRandom};

use crate::{Block, Mask, Placement, Span, flow::Network, sale::Plan, wish::Wish};

pub const MAX_SEAT_CHANGES: usize = 2;
/// Each outweighs all of the next for a whole group. A gap costs its length, which is 128 at most.
const CHANGE_COST: i64 = 1_000_000;
const CARRIAGE_COST: i64 = 10_000;
/// With more gaps than this in one place of the chain, those that others can stand in for are left out.
const MANY_GAPS: usize = 150;

#[derive(Debug, Clone, Copy)]
struct Gap {
    seat: u32,
    carriage: Option<usize>,
    /// The first and the last of the journey's calls that it spans.
    from: usize,
    to: usize,
    /// In legs, also beyond the journey.
    length: usize,
}

/// `calls` are [the journey's](crate::Sale::calls). `None` if the group cannot be seated with the changes that it allows.
pub fn pick(plan: &Plan, blocks: &[Block], wish: &Wish, calls: &[usize], rng: &mut impl Rng) -> Option<Vec<Placement>> {
    let mut gaps = gaps(plan, blocks, calls);
    // Ties fall at random, which keeps sellers apart.
    gaps.shuffle(rng);
    gaps.sort_by_key(|gap| (gap.from, Reverse(gap.to), gap.length));
    let with_ends = |is_first: bool, is_last: bool| -> Vec<Gap> {
        let ends = |gap: &Gap| (gap.from == wish.span.start(), gap.to == wish.span.end());
        gaps.iter()
            .filter(|gap| ends(gap) == (is_first, is_last))
            .copied()
            .collect()
    };

    let throughout: Vec<u32> = with_ends(true, true)
        .iter()
        .take(wish.quantity)
        .map(|gap| gap.seat)
        .collect();
    let changing = wish.quantity - throughout.len();
    let layers = match wish.seat_changes {
        0 => [Vec::new(), Vec::new(), Vec::new()],
        1 => [with_ends(true, false), Vec::new(), with_ends(false, true)],
        _ => [with_ends(true, false), with_ends(false, false), with_ends(false, true)],
    };
    let chains = chains(layers.map(|layer| thinned(layer, changing)), changing)?;
    Some([Placement::throughout(&throughout), chains].concat())
}

/// Whether one passenger could get through with so many changes, given the `farthest` stop that any seat is free to from
/// each stop. Going as far as possible each time is never worse.
pub fn gets_through(calls: &[usize], changes: usize, farthest: impl Fn(usize) -> usize) -> bool {
    let mut at = calls.first().copied().unwrap_or_default();
    for _ in 0..=changes {
        let reached = farthest(at);
        at = calls.iter().copied().rfind(|call| *call <= reached).unwrap_or(at);
    }
    Some(&at) == calls.last()
}

/// The same for these seats and one change.
pub fn one_change_would_do(seats: &[Mask], calls: &[usize], legs: u8) -> bool {
    let farthest = |from: usize| {
        seats
            .iter()
            .map(|mask| mask.reach(from as u8, legs).into())
            .fold(from, usize::max)
    };
    gets_through(calls, 1, farthest)
}

fn gaps(plan: &Plan, blocks: &[Block], calls: &[usize]) -> Vec<Gap> {
    let route = Span::new(0, plan.legs().into()).unwrap_or(Span::UNIT);
    let mut gaps = Vec::new();
    for (seat, state) in blocks.iter().flat_map(Block::indexed) {
        for free in state.mask.gaps(route) {
            let first = calls.partition_point(|call| *call < free.start());
            let end = calls.partition_point(|call| *call <= free.end());
            if let [from, .., to] = calls[first..end] {
                gaps.push(Gap {
                    seat,
                    carriage: plan.position(seat).map(|position| position.carriage),
                    from,
                    to,
                    length: free.end() - free.start(),
                });
            }
        }
    }
    gaps
}

/// Leaves out the gaps that so many passengers can do without. The `layer` is sorted, with the widest first.
fn thinned(mut layer: Vec<Gap>, passengers: usize) -> Vec<Gap> {
    let mut alike = BTreeMap::new();
    layer.retain(|gap| {
        let count = alike.entry((gap.carriage, gap.from, gap.to)).or_insert(0);
        *count += 1;
        *count <= passengers
    });

    for in_its_carriage in [true, false] {
        if layer.len() > MANY_GAPS {
            let mut kept: Vec<Gap> = Vec::new();
            for gap in layer {
                let stands_in =
                    |wider: &&Gap| gap.to <= wider.to && (!in_its_carriage || wider.carriage == gap.carriage);
                if kept.iter().filter(stands_in).count() < passengers {
                    kept.push(gap);
                }
            }
            layer = kept;
        }
    }
    layer
}

/// The `layers` are the gaps that begin the journey, those in its middle, and those that end it.
fn chains(layers: [Vec<Gap>; 3], passengers: usize) -> Option<Vec<Placement>> {
    let gaps = layers.concat();
    let firsts = 0..layers[0].len();
    let lasts = gaps.len() - layers[2].len()..gaps.len();

    let mut network = Network::new(&gaps.iter().map(|gap| gap.length as i64).collect::<Vec<_>>());
    firsts.clone().for_each(|first| network.may_start_at(first));
    lasts.clone().for_each(|last| network.may_end_at(last));
    for (node, gap) in gaps.iter().enumerate().take(lasts.start) {
        let later_layers = if firsts.contains(&node) {
            firsts.end
        } else {
            lasts.start
        };
        for (next_node, next) in gaps.iter().enumerate().skip(later_layers) {
            if next.from <= gap.to && gap.to < next.to {
                let carriage = if next.carriage == gap.carriage {
                    0
                } else {
                    CARRIAGE_COST
                };
                network.link(node, next_node, CHANGE_COST + carriage);
            }
        }
    }

    // Everyone stays in their seat for as long as it is free.
    let placement = |path: &Vec<usize>| Placement {
        seat: gaps[path[0]].seat,
        moves: path
            .windows(2)
            .map(|pair| (gaps[pair[0]].to, gaps[pair[1]].seat))
            .collect(),
    };
    Some(network.cheapest_paths(passengers)?.iter().map(placement).collect())
}

#[cfg(test)]
mod tests;
