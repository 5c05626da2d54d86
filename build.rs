//! The shipped mods and the standard library are built into the binary, so a change to them rebuilds it.

fn main() {
    println!("cargo::rerun-if-changed=mods");
    println!("cargo::rerun-if-changed=scripts");
}
