//! Compiles the `frontend` crate to wasm, with its JavaScript glue.

use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use wasm_bindgen_cli_support::Bindgen;

use crate::{Files, read, watch};

const TARGET: &str = "wasm32-unknown-unknown";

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
        // Leptos then boxes its views, which compiles several times faster.
        .env("RUSTFLAGS", "--cfg erase_components")
        .status()?;
    ensure!(status.success(), "the frontend did not compile");

    let bound = out.join("wasm");
    Bindgen::new()
        .input_path(
            target_folder
                .join(TARGET)
                .join(profile)
                .join("frontend.wasm"),
        )
        .web(true)?
        // Half of a debug build, which every browser test loads. A panic still names its line.
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(&bound)?;
    Ok(Files::from([
        ("frontend.js".into(), read(&bound.join("frontend.js"))?),
        (
            "frontend.wasm".into(),
            read(&bound.join("frontend_bg.wasm"))?,
        ),
    ]))
}

fn has_target() -> Result<bool> {
    let arguments = ["--print", "target-libdir", "--target", TARGET];
    let printed = Command::new(env::var("RUSTC")?)
        .args(arguments)
        .output()?
        .stdout;
    Ok(Path::new(String::from_utf8_lossy(&printed).trim()).is_dir())
}
