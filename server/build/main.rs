//! Gathers everything that the browser loads and embeds it in the binary, precompressed.

mod embed;
mod emoji;
mod npm;
mod relocations;
#[cfg(feature = "embed")]
mod wasm;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

/// Contents by the name that they are served under.
type Files = BTreeMap<String, Vec<u8>>;

fn main() {
    relocations::pack_if_loadable();
    // Cargo shows this as one line, without the script's other output or a backtrace.
    if let Err(error) = gather() {
        println!("cargo::error={error:#}");
    }
}

fn gather() -> Result<()> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("..");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let is_release = env::var("PROFILE")? == "release";

    let mut files = read_folder(&root.join("public"))?;
    let packages = npm::install(&root.join("frontend"), &out.join("npm"))?;
    files.extend(packages.files()?);
    files.insert("emoji.json".into(), emoji::list()?);

    // One stylesheet, so that the page needs one request. `layers.css` says which rules win.
    let mut own = read_folder(&root.join("style"))?;
    let order = own
        .remove("layers.css")
        .context("style/layers.css is missing")?;
    let theirs = [
        b"@layer packages {\n".into(),
        packages.stylesheet()?,
        b"\n}\n".into(),
    ];
    let sheets = [order].into_iter().chain(theirs).chain(own.into_values());
    files.insert("style.css".into(), sheets.flatten().collect());

    #[cfg(feature = "embed")]
    files.extend(wasm::build(&root, &out, is_release)?);
    embed::write(&files, &out, is_release)
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

fn read_folder(folder: &Path) -> Result<Files> {
    watch(folder);
    let mut files = Files::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        files.insert(
            entry.file_name().to_string_lossy().into_owned(),
            read(&entry.path())?,
        );
    }
    Ok(files)
}
