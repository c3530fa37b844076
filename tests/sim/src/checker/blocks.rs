//! A block is taken once, and lasts until it is lifted or its time is up.

use super::Run;

pub(super) fn as_told(run: &Run, broken: &mut Vec<String>) {
    for (sale, log) in run.journal.sales.iter().filter(|(_, log)| log.deleting.is_none()) {
        for block in &log.blocks {
            let is_it = |note: &String| *note == block.note;
            let stored = run.stored.in_sale(sale);
            let in_force: Vec<bool> = stored
                .filter(|stored| stored.block.as_ref().is_some_and(|terms| is_it(&terms.note)))
                .map(|stored| stored.is_live())
                .collect();
            let is_sound = match block.answer.outcome() {
                "ok" => in_force == [!block.ends],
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
