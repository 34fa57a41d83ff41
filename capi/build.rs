//! Gives the shared library its soname. cargo-c does that itself.

use std::env;
use std::path::PathBuf;

/// The number is `AOWLSEM_OLDEST_ABI`, and that of the library in Cargo.toml.
const SONAME: &str = "libaowlsem.so.1";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_CAPI").is_some() || env::var("CARGO_CFG_TARGET_OS").as_deref() != Ok("linux") {
        return;
    }
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,{SONAME}");
    // A program that is linked in the build folder looks for the library under its soname.
    #[cfg(unix)]
    if let Some(profile_dir) = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()).ancestors().nth(3) {
        let _already_there = std::os::unix::fs::symlink("libaowlsem.so", profile_dir.join(SONAME));
    }
}
