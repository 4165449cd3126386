//! Cargo cannot see that a file was added to an embedded folder unless it is told to look.

fn main() {
    for folder in ["scenarios", "examples", "src/workbench/page"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
