//! Runs every fuzz target on its seeds, and on a fixed series of mutations of them.

use std::panic::catch_unwind;

use berth_fuzz::{Target, mutate};

#[cfg(test)]
fn survives(name: &str, mutations: usize) {
    let target = Target::named(name).unwrap();
    let run = |input: &[u8]| {
        catch_unwind(|| (target.run)(input)).unwrap_or_else(|_| panic!("{name} fails on b\"{}\"", input.escape_ascii()))
    };
    let seeds = (target.seeds)();
    let mut rng = fastrand::Rng::with_seed(1);
    for seed in &seeds {
        assert!(run(seed.as_bytes()), "this seed is not valid: {seed}");
    }
    let mutants = seeds
        .iter()
        .cycle()
        .take(mutations)
        .map(|seed| mutate(seed.as_bytes(), &mut rng));
    let accepted = mutants.filter(|mutant| run(mutant)).count();
    assert!(
        (1..mutations).contains(&accepted),
        "{accepted} of {mutations} were accepted, so one side is untried"
    );
}

macro_rules! mutations {
    ($($name:ident: $count:literal),+ $(,)?) => {
        $(#[test]
        fn $name() {
            survives(stringify!($name), $count);
        })+

        #[test]
        fn no_target_is_left_out() {
            assert_eq!(berth_fuzz::TARGETS.map(|target| target.name), [$(stringify!($name)),+]);
        }
    };
}

// Fewer for the targets that go through the SDK.
mutations! {
    pass: 2000,
    cursor: 300,
    layout: 1000,
    sale: 1000,
    signature: 2000,
    event: 2000,
    message: 2000,
    reservation: 1000,
    item: 300,
}
