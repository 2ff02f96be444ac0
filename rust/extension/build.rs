//! Has the linker merge identical functions, which keeps the Linux library under its size limit.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // Rust links with LLD on this target alone, and GNU ld lacks the option.
    if std::env::var("TARGET").is_ok_and(|target| target == "x86_64-unknown-linux-gnu") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,--icf=all");
    }
}
