//! Takes xterm.js, the highlighter and the fonts from the npm registry, by lock file.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::{Files, read, watch};

const MODULES: [&str; 3] = ["xterm", "addon-search", "addon-webgl"];
/// The fonts to choose from, each a package of `@fontsource-variable`, with its stylesheets.
const FONTS: [(&str, &[&str]); 3] = [
    ("jetbrains-mono", &["wght.css", "wght-italic.css"]),
    ("fira-code", &["wght.css"]),
    ("source-code-pro", &["wght.css", "wght-italic.css"]),
];
/// Single files, by the name that they are served under. `style/fonts.css` describes the fonts.
const FILES: [(&str, &str); 5] = [
    (
        "highlight.js",
        "@highlightjs/cdn-assets/es/highlight.min.js",
    ),
    ("highlight-licence.txt", "@highlightjs/cdn-assets/LICENSE"),
    ("xterm-licence.txt", "@xterm/xterm/LICENSE"),
    (
        "files/cells.woff2",
        "jetbrains-mono/fonts/webfonts/JetBrainsMonoNL-Regular.woff2",
    ),
    (
        "files/symbols.woff2",
        "@azurity/pure-nerd-font/PureNerdFont.woff2",
    ),
];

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
        for (name, path) in FILES {
            files.insert(name.into(), read(&self.0.join(path))?);
        }
        for (font, _) in FONTS {
            files.insert(
                format!("{font}-licence.txt"),
                read(&self.font(font).join("LICENSE"))?,
            );
            for entry in fs::read_dir(self.font(font).join("files"))? {
                let entry = entry?;
                files.insert(
                    format!("files/{}", entry.file_name().display()),
                    read(&entry.path())?,
                );
            }
        }
        Ok(files)
    }

    fn font(&self, name: &str) -> PathBuf {
        self.0.join("@fontsource-variable").join(name)
    }

    pub fn stylesheet(&self) -> Result<Vec<u8>> {
        let fonts = FONTS
            .into_iter()
            .flat_map(|(font, sheets)| sheets.iter().map(move |sheet| self.font(font).join(sheet)));
        Ok(fonts
            .chain([self.0.join("@xterm/xterm/css/xterm.css")])
            .map(|path| read(&path))
            .collect::<Result<Vec<_>>>()?
            .concat())
    }
}
