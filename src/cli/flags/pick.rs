//! Flags that pick some of a scenario's cases.

use clap::Args;

use super::typed;
use downtime_analysis::dial::Pick;

#[derive(Args, Clone, Debug)]
pub struct PickFlags {
    /// Take only the cases with this strategy
    #[arg(long, value_name = "NAME")]
    strategy: Option<String>,
    /// Take only the cases with this character
    #[arg(long, value_name = "NAME")]
    character: Option<String>,
}

impl PickFlags {
    pub fn pick(&self) -> Pick {
        Pick {
            strategy: self.strategy.as_ref().map(|name| typed("--strategy", name)),
            character: self.character.as_ref().map(|name| typed("--character", name)),
        }
    }
}
