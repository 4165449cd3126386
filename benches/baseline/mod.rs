//! Each workload has a twin: its rules as a programmer would write them without the engine, in Rust, with every die
//! rolled, on all cores. A twin finds only the means of gold, days and one tally.

mod angler;
mod artificer;
mod banker;
mod burglar;
mod clockmaker;
mod courtier;
mod cup;
mod distiller;
mod duellist;
mod gambler;
mod landlord;
mod merchant;
mod perfumer;
mod rancher;
mod scholar;

use std::path::PathBuf;

pub struct Workload {
    pub name: &'static str,
    folder: &'static str,
    /// The tally that the twin counts, if any.
    pub tally: Option<&'static str>,
    /// Runs this many trials of the twin, and returns the means.
    pub baseline: fn(u64) -> [f64; 3],
}

macro_rules! workload {
    ($folder:ident / $name:ident, $tally:expr) => {
        Workload {
            name: stringify!($name),
            folder: stringify!($folder),
            tally: $tally,
            baseline: |trials| cup::means(trials, $name::trial),
        }
    };
}

/// Those in `workloads` follow built-in rulebooks, and those in `homebrew` bring their own.
pub const WORKLOADS: [Workload; 14] = [
    workload!(workloads / gambler, Some("complication")),
    workload!(workloads / burglar, Some("complication")),
    workload!(workloads / angler, Some("landed")),
    workload!(workloads / artificer, Some("retry")),
    workload!(workloads / scholar, None),
    workload!(homebrew / clockmaker, Some("setback")),
    workload!(homebrew / distiller, Some("explosion")),
    workload!(homebrew / perfumer, Some("bottle")),
    workload!(homebrew / merchant, Some("crate")),
    workload!(homebrew / banker, Some("wiped_out")),
    workload!(homebrew / rancher, Some("hungry")),
    workload!(homebrew / duellist, Some("wounded")),
    workload!(homebrew / courtier, Some("scandal")),
    workload!(homebrew / landlord, Some("fire")),
];

impl Workload {
    pub fn scenario(&self) -> PathBuf {
        [env!("CARGO_MANIFEST_DIR"), "benches", self.folder, &format!("{}.toml", self.name)].iter().collect()
    }
}
