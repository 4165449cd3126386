//! The page's own files, embedded in the binary.

use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use include_dir::{Dir, File, include_dir};

use downtime_report::write::html;

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/workbench/page");

pub async fn asset(uri: Uri) -> Response {
    let path = Some(uri.path().trim_start_matches('/')).filter(|path| !path.is_empty()).unwrap_or("index.html");
    let text =
        if path == "report.css" { Some(html::STYLESHEET) } else { PAGE.get_file(path).and_then(File::contents_utf8) };
    let media = match path.rsplit('.').next() {
        Some("html") => "text/html",
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        _ => "text/plain",
    };
    match text {
        Some(text) => ([(header::CONTENT_TYPE, format!("{media}; charset=utf-8"))], text).into_response(),
        None => (StatusCode::NOT_FOUND, "There is no such page.").into_response(),
    }
}
