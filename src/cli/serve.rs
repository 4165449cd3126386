//! `downtime serve`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::{Ending, Status, console};
use crate::workbench::{self, Folder, Server};
use downtime_rules::language::Diagnostic;

const EXAMPLES: &str = "\
Examples:
  downtime serve
  downtime serve my_campaign --port 8080 --no-open";

/// Do all this in a browser: move a slider, and watch the balance change
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Serve {
    /// Where your rulebooks and scenarios are; nothing outside it is read or written
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// 0 takes any free port [default: 4620, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the address, and do not open a browser
    #[arg(long)]
    no_open: bool,
    /// Stop any one request after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    time_limit: u32,
    /// Do one job for a server
    #[arg(long, hide = true)]
    worker: bool,
}

impl Serve {
    pub fn execute(&self) -> Ending {
        let folder = Folder::new(&self.folder)?;
        if self.worker {
            let replied =
                workbench::work(&folder).map_err(|error| Diagnostic::new(format!("the job was not done: {error}")))?;
            return Ok(if replied { Status::Done } else { Status::Failed });
        }
        let mut server = Server::bind(folder, self.port, Duration::from_secs(self.time_limit.into()))?;
        console::print(&format!("The workbench is at {}\n", server.token.address))?;
        console::note("If no page opens, copy the whole address into a browser. Press Ctrl-C to stop.");
        if !self.no_open && server.token.open_browser().is_err() {
            console::note("No browser could be opened.");
        }
        server.run()?;
        Ok(Status::Done)
    }
}
