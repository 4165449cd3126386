//! The secret in the workbench's address, which keeps out the computer's other accounts.
//!
//! The page sends it with each request. It is never a cookie, since a browser gives those to every port of a host.

use std::io::{self, Write};
use std::sync::Mutex;

use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

pub struct Token {
    secret: String,
    /// The page's address, with the secret in it.
    pub address: String,
    /// The file that sends a browser to the workbench, until one has arrived.
    redirect: Mutex<Option<NamedTempFile>>,
}

impl Token {
    pub fn new(port: u16) -> io::Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(io::Error::other)?;
        let secret = format!("{:032x}", u128::from_le_bytes(bytes));
        Ok(Self { address: format!("http://127.0.0.1:{port}/?token={secret}"), secret, redirect: Mutex::default() })
    }

    /// Any account can read a process's arguments, so the browser is given a file that only this account can read.
    pub fn open_browser(&mut self) -> io::Result<()> {
        let mut file = tempfile::Builder::new().prefix("downtime-").suffix(".html").tempfile()?;
        writeln!(file, r#"<!doctype html><meta http-equiv="refresh" content="0; url={}">"#, self.address)?;
        writeln!(file, r#"<title>downtime</title><a href="{}">Open the workbench</a>"#, self.address)?;
        open::that_detached(file.path())?;
        self.redirect = Mutex::new(Some(file));
        Ok(())
    }

    pub fn admits(&self, given: &str) -> bool {
        // The time taken to compare two hashes says nothing of how much of a guess was right.
        let is_right = Sha256::digest(given) == Sha256::digest(&self.secret);
        self.redirect.lock().expect("nothing panics while it holds the lock").take_if(|_| is_right);
        is_right
    }
}
