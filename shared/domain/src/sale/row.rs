//! One row of a carriage, from a layout such as `ABC_DF`.

const MAX_WIDTH: usize = 26;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Row(Vec<Column>);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Column {
    pub(super) letter: char,
    /// Seats with no aisle between them are on the same bench.
    pub(super) bench: u32,
    pub(super) window: bool,
    pub(super) aisle: bool,
}

impl Row {
    pub(super) fn parse(layout: &str) -> Result<Self, &'static str> {
        let benches: Vec<&str> = layout.split('_').collect();
        let mut columns: Vec<Column> = Vec::new();
        for (bench, letters) in benches.iter().enumerate() {
            if letters.is_empty() || !letters.chars().all(|letter| letter.is_ascii_alphabetic()) {
                return Err("must be letters, with single underscores between them for aisles, such as ABC_DF");
            }
            for (place, letter) in letters.chars().enumerate() {
                if columns.iter().any(|column| column.letter.eq_ignore_ascii_case(&letter)) {
                    return Err("must not use a letter twice");
                }
                let left = place == 0;
                let right = place + 1 == letters.len();
                let first = bench == 0;
                let last = bench + 1 == benches.len();
                let window = (left && first) || (right && last);
                let aisle = (left && !first) || (right && !last);
                columns.push(Column {
                    letter,
                    bench: bench as u32,
                    window,
                    aisle,
                });
            }
        }
        debug_assert!(columns.len() <= MAX_WIDTH, "no letter is used twice");
        Ok(Self(columns))
    }

    pub(super) fn width(&self) -> u32 {
        self.0.len() as u32
    }

    pub(super) fn widest_bench(&self) -> usize {
        self.0
            .chunk_by(|one, other| one.bench == other.bench)
            .map(<[Column]>::len)
            .max()
            .unwrap_or(0)
    }

    /// The column of the seat that is `offset` seats into the carriage.
    pub(super) fn column(&self, offset: u32) -> Column {
        self.0[(offset % self.width()) as usize]
    }

    pub(super) fn position(&self, letter: char) -> Option<u32> {
        self.0
            .iter()
            .position(|column| column.letter.eq_ignore_ascii_case(&letter))
            .map(|index| index as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_are_at_the_walls_and_aisles_at_the_gaps() {
        let row = Row::parse("A_BCD_E").unwrap();
        let letters = |pick: fn(&&Column) -> bool| row.0.iter().filter(pick).map(|c| c.letter).collect::<String>();
        assert_eq!(
            (letters(|c| c.window), letters(|c| c.aisle)),
            ("AE".to_owned(), "ABDE".to_owned())
        );
        assert_eq!(row.widest_bench(), 3);
    }

    #[test]
    fn odd_layouts_are_refused() {
        for layout in ["", "_", "_A", "A_", "A__B", "A1", "Aa", "座"] {
            assert!(Row::parse(layout).is_err(), "{layout}");
        }
    }
}
