//! Takes xterm.js and the font from the npm registry, by lock file.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::{Files, read, watch};

const MODULES: [&str; 5] = [
    "xterm",
    "addon-search",
    "addon-unicode11",
    "addon-web-links",
    "addon-webgl",
];
const FONT: &str = "@fontsource-variable/jetbrains-mono";

/// A `node_modules` folder.
pub struct Packages(PathBuf);

pub fn install(manifests: &Path, folder: &Path) -> Result<Packages> {
    fs::create_dir_all(folder)?;
    for name in ["package.json", "package-lock.json"] {
        watch(&manifests.join(name));
        fs::write(folder.join(name), read(&manifests.join(name))?)?;
    }
    let lock = read(&folder.join("package-lock.json"))?;
    let installed = folder.join("installed");
    if fs::read(&installed).ok().as_ref() != Some(&lock) {
        let status = Command::new("npm")
            .args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"])
            .current_dir(folder)
            .stdout(Stdio::null())
            .status()
            .context("npm is needed to fetch xterm.js: install Node.js (apt-get install npm)")?;
        ensure!(
            status.success(),
            "`npm ci` could not fetch xterm.js: check npm's registry settings"
        );
        fs::write(installed, lock)?;
    }
    Ok(Packages(folder.join("node_modules")))
}

impl Packages {
    pub fn files(&self) -> Result<Files> {
        let mut files = Files::new();
        for module in MODULES {
            let path = self.0.join(format!("@xterm/{module}/lib/{module}.mjs"));
            files.insert(format!("{module}.js"), read(&path)?);
        }
        for entry in fs::read_dir(self.0.join(FONT).join("files"))? {
            let entry = entry?;
            files.insert(
                format!("files/{}", entry.file_name().display()),
                read(&entry.path())?,
            );
        }
        for (name, package) in [("xterm", "@xterm/xterm"), ("jetbrains-mono", FONT)] {
            files.insert(
                format!("{name}-licence.txt"),
                read(&self.0.join(package).join("LICENSE"))?,
            );
        }
        Ok(files)
    }

    pub fn stylesheet(&self) -> Result<Vec<u8>> {
        let sheets = [
            self.0.join(FONT).join("wght.css"),
            self.0.join(FONT).join("wght-italic.css"),
            self.0.join("@xterm/xterm/css/xterm.css"),
        ];
        Ok(sheets
            .iter()
            .map(|path| read(path))
            .collect::<Result<Vec<_>>>()?
            .concat())
    }
}
