//! Has the linker merge functions whose code is the same, which generics leave many of.

fn main() {
    // Only here is the default linker LLD. Microsoft's and Apple's do it unasked.
    if std::env::var("TARGET").is_ok_and(|target| target == "x86_64-unknown-linux-gnu") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,--icf=all");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
