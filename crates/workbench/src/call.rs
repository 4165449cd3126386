//! What the page can ask that is quick and cannot hang, and so need never be stopped.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::edit;
use crate::storage::{self, Storage};
use downtime_analysis::list::Listing;
use downtime_rules::language::{Diagnostic, Diagnostics};
use downtime_rules::rulebook::Library;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Call {
    /// Only finds out whether the host answers.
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

/// Answers a call, which is an object with one key.
pub fn call(call: Value, saved: &dyn Storage) -> Result<Value, Diagnostics> {
    let missing = |name: &str| {
        Diagnostic::new(format!("there is nothing called `{name}`")).help("go back to the start, and choose again")
    };
    Ok(match Call::deserialize(call).map_err(|error| Diagnostic::new(error.to_string()))? {
        Call::Token {} => Value::Null,
        Call::Welcome {} => {
            let examples = saved.examples().all().into_iter().map(|it| json!({ "name": it.name, "title": it.title() }));
            json!({
                "folder": saved.name(),
                "files": storage::list(saved),
                "examples": examples.collect::<Value>(),
                "library": Listing::of_builtins()?,
            })
        }
        Call::Example { name } => json!(saved.examples().named(&name).ok_or_else(|| missing(&name))?.files()?),
        Call::Builtin { name } => json!({ "text": Library::builtin_file(&name).ok_or_else(|| missing(&name))?.text() }),
        Call::Open { name } => json!(storage::open(saved, &name)?),
        Call::Save { name, text, version } => json!(storage::save(saved, &name, &text, version.as_deref())?),
        Call::Edit { text, changes } => json!({ "text": edit::apply(&text, &changes)? }),
    })
}
