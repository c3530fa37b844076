//! A block is taken once, and lasts until it is lifted or sold, or its time is up.

use super::{Run, past::Version, reservation::Reservation};
use crate::journal::Block;

fn sale_of<'a>(run: &'a Run, block: &Block) -> Option<&'a Version> {
    let mut wins = run.wins();
    let (_, life) = wins.find(|(story, _)| block.offered_to.as_ref() == Some(&story.name))?;
    Some(life.first())
}

/// Whether this is the write that sells a block.
pub(super) fn is_sale_of_one(run: &Run, version: &Version) -> bool {
    let blocks = run.log(&version.reservation.sale).blocks.iter();
    let mut sales = blocks.filter_map(|block| sale_of(run, block));
    sales.any(|sale| sale.commit == version.commit)
}

/// The sale takes exactly the block's seats and legs, in the write that ends it.
pub(super) fn sold_whole(run: &Run, broken: &mut Vec<String>) {
    let seats = |reservation: &Reservation| {
        let mut seats: Vec<usize> = reservation.live().map(|item| item.slot.seat).collect();
        seats.sort_unstable();
        (seats, reservation.legs())
    };
    for block in run.journal.sales.values().flat_map(|log| &log.blocks) {
        let Some(won) = sale_of(run, block) else { continue };
        let life = block.answer.body["id"].as_str().and_then(|id| run.past.lives.get(id));
        let ending = life.and_then(|life| life.steps().find(|(_, after)| !after.reservation.is_live()));
        let is_whole = ending.is_some_and(|(before, after)| {
            seats(before) == seats(&won.reservation) && after.committed_at == won.committed_at
        });
        if !is_whole {
            broken.push(format!(
                "block: {} was not sold whole, to {}",
                block.note, won.reservation.id
            ));
        }
    }
}

pub(super) fn as_told(run: &Run, broken: &mut Vec<String>) {
    for (sale, log) in run.journal.sales.iter().filter(|(_, log)| log.deleting.is_none()) {
        for block in &log.blocks {
            let is_it = |note: &String| *note == block.note;
            let stored = run.stored.in_sale(sale);
            let in_force: Vec<bool> = stored
                .filter(|stored| stored.block.as_ref().is_some_and(|terms| is_it(&terms.note)))
                .map(|stored| stored.is_live())
                .collect();
            let is_sold = sale_of(run, block).is_some();
            let is_sound = match block.answer.outcome() {
                "ok" => in_force == [!block.ends && !is_sold],
                // An earlier try may land after the refusal. `invalid` is for an `until` that passed meanwhile.
                "sold_out" | "closed" | "invalid" => in_force.len() <= 1,
                _ => false,
            };
            if !is_sound {
                broken.push(format!("block: {block:?} is in force: {in_force:?}"));
            }
        }
    }
}
