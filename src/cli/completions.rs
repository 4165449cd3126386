//! `downtime completions`.

use clap::builder::PossibleValuesParser;
use clap::{Arg, Args, ValueHint};
use clap_complete::Shell;

use super::{Ending, Status, commands, console};
use downtime_rules::scenario::{builtin_library, class_names};

const EXAMPLES: &str = "\
Examples:
  mkdir -p ~/.local/share/bash-completion/completions
  downtime completions bash > ~/.local/share/bash-completion/completions/downtime
  downtime completions fish > ~/.config/fish/completions/downtime.fish
  downtime completions powershell >> $PROFILE";

/// Print a script with which a shell completes commands and flags
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn execute(&self) -> Ending {
        let mut script = Vec::new();
        let mut commands = commands().mut_subcommands(|command| command.mut_args(with_offers));
        clap_complete::generate(self.shell, &mut commands, "downtime", &mut script);
        console::print(&String::from_utf8_lossy(&script))?;
        Ok(Status::Done)
    }
}

/// Says what a shell should offer for a value. The real flags have no such lists, since they take more spellings.
fn with_offers(flag: Arg) -> Arg {
    if !flag.get_action().takes_values() {
        return flag;
    }
    let is_called = |name: &str| flag.get_value_names().is_some_and(|names| names.iter().any(|own| own == name));
    if flag.get_long() == Some("class") {
        flag.value_parser(PossibleValuesParser::new(builtin_library().map(class_names).unwrap_or_default()))
    } else if is_called("FOLDER") {
        flag.value_hint(ValueHint::DirPath)
    } else if flag.is_positional() || is_called("FILE") || is_called("RULEBOOK") {
        flag.value_hint(ValueHint::FilePath)
    } else if flag.get_value_hint() == ValueHint::Unknown {
        flag.value_hint(ValueHint::Other)
    } else {
        flag
    }
}
