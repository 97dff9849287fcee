//! The shape that docs/architecture.md promises.

use std::fs;
use std::path::{Path, PathBuf};

/// Each module may import only those after it.
const BIOMAT: &str = "main lib cli check fit measure run sweep play boards stats series options setup output memo spy chart date rule matrix";
const SIM: &str =
    "lib surroundings run stats engine model table plane grid progress error question message wording";
const COMMANDS: [&str; 6] = ["check", "fit", "measure", "run", "sweep", "play"];

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(items) => items.flat_map(|item| sources(&item.unwrap().path())).collect(),
        Err(_) => {
            Vec::from_iter(path.extension().filter(|&extension| extension == "rs").map(|_| path.into()))
        }
    }
}

/// Pairs of a module at the top of `folder` and another that it names.
fn imports(folder: &str) -> Vec<(String, String)> {
    let mut imports = Vec::new();
    for item in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap() {
        let path = item.unwrap().path();
        let own = path.file_stem().unwrap().to_str().unwrap();
        for source in sources(&path) {
            for after in fs::read_to_string(source).unwrap().split("crate::").skip(1) {
                let names = match after.strip_prefix('{') {
                    Some(list) => list.split('}').next(),
                    None => after.split(|c: char| !c.is_alphanumeric()).next(),
                };
                let others = names.unwrap().split(',').map(str::trim).filter(|&name| name != own);
                imports.extend(others.map(|name| (own.into(), name.into())));
            }
        }
    }
    imports
}

#[test]
fn imports_point_one_way() {
    for (folder, order) in [("src", BIOMAT), ("crates/sim/src", SIM)] {
        let place = |name: &str| {
            order.split(' ').position(|own| own == name).unwrap_or_else(|| panic!("{name} has no place"))
        };
        let imports = imports(folder);
        assert!(imports.len() > 20);
        for (from, to) in imports {
            assert!(place(&from) < place(&to), "in {folder}, {from} imports {to}");
        }
    }
}

#[test]
fn no_command_imports_another() {
    for (from, to) in imports("src") {
        assert!(!COMMANDS.contains(&&*from) || !COMMANDS.contains(&&*to), "{from} imports {to}");
    }
}
