//! Flags that choose and change the rules.

use clap::Args;

use super::{pairs, typed};
use downtime_rules::language::Diagnostic;
use downtime_rules::scenario::Overrides;

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Rules")]
pub struct RuleFlags {
    /// Load a rulebook of your own
    #[arg(long, value_name = "FILE")]
    rulebook: Vec<String>,
    /// Change a ruling, such as "fish_price=5 cp"
    #[arg(long, value_name = "NAME=VALUE")]
    ruling: Vec<String>,
    /// Charge for a tally or for living, such as "complication=50 gp" or lifestyle=modest
    #[arg(long, value_name = "NAME=PRICE")]
    price: Vec<String>,
}

impl RuleFlags {
    pub fn overrides(&self) -> Result<Overrides, Diagnostic> {
        Ok(Overrides {
            rulebooks: self.rulebook.iter().map(|path| typed("--rulebook", path)).collect(),
            rulings: pairs("--ruling", &self.ruling)?,
            prices: pairs("--price", &self.price)?,
            ..Overrides::default()
        })
    }
}
