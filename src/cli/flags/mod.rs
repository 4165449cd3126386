//! Groups of flags that several commands take.

mod character;
mod output;
mod pick;
mod rules;
mod sampling;
mod subject;

pub use character::CharacterFlags;
pub use output::OutputFlags;
pub use pick::PickFlags;
pub use rules::RuleFlags;
pub use sampling::SamplingFlags;
pub use subject::Subject;

pub use downtime_analysis::command::for_a_shell;
use downtime_rules::language::{Diagnostic, Span};
use downtime_rules::scenario::Pair;

/// What a message calls the place of a value that was typed.
pub const COMMAND_LINE: &str = "command line";

/// A flag's value, placed so that a message about it shows the flag too.
pub fn typed(flag: &str, value: &str) -> Span {
    let whole = Span::whole(COMMAND_LINE, if flag.is_empty() { value.to_owned() } else { format!("{flag} {value}") });
    whole.slice(whole.text().len() - value.len()..whole.text().len())
}

/// The `name=value` pairs in each use of a flag.
pub fn pairs(flag: &str, values: &[String]) -> Result<Vec<Pair>, Diagnostic> {
    Ok(values.iter().map(|value| Pair::parse(&typed(flag, value))).collect::<Result<Vec<_>, _>>()?.concat())
}

/// Keeps out of a command's help a shared flag that it refuses.
pub fn hidden(flag: clap::Arg) -> clap::Arg {
    flag.hide(true)
}
