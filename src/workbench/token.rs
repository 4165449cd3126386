//! The secret in the workbench's address, which keeps out the computer's other accounts.
//!
//! The page sends it with each request. It is never a cookie, since a browser gives those to every port of a host.

use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use axum::extract::{Query, Request, State};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

pub struct Token {
    secret: String,
    /// The file that sends a browser to the workbench, until one has arrived.
    redirect: Mutex<Option<NamedTempFile>>,
}

impl Token {
    pub fn new() -> io::Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(io::Error::other)?;
        Ok(Self { secret: format!("{:032x}", u128::from_le_bytes(bytes)), redirect: Mutex::default() })
    }

    pub fn address(&self, port: u16) -> String {
        format!("http://127.0.0.1:{port}/?token={}", self.secret)
    }

    /// Any account can read a process's arguments, so the browser is given a file that only this account can read.
    pub fn open_browser(&self, port: u16) -> io::Result<()> {
        let mut file = tempfile::Builder::new().prefix("downtime-").suffix(".html").tempfile()?;
        let address = self.address(port);
        writeln!(file, r#"<!doctype html><meta http-equiv="refresh" content="0; url={address}">"#)?;
        writeln!(file, r#"<title>downtime</title><a href="{address}">Open the workbench</a>"#)?;
        open::that_detached(file.path())?;
        self.keep_redirect(Some(file));
        Ok(())
    }

    fn keep_redirect(&self, file: Option<NamedTempFile>) {
        *self.redirect.lock().expect("nothing panics while it holds the lock") = file;
    }
}

/// Passes on only a request whose address has the token.
pub async fn require(
    State(token): State<Arc<Token>>,
    Query(query): Query<HashMap<String, String>>,
    request: Request,
    next: Next,
) -> Response {
    // The time taken to compare two hashes says nothing of how much of a guess was right.
    if query.get("token").map(Sha256::digest) != Some(Sha256::digest(&token.secret)) {
        return (StatusCode::UNAUTHORIZED, "Use the whole address that `downtime serve` printed.").into_response();
    }
    token.keep_redirect(None);
    next.run(request).await
}
