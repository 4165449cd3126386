//! Reading a user's text file.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::Path;

use downtime_rules::language::{Diagnostic, Name, Span};
use downtime_rules::scenario::{Examples, Files};

use super::EXAMPLES;

/// In bytes.
pub const LARGEST_FILE: u64 = 10_000_000;

pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> Result<Span, Diagnostic> {
        let (shown, mut bytes) = (path.display(), Vec::new());
        let read = File::open(path).and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes));
        read.map_err(|error| match error.kind() {
            ErrorKind::NotFound => missing(path),
            _ => Diagnostic::new(format!("`{shown}` cannot be read: {error}")).help("name a file that you can open"),
        })?;
        if bytes.len() as u64 > LARGEST_FILE {
            let message = format!("`{shown}` is larger than the limit of {} MB", LARGEST_FILE / 1_000_000);
            return Err(Diagnostic::new(message).help("take out any embedded images, or split it into smaller files"));
        }
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        let file = Span::whole(shown.to_string(), text);
        let Some(at) = file.text().find(|c| c == '\0' || (malformed && c == '\u{fffd}')) else { return Ok(file) };
        Err(Diagnostic::new(format!("`{shown}` is not UTF-8 text: line {} cannot be read", file.slice(at..at).line()))
            .help("save it again as plain text, choosing UTF-8 as the encoding"))
    }

    fn exists(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn examples(&self) -> Examples {
        EXAMPLES
    }
}

fn missing(path: &Path) -> Diagnostic {
    let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let files: Vec<_> = entries.map(|entry| entry.file_name()).collect();
    let names: Vec<Name> = files.iter().map(|file| Name::new(&file.to_string_lossy())).collect();
    let nearest = Name::new(&path.file_name().unwrap_or_default().to_string_lossy()).nearest(&names);
    let help = match names.iter().position(|name| Some(&**name) == nearest.as_deref()) {
        Some(index) => format!("did you mean `{}`?", path.with_file_name(&files[index]).display()),
        None => "check its name and its folder".into(),
    };
    Diagnostic::new(format!("there is no file called `{}`", path.display())).help(help)
}
