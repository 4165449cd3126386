//! A request as JSON, with the keys of a scenario's `[[analyses]]`:
//! `{ "ask": "sweep", "of": "plan.toml", "vary": "str" }`.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::{Ask, Request};
use downtime_rules::language::syntax::Word;
use downtime_rules::language::{Name, Span};

#[derive(Deserialize)]
pub(super) struct Json {
    ask: Ask,
    #[serde(default)]
    of: Value,
    #[serde(flatten)]
    fields: IndexMap<String, Value>,
}

impl TryFrom<Json> for Request {
    type Error = String;

    fn try_from(json: Json) -> Result<Self, String> {
        let mut request = Self::new(json.ask, values("of", &json.of));
        for (key, value) in &json.fields {
            let word = Word { name: Name::new(key), span: Span::whole(key, key) };
            request.set(&word, values(key, value)).map_err(|problem| problem.message)?;
        }
        Ok(request)
    }
}

/// An input that was left empty gives no value.
fn values(key: &str, json: &Value) -> Vec<Span> {
    match json {
        Value::Null => Vec::new(),
        Value::String(text) if text.is_empty() => Vec::new(),
        Value::String(text) => vec![Span::whole(key, text)],
        Value::Array(items) => items.iter().flat_map(|item| values(key, item)).collect(),
        other => vec![Span::whole(key, other.to_string())],
    }
}
