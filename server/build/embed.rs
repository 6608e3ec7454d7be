//! Writes `assets.rs`, the table that `src/web/assets.rs` includes.

use std::fmt::Write as _;
use std::fs;
use std::io::Write as _;
use std::path::Path;

use anyhow::Result;
use sha2::{Digest, Sha256};

use crate::Files;

pub fn write(files: &Files, out: &Path, is_release: bool) -> Result<()> {
    let folder = out.join("assets");
    fs::create_dir_all(&folder)?;
    let mut hash = Sha256::new();
    let mut rows = String::new();
    for (index, (name, plain)) in files.iter().enumerate() {
        hash.update(name);
        hash.update(plain);
        // An empty form is one that is not offered. Debug wasm is too large to be worth the wait.
        let is_compressed = name.ends_with(".woff2") || name.ends_with(".png");
        let (gzip, brotli) = match is_compressed || !is_release && name.ends_with(".wasm") {
            true => Default::default(),
            false => (
                gzip(plain)?,
                brotli(plain, if is_release { 11 } else { 1 })?,
            ),
        };
        write!(rows, "Asset {{ name: {name:?}")?;
        for (form, bytes) in [("plain", plain), ("gzip", &gzip), ("brotli", &brotli)] {
            let path = folder.join(format!("{index}.{form}"));
            fs::write(&path, bytes)?;
            write!(rows, ", {form}: include_bytes!({path:?})")?;
        }
        writeln!(rows, " }},")?;
    }
    let hash = hex::encode(&hash.finalize()[..8]);
    let table = format!("const HASH: &str = {hash:?};\nstatic ASSETS: &[Asset] = &[\n{rows}];\n");
    Ok(fs::write(out.join("assets.rs"), table)?)
}

fn gzip(plain: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    encoder.write_all(plain)?;
    Ok(encoder.finish()?)
}

fn brotli(mut plain: &[u8], quality: i32) -> Result<Vec<u8>> {
    let mut compressed = Vec::new();
    let params = brotli::enc::BrotliEncoderParams {
        quality,
        ..Default::default()
    };
    brotli::BrotliCompress(&mut plain, &mut compressed, &params)?;
    Ok(compressed)
}
