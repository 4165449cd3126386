//! The process that does one job for the server.

use std::io::{self, BufRead, Write};

use serde::{Deserialize, Serialize};

use super::folder::Folder;
use crate::output::Sealed;
use downtime_data::DataFormat;
use downtime_report::Data;
use downtime_rules::language::{Diagnostic, Diagnostics};
use downtime_workbench::{Drafts, Job, Problem, Reply};

/// A job, with all that a worker needs to do it.
#[derive(Serialize, Deserialize)]
pub struct Order {
    pub job: Job,
    pub drafts: Drafts,
    pub folder: Folder,
}

/// Reads an order as a line of JSON. Prints the reply and returns true, or prints the problems as JSON.
pub fn work() -> io::Result<bool> {
    let mut line = String::new();
    io::stdin().lock().read_line(&mut line)?;
    let Order { job, drafts, folder } = serde_json::from_str(&line)?;
    std::thread::spawn(|| {
        // The input closes only when the server has been stopped, so that nobody waits for the reply.
        io::copy(&mut io::stdin(), &mut io::sink()).ok();
        std::process::exit(2);
    });
    let mut out = io::stdout().lock();
    let reply = job.reply(&folder, &drafts).and_then(encoded);
    let has_replied = reply.is_ok();
    out.write_all(&reply.or_else(|problems| serde_json::to_vec(&Problem::all(problems)))?)?;
    out.flush().map(|()| has_replied)
}

/// A download is sealed as any report is, so that a command can later replace it.
fn encoded(reply: Reply) -> Result<Vec<u8>, Diagnostics> {
    let table = |format: DataFormat, data: Data| {
        let mut bytes = Vec::new();
        format.write(&mut bytes, &mut std::iter::once(data)).map(|()| bytes)
    };
    let bytes = match reply {
        Reply::Text(text) => Ok(text.into()),
        Reply::Html(page) => Ok(Sealed::Html.seal(page.as_bytes())),
        Reply::Markdown(text) => Ok(Sealed::Markdown.seal(text.as_bytes())),
        Reply::Pdf(document) => downtime_pdf::pdf(&document, downtime_pdf::Paper::A4).map(|pdf| Sealed::Pdf.seal(&pdf)),
        Reply::Csv(data) => table(DataFormat::Csv, data),
        Reply::Parquet(data) => table(DataFormat::Parquet, data),
    };
    bytes.map_err(|reason| Diagnostic::new(format!("the file cannot be made: {reason}")).into())
}
