//! Imports point one way.

use std::path::{Path, PathBuf};

use regex::Regex;

/// Each module may import only those before it.
const SERVER: &str = "secret text names markdown qr rate_limit metrics requests config logging reach store accounts news directory access \
    attention people channels machines terminals hosts sharing files previews rooms alshival push web server restart serve commands doctor";
const APP: &str =
    "ui net context rooms machines terminals people alshival channels attention desktop pages";

fn sources(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries
            .flat_map(|entry| sources(&entry.unwrap().path()))
            .collect(),
        Err(_) => vec![path.into()],
    }
}

fn check(folder: &str, order: &str) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let order: Vec<_> = order.split_whitespace().collect();
    let rank = |name: &str| order.iter().position(|known| *known == name);
    let path_pattern = Regex::new(r"crate::(\{[^}]*\}|[a-z_]+)").unwrap();
    for file in sources(&root) {
        let top = file.strip_prefix(&root).unwrap().iter().next().unwrap();
        let module = top.to_str().unwrap().trim_end_matches(".rs");
        if matches!(module, "lib" | "main") {
            continue;
        }
        let own = rank(module).unwrap_or_else(|| panic!("give `{module}` a place in the order"));
        let text = std::fs::read_to_string(&file).unwrap();
        for found in path_pattern.captures_iter(&text) {
            for import in found[1].split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            {
                assert!(
                    rank(import) <= Some(own),
                    "{} imports `{import}`, which is above it",
                    file.display()
                );
            }
        }
    }
}

#[test]
fn the_servers_modules_import_only_those_below_them() {
    check("src", SERVER);
}

#[test]
fn the_pages_modules_import_only_those_below_them() {
    check("../app/src", APP);
}
