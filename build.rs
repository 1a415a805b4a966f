//! Rebuilds the binary when the content that it embeds changes.

fn main() {
    for folder in ["lexicons", "templates", "suites"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
