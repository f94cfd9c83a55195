fn main() {
    // include_dir notices edits, but not files that are added or removed.
    println!("cargo::rerun-if-changed=prompts");
    println!("cargo::rerun-if-changed=kiro");
}
