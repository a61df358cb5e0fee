//! What each file of the rules means by a name.
//!
//! A file sees its own declarations and those of the files that it builds on, and of several with one name it means the
//! nearest. So a file's names never change what the files beneath it mean, and those can gain any name.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::diagnostic::{Result, Span};
use crate::types::{EnumId, Type};

/// A file of the rules. Each comes after those that it builds on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct ModuleId(pub usize);

impl ModuleId {
    /// Where the language's own names are declared. Every file builds on it.
    pub const LANGUAGE: Self = Self(0);
}

/// Where something is declared.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub module: ModuleId,
    pub span: Span,
}

pub(crate) type Declared<T> = (Origin, T);

/// The declarations of one name. Nearly every name has just one.
pub(crate) type Namesakes<T> = SmallVec<[Declared<T>; 1]>;

/// How the files of the rules build on each other.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Modules(Vec<Ties>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Ties {
    name: String,
    is_built_in: bool,
    /// For each file before it, whether it builds on that one, at any remove.
    builds_on: Vec<bool>,
    extends: Option<ModuleId>,
}

impl Default for Modules {
    fn default() -> Self {
        Self(vec![Ties { name: "the language".into(), is_built_in: true, builds_on: Vec::new(), extends: None }])
    }
}

impl Modules {
    /// `imports` are all the files that it names, `extends` among them.
    pub fn add(&mut self, name: &str, is_built_in: bool, imports: &[ModuleId], extends: Option<ModuleId>) -> ModuleId {
        let earlier = (0..self.0.len()).map(ModuleId);
        let is_beneath = |other| other == ModuleId::LANGUAGE || imports.iter().any(|&import| self.sees(import, other));
        let builds_on = earlier.map(is_beneath).collect();
        self.0.push(Ties { name: name.into(), is_built_in, builds_on, extends });
        self.last()
    }

    /// The file that a scenario names. It builds on all the others.
    pub fn last(&self) -> ModuleId {
        ModuleId(self.0.len() - 1)
    }

    /// The built-in file that builds on the others.
    pub fn last_built_in(&self) -> ModuleId {
        ModuleId(self.0.iter().rposition(|ties| ties.is_built_in).unwrap_or(0))
    }

    pub fn name(&self, module: ModuleId) -> &str {
        &self.0[module.0].name
    }

    pub fn is_built_in(&self, module: ModuleId) -> bool {
        self.0[module.0].is_built_in
    }

    pub fn built_in_files(&self) -> usize {
        self.0[1..].iter().filter(|module| module.is_built_in).count()
    }

    pub fn is_house_rule(&self, module: ModuleId) -> bool {
        self.0[module.0].extends.is_some()
    }

    fn sees(&self, from: ModuleId, other: ModuleId) -> bool {
        from == other || self.0[from.0].builds_on.get(other.0) == Some(&true)
    }

    fn extends(&self, heir: ModuleId, base: ModuleId) -> bool {
        std::iter::successors(self.0[heir.0].extends, |module| self.0[module.0].extends).any(|module| module == base)
    }

    /// Any file of a user's is nearer than a built-in one, which may have gained the name since.
    pub fn is_nearer(&self, near: ModuleId, far: ModuleId) -> bool {
        near != far && (self.sees(near, far) || self.is_built_in(far) && !self.is_built_in(near))
    }

    /// Those of `declared` that `from` sees. A name that it lacks may be left to a file that extends it.
    pub fn in_sight<T>(&self, from: ModuleId, declared: impl IntoIterator<Item = Declared<T>>) -> Namesakes<T> {
        let (mut seen, mut left_to_heirs) = (Namesakes::new(), Namesakes::new());
        declared.into_iter().for_each(|(origin, meaning)| {
            if self.sees(from, origin.module) {
                seen.push((origin, meaning));
            } else if self.extends(origin.module, from) {
                left_to_heirs.push((origin, meaning));
            }
        });
        if seen.is_empty() { left_to_heirs } else { seen }
    }

    /// Help for a name that `from` cannot use, if one of `declared` is in a file that it does not see.
    pub fn out_of_sight(&self, from: ModuleId, declared: impl IntoIterator<Item = Origin>) -> Option<String> {
        let module = declared.into_iter().map(|origin| origin.module).find(|&module| !self.sees(from, module))?;
        Some(match self.sees(module, from) {
            true => format!(
                "{} has it, but a module cannot see what uses it: move it to this file or one beneath",
                self.name(module)
            ),
            false => format!("{} has it: `use` that file here", self.name(module)),
        })
    }

    /// Drops each of `declared` that another hides.
    pub fn keep_nearest<T>(&self, declared: &mut Namesakes<T>) {
        if declared.len() < 2 {
            return;
        }
        let modules: Vec<ModuleId> = declared.iter().map(|(origin, _)| origin.module).collect();
        declared.retain(|(origin, _)| !modules.iter().any(|&other| self.is_nearer(other, origin.module)));
    }

    /// The one of `declared` that `from` means by `name`. Of several in one file it is the first.
    pub fn resolve<T>(
        &self,
        from: ModuleId,
        (name, span): (&str, Span),
        declared: impl IntoIterator<Item = Declared<T>>,
    ) -> Result<Option<Declared<T>>> {
        let mut found = self.in_sight(from, declared);
        self.keep_nearest(&mut found);
        self.refuse_rivals(&found, name, span)?;
        Ok(found.into_iter().next())
    }

    /// The nearest declarations of a name must all be in one file.
    pub fn refuse_rivals<T>(&self, nearest: &[Declared<T>], name: &str, span: Span) -> Result<()> {
        let mut modules = nearest.iter().map(|(origin, _)| origin.module);
        let Some(first) = modules.next() else { return Ok(()) };
        let Some(second) = modules.find(|&other| other != first) else { return Ok(()) };
        let error =
            span.error(format!("`{name}` is declared both in {} and in {}", self.name(first), self.name(second)));
        Err(error.help("rename one, or have one of those files `use` the other"))
    }
}

/// Names of one kind. Each file can give a name its own meaning.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Namespace<T>(FxHashMap<String, Namesakes<T>>);

impl<T> Default for Namespace<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<T: Clone> Namespace<T> {
    pub fn declare(&mut self, name: &str, origin: Origin, meaning: T) -> Result<()> {
        if self.get(name).any(|(earlier, _)| earlier.module == origin.module) {
            return Err(origin.span.error(format!("`{name}` is already declared")));
        }
        self.add(name, origin, meaning);
        Ok(())
    }

    /// As `declare`, for a name that one file may have more than once.
    pub fn add(&mut self, name: &str, origin: Origin, meaning: T) {
        self.0.entry(name.into()).or_default().push((origin, meaning));
    }

    pub fn get(&self, name: &str) -> impl Iterator<Item = Declared<T>> {
        self.0.get(name).into_iter().flatten().cloned()
    }

    pub fn origins(&self, name: &str) -> impl Iterator<Item = Origin> {
        self.get(name).map(|(origin, _)| origin)
    }

    /// The names that `from` can use.
    pub fn known<'a>(&'a self, modules: &Modules, from: ModuleId) -> impl Iterator<Item = &'a str> {
        self.0.keys().map(String::as_str).filter(move |name| !modules.in_sight(from, self.get(name)).is_empty())
    }
}

/// The top-level names of the rules. Names of different kinds do not clash with each other.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Names {
    pub modules: Modules,
    pub values: Namespace<Symbol>,
    pub functions: Namespace<usize>,
    pub types: Namespace<Type>,
    pub variants: Namespace<(EnumId, usize)>,
    /// The one that declares the map.
    pub map_module: Option<ModuleId>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Symbol {
    /// A field of the params.
    Param(usize),
    Constant(usize),
    Global(usize),
    Trait(usize),
    Side(usize),
    Units,
    Sides,
    Round,
    Over,
}
