//! Packs the binary's relocations, which every start reads whole: 2.5 MB become 30 KB.

use std::env;
use std::process::Command;

/// An older one refuses to load the binary.
const FIRST_GLIBC: (u32, u32) = (2, 36);

pub fn pack_if_loadable() {
    let is_native = env::var("HOST") == env::var("TARGET");
    if is_native && glibc_version().is_some_and(|version| version >= FIRST_GLIBC) {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
}

fn glibc_version() -> Option<(u32, u32)> {
    let getconf = Command::new("getconf").arg("GNU_LIBC_VERSION").output();
    let printed = String::from_utf8(getconf.ok()?.stdout).ok()?;
    let mut numbers = printed.trim().strip_prefix("glibc ")?.split('.');
    Some((numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?))
}
