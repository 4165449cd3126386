//! Cargo cannot see that a file was added to an embedded folder unless it is told to look.

fn main() {
    println!("cargo::rustc-env=DOWNTIME_ROOT={}", env!("CARGO_MANIFEST_DIR"));
    for folder in ["scenarios", "examples", "src/workbench/page"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
