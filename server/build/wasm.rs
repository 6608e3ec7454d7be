//! Compiles the `frontend` crate to wasm, in two files, with its JavaScript glue.

use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};
use wasm_bindgen_cli_support::Bindgen;

use crate::{Files, read, watch};

const TARGET: &str = "wasm32-unknown-unknown";
/// With the first, Leptos boxes its views, which compiles several times faster.
const FLAGS: &str = "--cfg erase_components --cfg is_split -C link-arg=--emit-relocs";
const CUSTOM_SECTION: u8 = 0;

pub fn build(root: &Path, out: &Path, is_release: bool) -> Result<Files> {
    ["app", "frontend", "Cargo.toml", "Cargo.lock"]
        .iter()
        .for_each(|path| watch(&root.join(path)));
    ensure!(
        has_target()?,
        "Rust's wasm target is missing: run `rustup target add {TARGET}`"
    );

    // The outer cargo holds a lock on its own folder. OUT_DIR is PROFILE/build/PACKAGE/out in it.
    let target_folder = out
        .ancestors()
        .nth(4)
        .context("OUT_DIR is too short")?
        .join("frontend");
    let profile = if is_release {
        "wasm-release"
    } else {
        "wasm-dev"
    };
    let status = Command::new(env::var("CARGO")?)
        .args([
            "build",
            "--package",
            "neural-terminal-frontend",
            "--target",
            TARGET,
        ])
        .args(["--profile", profile, "--target-dir"])
        .arg(&target_folder)
        .current_dir(root)
        // These carry the outer build's native flags, and clippy.
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .env("RUSTFLAGS", FLAGS)
        .status()?;
    ensure!(status.success(), "the frontend did not compile");

    let whole = target_folder
        .join(TARGET)
        .join(profile)
        .join("frontend.wasm");
    let folder = out.join("wasm");
    let first = folder.join("frontend.wasm");
    let mut files = split(&read(&whole)?, &first, &folder)?;
    Bindgen::new()
        .input_path(first)
        .web(true)?
        // The second file calls what the first exports.
        .keep_lld_exports(true)
        .demangle(false)
        // Half of a debug build, which every browser test loads. A panic still names its line.
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(&folder)?;
    files.insert("frontend.js".into(), read(&folder.join("frontend.js"))?);
    files.insert(
        "frontend.wasm".into(),
        read(&folder.join("frontend_bg.wasm"))?,
    );
    Ok(files)
}

/// Writes what the first prompt needs to `first`. Returns the rest, and the script that loads it.
fn split(whole: &[u8], first: &Path, folder: &Path) -> Result<Files> {
    let mut options = wasm_split_cli_support::Options::new(whole);
    options.output_dir = folder;
    options.main_out_path = first;
    options.main_module = "./frontend.js";
    options.link_name = "./split.js";
    let split = wasm_split_cli_support::transform(options)
        .map_err(|error| anyhow!("the wasm could not be split: {error:#}"))?;
    // The page tries again when a fetch fails, so that is no error.
    let loader =
        String::from_utf8(read(&folder.join("split.js"))?)?.replace("console.error(e);", "");
    let mut files = Files::from([("split.js".into(), loader.into())]);
    for path in split.split_modules {
        let name = path.file_name().context("a split has no name")?;
        files.insert(name.display().to_string(), without_names(&read(&path)?)?);
    }
    Ok(files)
}

fn without_names(wasm: &[u8]) -> Result<Vec<u8>> {
    let mut module = wasm_encoder::Module::new();
    for payload in wasmparser::Parser::new(0).parse_all(wasm) {
        if let Some((id, range)) = payload?
            .as_section()
            .filter(|(id, _)| *id != CUSTOM_SECTION)
        {
            module.section(&wasm_encoder::RawSection {
                id,
                data: &wasm[range.start as usize..range.end as usize],
            });
        }
    }
    Ok(module.finish())
}

fn has_target() -> Result<bool> {
    let arguments = ["--print", "target-libdir", "--target", TARGET];
    let printed = Command::new(env::var("RUSTC")?)
        .args(arguments)
        .output()?
        .stdout;
    Ok(Path::new(String::from_utf8_lossy(&printed).trim()).is_dir())
}
