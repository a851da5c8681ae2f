//! Imports point one way.

use std::path::Path;

/// A module may use only those before it.
const LAYERS: &[&str] = &[
    "error",
    "huge_pages",
    "interrupt",
    "memory",
    "limits",
    "syntax",
    "numeric",
    "value",
    "ops",
    "display",
    "formats",
    "plot",
    "runtime",
    "classes",
    "builtins",
    "eval",
    "interpreter",
    "report",
    "process",
    "frontend",
    "cli",
];

#[test]
fn a_module_imports_only_from_earlier_layers() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let pattern = format!("{}/**/*.rs", glob::Pattern::escape(&source.to_string_lossy()));
    let mut checked = 0;
    for path in glob::glob(&pattern).unwrap().flatten() {
        let top = path
            .strip_prefix(&source)
            .unwrap()
            .iter()
            .next()
            .unwrap()
            .to_string_lossy()
            .replace(".rs", "");
        if top == "lib" || top == "main" {
            continue;
        }
        let layer = LAYERS
            .iter()
            .position(|name| *name == top)
            .unwrap_or_else(|| panic!("{top} has no layer"));
        let text = std::fs::read_to_string(&path).unwrap();
        for rest in text.split("crate::").skip(1) {
            let end = if rest.starts_with('{') {
                rest.find('}')
            } else {
                rest.find(|c: char| !c.is_alphabetic())
            };
            let mut names = rest[..end.unwrap_or(rest.len())].split(|c: char| !c.is_alphabetic());
            let later = names.find(|name| LAYERS[layer + 1..].contains(name));
            assert_eq!(later, None, "{} imports from a later layer", path.display());
        }
        checked += 1;
    }
    assert!(checked > LAYERS.len());
}
