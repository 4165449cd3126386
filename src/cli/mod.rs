//! The command line: one file for each command, and the flags that they share.

mod analyses;
mod audit;
mod best;
mod character;
mod check;
mod compare;
mod completions;
mod console;
mod each_trial;
mod examples;
mod flags;
mod list;
mod new;
mod run;
mod schema;
mod serve;
mod session;
mod sweep;
mod trace;
mod tune;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::flags::OutputFlags;
use self::session::Session;
use crate::output::SaveError;
use downtime_rules::language::{Diagnostic, Diagnostics};

const EXAMPLES: &str = "\
Examples:
  downtime run fishing --report fishing.html
  downtime list game_master
  downtime run game_master.fishing --with rod=good --str 16
  downtime serve
  downtime new my_rules
  downtime run my_rules.toml --watch

Exit status: 0 done, 1 a target was missed or a check failed, 2 bad input or usage.";

/// Finds out what a tabletop game's downtime rules really pay, how long they take and how they fail.
#[derive(Parser)]
#[command(name = "downtime", version, after_help = EXAMPLES, max_term_width = 120)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "only one is ever made")]
enum Command {
    Run(run::Run),
    Trace(trace::Trace),
    Sweep(sweep::Sweep),
    Tune(tune::Tune),
    List(list::List),
    Compare(compare::Compare),
    Best(best::Best),
    Audit(audit::Audit),
    New(new::New),
    Check(check::Check),
    Character(character::Character),
    Serve(serve::Serve),
    Examples(examples::Examples),
    Schema(schema::Schema),
    Completions(completions::Completions),
}

/// How a command that did its work came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Done,
    /// A target was missed, or a check failed.
    Failed,
}

type Outcome = Result<Status, Diagnostics>;

/// A command that a scenario can also ask for.
trait Analyse {
    fn output(&self) -> &OutputFlags;
    /// One go at it, in a session that has begun.
    fn once(&self, session: &Session) -> Outcome;

    fn execute(&self) -> Outcome {
        Session::run(self.output().watch, |session| self.once(session))
    }
}

impl Command {
    /// One go at an analysis, in a session that has begun.
    fn once(&self, session: &Session) -> Outcome {
        match self {
            Command::Run(command) => command.once(session),
            Command::Sweep(command) => command.once(session),
            Command::Tune(command) => command.once(session),
            Command::Compare(command) => command.once(session),
            Command::Best(command) => command.once(session),
            Command::Audit(command) => command.once(session),
            _ => Err(Diagnostic::new("this command is not an analysis").into()),
        }
    }

    fn execute(&self) -> Outcome {
        match self {
            Command::Run(command) => command.execute(),
            Command::Trace(command) => command.execute(),
            Command::Sweep(command) => command.execute(),
            Command::Tune(command) => command.execute(),
            Command::List(command) => command.execute(),
            Command::Compare(command) => command.execute(),
            Command::Best(command) => command.execute(),
            Command::Audit(command) => command.execute(),
            Command::New(command) => command.execute(),
            Command::Check(command) => command.execute(),
            Command::Character(command) => command.execute(),
            Command::Examples(command) => command.execute(),
            Command::Schema(command) => command.execute(),
            Command::Completions(command) => command.execute(),
            Command::Serve(command) => command.execute(),
        }
    }
}

pub fn main() -> ExitCode {
    match Cli::parse().command.execute() {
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
