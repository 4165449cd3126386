//! The site's second module, which is large and so is loaded only for a PDF or a PNG.
//!
//! Each function takes JSON from the first module, and gives the file or throws the reason why it cannot.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
pub fn pdf(manuscript: &str) -> Result<Vec<u8>, String> {
    downtime_pdf::print(serde_json::from_str(manuscript).map_err(|error| error.to_string())?)
}

#[wasm_bindgen]
pub fn png(picture: &str) -> Result<Vec<u8>, String> {
    downtime_pdf::png(&serde_json::from_str(picture).map_err(|error| error.to_string())?)
}
