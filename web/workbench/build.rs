//! Says where the embedded examples are, and has Cargo notice a new one.

fn main() {
    println!("cargo::rustc-env=DOWNTIME_ROOT={}/../..", env!("CARGO_MANIFEST_DIR"));
    for folder in ["scenarios", "examples"] {
        println!("cargo::rerun-if-changed=../../{folder}");
    }
}
