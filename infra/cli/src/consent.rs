//! Asking before what cannot be undone.

use std::io::{self, IsTerminal};

use anyhow::ensure;

use crate::output;

#[derive(clap::Args)]
pub(crate) struct Consent {
    /// Go ahead without asking
    #[arg(long, short)]
    pub(crate) yes: bool,
}

impl Consent {
    /// Passes if the operator agrees to what has just been described. A pipe cannot agree.
    pub(crate) fn ask(&self) -> anyhow::Result<()> {
        if self.yes {
            return Ok(());
        }
        ensure!(
            io::stdin().is_terminal(),
            "nothing was done: this cannot be undone, and there is no terminal to ask on; pass --yes to go ahead"
        );
        output::note("This cannot be undone. Go ahead? [y/N]");
        let mut answer = String::new();
        io::stdin().read_line(&mut answer)?;
        ensure!(
            matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"),
            "nothing was done"
        );
        Ok(())
    }
}
