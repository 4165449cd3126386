//! The built-in rulebooks. This folder is a crate so that it can be packaged, and embedded in the binary.

macro_rules! embedded {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!($name, ".md")))),*] };
}

/// Each rulebook's name and text, in alphabetical order.
pub const ALL: &[(&str, &str)] =
    embedded!["adaptive", "basics", "caelfall", "careless_whisper", "game_master", "srd", "tiered", "xanathar"];
