//! Reading a user's text file.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use downtime_rules::language::{Diagnostic, Name, Span};
use downtime_rules::scenario::{Examples, Files};

use super::EXAMPLES;

/// In bytes.
pub const LARGEST_FILE: u64 = 10_000_000;

pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> Result<Span, Diagnostic> {
        read_file(path)
    }

    fn exists(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn examples(&self) -> Examples {
        EXAMPLES
    }
}

/// The whole file, named by its path.
pub fn read_file(path: &Path) -> Result<Span, Diagnostic> {
    let shown = path.display();
    let too_large = || {
        Diagnostic::new(format!("`{shown}` is larger than the limit of {} MB", LARGEST_FILE / 1_000_000))
            .help("take out any embedded images, or split it into smaller files")
    };
    let failed = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => missing(path),
        _ => Diagnostic::new(format!("`{shown}` cannot be read: {error}")).help("name a file that you can open"),
    };
    if fs::metadata(path).map_err(failed)?.len() > LARGEST_FILE {
        return Err(too_large());
    }
    // A pipe has no size until it has been read.
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes)).map_err(failed)?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(too_large());
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    let file = Span::whole(shown.to_string(), text);
    match file.text().find(['\u{fffd}', '\0']) {
        Some(at) if malformed || file.text().contains('\0') => {
            let line = file.slice(at..at).line();
            Err(Diagnostic::new(format!("`{shown}` is not UTF-8 text: line {line} cannot be read"))
                .help("save it again as plain text, choosing UTF-8 as the encoding"))
        }
        _ => Ok(file),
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
