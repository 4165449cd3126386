//! Cargo cannot see that a file was added to an embedded folder unless it is told to look.

fn main() {
    println!("cargo::rerun-if-changed=rulebooks");
}
