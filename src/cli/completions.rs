//! `downtime completions`.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Cli, Outcome, Status, console};

const EXAMPLES: &str = "\
Examples:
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
    pub fn execute(&self) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "downtime", &mut script);
        console::print(&String::from_utf8_lossy(&script))?;
        Ok(Status::Done)
    }
}
