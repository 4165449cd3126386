//! The process that does one job for the server.

use std::io::{self, BufRead, Write};

use super::folder::Folder;
use downtime_data::DataFormat;
use downtime_rules::language::{Diagnostic, Diagnostics};
use downtime_workbench::{Reply, refusal, reply};

/// Reads a job as a line of JSON. Prints the reply and returns true, or else prints the refusal.
pub fn work(folder: &Folder) -> io::Result<bool> {
    let mut job = String::new();
    io::stdin().lock().read_line(&mut job)?;
    std::thread::spawn(|| {
        // The input closes only when the server has been stopped, so that nobody waits for the reply.
        io::copy(&mut io::stdin(), &mut io::sink()).ok();
        std::process::exit(2);
    });
    let (reply, mut out) = (reply(&job, folder).and_then(encoded), io::stdout().lock());
    let has_replied = reply.is_ok();
    out.write_all(&reply.unwrap_or_else(refusal))?;
    out.flush().map(|()| has_replied)
}

fn encoded(reply: Reply) -> Result<Vec<u8>, Diagnostics> {
    let bytes = match reply {
        Reply::Text(text) => Ok(text.into()),
        Reply::Pdf(manuscript) => downtime_pdf::print(manuscript),
        Reply::Png(picture) => downtime_pdf::png(&picture),
        Reply::Parquet(data) => {
            let mut bytes = Vec::new();
            DataFormat::Parquet.write(&mut bytes, data).map(|()| bytes).map_err(|error| error.to_string())
        }
    };
    bytes.map_err(|reason| Diagnostic::new(format!("the file cannot be made: {reason}")).into())
}
