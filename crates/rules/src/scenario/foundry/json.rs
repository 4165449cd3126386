//! Reading an export's JSON, in which anything may be missing.

use serde_json::Value;

/// Foundry stores a number typed into a form as either a number or text.
pub(super) fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number| number.abs() < 1e12)
}

/// A number that must make sense if it is there at all.
pub(super) fn optional_number(value: &Value, what: &str) -> Result<f64, String> {
    if value.is_null() { Ok(0.0) } else { number(value).ok_or_else(|| format!("has {value} for {what}, not a number")) }
}

pub(super) fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

pub(super) fn elements(value: &Value) -> &[Value] {
    value.as_array().map(Vec::as_slice).unwrap_or_default()
}

pub(super) fn items<'a>(actor: &'a Value, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    elements(&actor["items"]).iter().filter(move |item| item["type"] == kind)
}

/// The name of an item or an effect.
pub(super) fn name(document: &Value) -> &str {
    document["name"].as_str().or(document["label"].as_str()).unwrap_or("unnamed")
}

/// Whether the export says that it is from an earlier `dnd5e` than this.
pub(super) fn is_before_version(actor: &Value, major: u32) -> bool {
    let stamps = [&actor["_stats"]["exportSource"], &actor["flags"]["exportSource"], &actor["_stats"]];
    let own = stamps.iter().find_map(|stamp| stamp["systemVersion"].as_str()?.split('.').next()?.parse::<u32>().ok());
    own.is_some_and(|own| own < major)
}
