//! What the page can ask that is quick and cannot hang, and so needs no worker.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};

use super::folder::Folder;
use crate::input::EXAMPLES;
use downtime_analysis::list::Listing;
use downtime_rules::language::{Diagnostic, Diagnostics};
use downtime_rules::rulebook::Library;
use downtime_workbench::edit;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Call {
    /// Only finds out whether the token is good.
    Token {},
    Welcome {},
    Example {
        name: String,
    },
    Builtin {
        name: String,
    },
    Open {
        name: PathBuf,
    },
    Save {
        name: PathBuf,
        text: String,
        version: Option<String>,
    },
    Edit {
        text: String,
        changes: Vec<edit::Change>,
    },
}

pub fn reply(call: Value, folder: &Folder) -> Result<Value, Diagnostics> {
    let missing = |name: &str| {
        Diagnostic::new(format!("there is nothing called `{name}`")).help("go back to the start, and choose again")
    };
    Ok(match Call::deserialize(call).map_err(|error| Diagnostic::new(error.to_string()))? {
        Call::Token {} => Value::Null,
        Call::Welcome {} => {
            let examples = EXAMPLES.all().into_iter().map(|it| json!({ "name": it.name, "title": it.title() }));
            json!({
                "folder": folder.root().to_string_lossy(),
                "files": folder.list(),
                "examples": examples.collect::<Value>(),
                "library": Listing::of_builtins()?,
            })
        }
        Call::Example { name } => json!(EXAMPLES.named(&name).ok_or_else(|| missing(&name))?.files()?),
        Call::Builtin { name } => json!({ "text": Library::builtin_file(&name).ok_or_else(|| missing(&name))?.text() }),
        Call::Open { name } => json!(folder.open(&name)?),
        Call::Save { name, text, version } => json!(folder.save(&name, &text, version.as_deref())?),
        Call::Edit { text, changes } => json!({ "text": edit::apply(&text, &changes)? }),
    })
}
