//! Tests that each crate's modules use only lower layers, and that no modules use each other in a circle.

use std::collections::{BTreeMap, BTreeSet};

use syn::visit::Visit;
use syn::{ItemMod, ItemUse, UseTree};

use crate::files;

/// From the lowest up. Those in one string don't use each other.
const EXTENSION: [&str; 9] =
    ["engine", "jobs", "scene", "assets", "render physics", "runtime", "export", "nodes", "editor"];
const CORE: [&str; 13] = [
    "math random json progress key ranking columns",
    "nearby look noise islands model anchor",
    "mesh shading",
    "weather",
    "surface",
    "parts",
    "bake",
    "asset condition",
    "damage",
    "vine placed_ruin",
    "kit shelter grass export",
    "store",
    "town",
];

/// From the crate's root.
type Path = Vec<String>;

/// What one file names, outside its tests.
#[derive(Default)]
struct Uses {
    imports: Vec<Path>,
    others: Vec<Path>,
}

impl Visit<'_> for Uses {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add_imports(Vec::new(), &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let names: Path = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        // A lone name is a variable, or the `super` of `pub(super)`.
        self.others.extend((names.len() > 1).then_some(names));
        syn::visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, _tests: &ItemMod) {}
}

impl Uses {
    fn add_imports(&mut self, before: Path, tree: &UseTree) {
        let with = |name: &syn::Ident| [before.clone(), vec![name.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.add_imports(with(&path.ident), &path.tree),
            UseTree::Group(group) => {
                group.items.iter().for_each(|item| self.add_imports(before.clone(), item))
            }
            UseTree::Name(name) if name.ident != "self" => self.imports.push(with(&name.ident)),
            UseTree::Rename(rename) => self.imports.push(with(&rename.ident)),
            UseTree::Name(_) | UseTree::Glob(_) => self.imports.push(before),
        }
    }
}

struct Crate(BTreeMap<Path, Uses>);

impl Crate {
    /// Each source is a file's path below `src`, and its text.
    fn parse(sources: impl IntoIterator<Item = (String, String)>) -> Crate {
        let parse = |(file, text): (String, String)| {
            let names = file.trim_end_matches(".rs").split(['/', '\\']);
            let module = names.filter(|name| !["mod", "lib"].contains(name)).map(String::from);
            let mut uses = Uses::default();
            uses.visit_file(&syn::parse_file(&text).unwrap());
            (module.collect(), uses)
        };
        Crate(sources.into_iter().map(parse).collect())
    }

    fn read(folder: &str) -> Crate {
        let folder = files::root().join(folder);
        let names = files::list(&folder).unwrap().into_iter();
        let sources = names.filter(|name| {
            name.extension() == Some("rs".as_ref())
                && !name.ends_with("tests.rs")
                && !name.ends_with("testing.rs")
        });
        Crate::parse(sources.map(|name| {
            (name.to_string_lossy().into(), std::fs::read_to_string(folder.join(&name)).unwrap())
        }))
    }

    /// The module that defines what `path` names in `from`, through any re-exports. `None` for another crate's.
    fn resolve(&self, from: &[String], path: &[String]) -> Option<Path> {
        let mut module = from.to_vec();
        for (at, name) in path.iter().enumerate() {
            let child = [module.clone(), vec![name.clone()]].concat();
            let imports = &self.0.get(&module)?.imports;
            match name.as_str() {
                "crate" => module.clear(),
                "super" => _ = module.pop(),
                "self" => {}
                _ if self.0.contains_key(&child) => module = child,
                _ => match imports
                    .iter()
                    .find(|import| import.len() > 1 && import.last() == Some(name))
                {
                    Some(import) if import[0] != *name => {
                        return self.resolve(&module, &[import, &path[at + 1..]].concat());
                    }
                    _ => return (at > 0).then_some(module),
                },
            }
        }
        Some(module)
    }

    /// Each use of one module by another that has the same parent. A folder stands for all that is in it.
    fn edges(&self) -> BTreeSet<(Path, Path)> {
        let mut edges = BTreeSet::new();
        for (from, uses) in &self.0 {
            for to in
                uses.imports.iter().chain(&uses.others).filter_map(|path| self.resolve(from, path))
            {
                let parting = from.iter().zip(&to).position(|(one, other)| one != other);
                edges.extend(parting.map(|at| (from[..=at].to_vec(), to[..=at].to_vec())));
            }
        }
        edges
    }

    fn against_order(&self, layers: &[&str]) -> Vec<String> {
        let rank = |name: &str| {
            let found = layers.iter().position(|layer| layer.split(' ').any(|own| own == name));
            found.unwrap_or_else(|| panic!("give `{name}` a layer"))
        };
        let is_against =
            |(from, to): &(Path, Path)| from.len() == 1 && rank(&from[0]) <= rank(&to[0]);
        self.edges().into_iter().filter(is_against).map(describe).collect()
    }

    /// What is left after peeling off every use that starts or ends a chain.
    fn in_cycles(&self) -> Vec<String> {
        let mut edges = self.edges();
        loop {
            let (users, used): (BTreeSet<Path>, BTreeSet<Path>) = edges.iter().cloned().unzip();
            let count = edges.len();
            edges.retain(|(from, to)| used.contains(from) && users.contains(to));
            if edges.len() == count {
                return edges.into_iter().map(describe).collect();
            }
        }
    }
}

fn describe((from, to): (Path, Path)) -> String {
    format!("{} uses {}", from.join("::"), to.join("::"))
}

const NONE: [&str; 0] = [];

#[test]
fn the_extension_keeps_its_layers_and_has_no_cycle() {
    let extension = Crate::read("rust/extension/src");
    assert_eq!(extension.against_order(&EXTENSION), NONE);
    assert_eq!(extension.in_cycles(), NONE);
}

#[test]
fn the_core_keeps_its_layers_and_has_no_cycle() {
    let core = Crate::read("rust/core/src");
    assert_eq!(core.against_order(&CORE), NONE);
    assert_eq!(core.in_cycles(), NONE);
}

#[test]
fn an_inline_path_and_a_cycle_through_re_exports_are_found() {
    let sources = [
        ("lib.rs", ""),
        ("high.rs", "use crate::low::One;"),
        ("low/mod.rs", "pub use {one::One, two::Two};"),
        ("low/one.rs", "use super::Two; fn call() { crate::high::call() }"),
        ("low/two.rs", "use crate::low::{self, One};"),
    ];
    let faulty = Crate::parse(sources.map(|(file, text)| (file.into(), text.into())));
    assert_eq!(faulty.against_order(&["low", "high"]), ["low uses high"]);
    assert!(faulty.in_cycles().contains(&"low::one uses low::two".into()));
}
