//! The library's source keeps to its layers.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex_lite::Regex;

/// Each may use only those before it.
const LAYERS: [&str; 11] =
    ["common", "sources", "scenario", "import", "run", "odds", "replay", "study", "roll", "report", "front"];

/// The code of each module but the root, without its comments, by a path such as `run::tasks`.
fn modules() -> BTreeMap<String, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut modules, mut paths) = (BTreeMap::new(), vec![root.clone()]);
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") && !path.ends_with("lib.rs") {
            let stem = path.strip_prefix(&root).unwrap().with_extension("");
            let names: Vec<_> = stem.iter().map(|name| name.to_str().unwrap()).filter(|&name| name != "mod").collect();
            let text = std::fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|&line| line != "#[cfg(test)]");
            let code: Vec<_> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
            modules.insert(names.join("::"), code.join("\n"));
        }
    }
    modules
}

/// The other modules that the paths in one lead to. The root is the empty path.
fn used_by(module: &str, modules: &BTreeMap<String, String>) -> BTreeSet<String> {
    let parent = module.rsplit_once("::").map_or("", |(parent, _)| parent);
    let paths = Regex::new(r"\b(\w+)((?:::\w+)*)::(?:\{([^}]*)\}|([\w*]+))").unwrap();
    let mut used = BTreeSet::new();
    for path in paths.captures_iter(&modules[module]) {
        let start = match &path[1] {
            "crate" => String::new(),
            "super" => parent.into(),
            child if modules.contains_key(&format!("{module}::{child}")) => format!("{module}::{child}"),
            _ => continue,
        };
        for end in path.get(3).or(path.get(4)).unwrap().as_str().split(',').map(str::trim) {
            let whole = format!("{start}{}::{end}", &path[2]);
            let mut found = whole.trim_start_matches(':');
            while !found.is_empty() && !modules.contains_key(found) {
                found = found.rsplit_once("::").map_or("", |(outer, _)| outer);
            }
            used.insert(found.to_owned());
        }
    }
    used.remove(module);
    used
}

#[test]
fn a_layer_uses_only_those_before_it() {
    let modules = modules();
    let rank = |module: &str| LAYERS.iter().position(|&layer| module.split("::").next() == Some(layer));
    for module in modules.keys() {
        let own = rank(module).unwrap_or_else(|| panic!("{module} is in no layer"));
        for used in used_by(module, &modules) {
            assert!(rank(&used).is_some_and(|other| other <= own), "{module} uses crate::{used}");
        }
    }
}

#[test]
fn no_files_use_each_other_in_a_circle() {
    let modules = modules();
    let mut left: BTreeMap<_, _> = modules.keys().map(|module| (module.clone(), used_by(module, &modules))).collect();
    while let Some(free) = left.keys().find(|&module| !left[module].iter().any(|used| left.contains_key(used))) {
        left.remove(&free.clone());
    }
    assert!(left.is_empty(), "these are in a circle, or use one: {:?}", left.keys());
}

#[test]
fn the_system_the_importers_and_the_flags_are_known_in_one_place_each() {
    let system = r"\b(fs|env|time|process|net)::|RandomState|available_parallelism|\.(is_file|is_dir|exists)\(";
    let importer = r"warodds_import::answer";
    let css_property = Regex::new("--[a-z]+:").unwrap();
    for (module, code) in modules() {
        let code = if module.starts_with("report::html") { css_property.replace_all(&code, "").into() } else { code };
        for (pattern, home) in [(system, "front::host"), (importer, "front::host"), (r"--[a-z{]", "common::command")] {
            let found = Regex::new(pattern).unwrap().find(&code);
            assert!(module == home || found.is_none(), "{module} has {found:?}, which belongs in {home}");
        }
    }
}

#[test]
fn reports_run_no_engine() {
    let modules = modules();
    let renders =
        Regex::new(r"^(common|report)\b|::(figures|story|board|result|goal|target|vary|about|wanted)$").unwrap();
    for (module, code) in modules.iter().filter(|(module, _)| module.starts_with("report")) {
        assert!(!code.contains("warodds_engine"), "{module} uses the engine");
        for used in used_by(module, &modules) {
            assert!(renders.is_match(&used), "{module} uses {used}, which is no part of a result");
        }
    }
}
