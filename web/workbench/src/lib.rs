//! The site's back end: the calls and jobs that `downtime serve` answers, over files that the browser keeps.
//!
//! Each function takes a request's JSON, and gives the reply or throws the JSON of a refusal.

#[path = "../../../src/input/embedded.rs"]
mod embedded;

use std::path::{Path, PathBuf};

use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

use downtime_rules::language::{Diagnostic, Diagnostics};
use downtime_rules::scenario::Examples;
use downtime_workbench::{Manual, Reply, Storage, refusal, reply};

#[wasm_bindgen(raw_module = "./shelf.js")]
extern "C" {
    fn name() -> String;
    fn paths() -> Vec<String>;
    fn read(path: &str) -> Option<String>;
    fn write(path: &str, text: &str);
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = postMessage)]
    fn tell_page(panic: &str);
}

/// A panic reaches the script as a bare trap, so its words are sent on ahead.
#[wasm_bindgen(start)]
pub fn start() {
    std::panic::set_hook(Box::new(|panic| tell_page(&panic.to_string())));
}

#[wasm_bindgen]
pub fn call(request: &str) -> Result<String, String> {
    let request = serde_json::from_str(request).map_err(|error| refused(Diagnostic::new(error.to_string()).into()))?;
    Ok(downtime_workbench::call(request, &Shelf).map_err(refused)?.to_string())
}

/// For a PDF or a PNG, the reply is what the press makes it from.
#[wasm_bindgen]
pub fn work(job: &str) -> Result<String, String> {
    match reply(job, &Shelf).map_err(refused)? {
        Reply::Text(text) => Ok(text),
        Reply::Pdf(manuscript) => Ok(json!(manuscript).to_string()),
        Reply::Png(picture) => Ok(json!(picture).to_string()),
        Reply::Parquet(_) => Err(refused(Diagnostic::new("this page cannot make Parquet").help("take CSV").into())),
    }
}

fn refused(found: Diagnostics) -> String {
    String::from_utf8_lossy(&refusal(found)).into_owned()
}

struct Shelf;

impl Storage for Shelf {
    fn name(&self) -> String {
        name()
    }

    fn read(&self, path: &str) -> Result<Option<String>, Diagnostic> {
        Ok(read(path))
    }

    /// The script learns only later whether the browser took it, and then answers for that.
    fn write(&self, path: &str, text: &str) -> Result<(), Diagnostic> {
        write(path, text);
        Ok(())
    }

    fn paths(&self, folder: &Path, levels: usize) -> Vec<PathBuf> {
        let level = |path: &PathBuf| path.strip_prefix(folder).map_or(usize::MAX, |rest| rest.components().count());
        let mut found: Vec<_> = paths().into_iter().map(PathBuf::from).filter(|path| level(path) <= levels).collect();
        found.sort_by_key(level);
        found
    }

    fn examples(&self) -> Examples {
        embedded::EXAMPLES
    }

    fn manual(&self) -> Manual {
        embedded::MANUAL
    }
}
