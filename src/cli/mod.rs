//! The command line: one file for each command, and the flags that they share.

mod console;
mod flags;
mod run;
mod session;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::language::{Diagnostic, Diagnostics};
use crate::report::SaveError;

const EXAMPLES: &str = "\
Examples:
  downtime run game_master.fishing --with rod=good --str 16
  downtime run my_scenario.toml --report report.html

Exit status: 0 done, 1 a target was missed or a check failed, 2 bad input or usage.";

/// Finds out what a tabletop game's downtime rules really pay, how long they take and how they fail.
#[derive(Parser)]
#[command(name = "downtime", version, after_help = EXAMPLES, max_term_width = 120)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
}

/// How a command that did its work came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Done,
    /// A target was missed, or a check failed.
    Failed,
}

type Outcome = Result<Status, Diagnostics>;

pub fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Run(command) => command.execute(),
    };
    match outcome {
        Ok(status) => ExitCode::from(u8::from(status == Status::Failed)),
        Err(problems) => {
            console::problems(&problems);
            ExitCode::from(2)
        }
    }
}

impl From<SaveError> for Diagnostics {
    fn from(error: SaveError) -> Self {
        Diagnostic::new(error.to_string()).into()
    }
}
