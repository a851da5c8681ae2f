//! From a function's name to its code.
//!
//! The order is: the file's own functions, its `private` folder, functions that scripts have
//! defined, files in the load path's folders, and the builtins.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use super::code::{Callee, Code, FileScope, Script};
use super::intrinsic::Intrinsic;
use super::program::read_source;
use super::tree::Symbol;
use super::{Evaluator, lower};
use crate::error::{Result, Source};
use crate::syntax::{ast, parse};
use crate::value::Name;

/// A file as it was read, which serves until it changes.
pub struct LoadedFile {
    stamp: Option<(SystemTime, u64)>,
    pub name: Name,
    callee: Callee,
}

impl Evaluator {
    #[inline]
    pub(super) fn callee(&mut self, symbol: &Symbol) -> Result<Option<Callee>> {
        if symbol.generation.get() != self.session.path.generation() {
            self.refresh(symbol)?;
        }
        Ok(symbol.callee.borrow().clone())
    }

    /// The scalar form of the builtin that `symbol` means when it is called with `count` arguments.
    #[inline]
    pub(super) fn intrinsic(&mut self, symbol: &Symbol, count: usize) -> Option<Intrinsic> {
        if symbol.generation.get() != self.session.path.generation() {
            self.refresh(symbol).ok()?;
        }
        symbol
            .intrinsic
            .get()
            .filter(|intrinsic| intrinsic.arity() == count && !self.session.profile.is_on)
    }

    /// A name that was not found is looked for again next time, in case its file has been written
    /// since.
    #[cold]
    fn refresh(&mut self, symbol: &Symbol) -> Result<()> {
        let callee = self.lookup(&symbol.name)?;
        symbol.generation.set(if callee.is_some() { self.session.path.generation() } else { 0 });
        symbol.intrinsic.set(
            matches!(callee, Some(Callee::Builtin(..)))
                .then(|| Intrinsic::of(&symbol.name))
                .flatten(),
        );
        symbol.callee.replace(callee);
        Ok(())
    }

    /// What `name`, which may have the dots of a package or a class, means to the running code.
    pub(super) fn lookup(&mut self, name: &str) -> Result<Option<Callee>> {
        self.lookup_from(&self.frame.code.file.clone(), name)
    }

    pub(super) fn lookup_from(&mut self, file: &FileScope, name: &str) -> Result<Option<Callee>> {
        if let Some(function) = file.functions.borrow().get(name) {
            return Ok(Some(Callee::User(function.clone())));
        }
        if let Some(path) =
            file.private_folder.as_ref().map(|folder| folder.join(format!("{name}.m")))
            && path.is_file()
        {
            return self.load(&path, name).map(Some);
        }
        if let Some(function) = self.defined.get(name) {
            return Ok(Some(Callee::User(function.clone())));
        }
        if self.found_generation != self.session.path.generation() {
            self.found.clear();
            self.found_generation = self.session.path.generation();
        }
        if let Some(callee) = self.found.get(name) {
            return Ok(Some(callee.clone()));
        }
        let callee = self.search(name)?;
        self.found.extend(callee.clone().map(|callee| (name.into(), callee)));
        Ok(callee)
    }

    fn search(&mut self, name: &str) -> Result<Option<Callee>> {
        let (packages, last) = name.rsplit_once('.').unwrap_or(("", name));
        if last.is_empty() || last.contains(std::path::is_separator) {
            return Ok(None);
        }
        let folder: PathBuf =
            packages.split_terminator('.').map(|package| format!("+{package}")).collect();
        let file = format!("{last}.m");
        let path = &self.session.path;
        if let Some(path) = path
            .find_file(folder.join(&file))
            .or_else(|| path.find_file(folder.join(format!("@{last}")).join(&file)))
        {
            return self.load(&path, name).map(Some);
        }
        if let Some((name, builtin)) = self.registry.find(name) {
            return Ok(Some(Callee::Builtin(name, builtin)));
        }
        if let Some(&(_, text)) = self.registry.classes.iter().find(|(known, _)| *known == name) {
            return self
                .load_once(Path::new(name), name, None, |_| Ok(Source::new(name, None, text)))
                .map(Some);
        }
        match packages {
            "" => Ok(None),
            _ => match self.lookup(packages)? {
                Some(Callee::Class(class)) => Ok(self.static_method(&class, last)),
                _ => Ok(None),
            },
        }
    }

    fn load(&mut self, path: &Path, name: &str) -> Result<Callee> {
        let stamp = path.metadata().ok().and_then(|file| Some((file.modified().ok()?, file.len())));
        let key = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        self.load_once(&key, name, stamp, |evaluator| read_source(path, &mut evaluator.session))
    }

    fn load_once(
        &mut self,
        key: &Path,
        name: &str,
        stamp: Option<(SystemTime, u64)>,
        read: impl FnOnce(&mut Self) -> Result<Rc<Source>>,
    ) -> Result<Callee> {
        if let Some(loaded) = self.files.get(key).filter(|loaded| loaded.stamp == stamp) {
            return Ok(loaded.callee.clone());
        }
        let source = read(self)?;
        self.descend()?;
        let callee = self.compile(&source, name.into());
        self.depth -= 1;
        let callee = callee?;
        self.files.insert(
            key.to_owned(),
            LoadedFile { stamp, name: name.into(), callee: callee.clone() },
        );
        Ok(callee)
    }

    /// A file is a class, a function with its subfunctions, or else a script.
    pub(super) fn compile(&mut self, source: &Rc<Source>, name: Name) -> Result<Callee> {
        self.compile_for(source, name, None)
    }

    /// As [`compile`](Self::compile), for a file that may hold a method of the class `owner`.
    pub(super) fn compile_for(
        &mut self,
        source: &Rc<Source>,
        name: Name,
        owner: Option<Name>,
    ) -> Result<Callee> {
        let ast::Program { body, class } = parse(source)?;
        let folder = source.path.as_deref().and_then(Path::parent);
        let own_or_below = |folder: &Path| {
            if folder.ends_with("private") { folder.to_owned() } else { folder.join("private") }
        };
        let file = Rc::new(FileScope {
            functions: Default::default(),
            private_folder: folder.map(own_or_below).filter(|folder| folder.is_dir()),
            class: class.as_ref().map(|_| name.clone()).or(owner),
        });
        let code = Code {
            name: name.clone(),
            source: source.clone(),
            file: file.clone(),
            scope: Rc::default(),
        };
        let definitions: Vec<_> = body.iter().filter_map(definition).collect();
        if class.is_none() && (definitions.len() < body.len() || body.is_empty()) {
            return Ok(Callee::Script(Rc::new(Script {
                name,
                source: source.clone(),
                file,
                body,
                lowered: None.into(),
            })));
        }
        let functions: Vec<_> =
            definitions.iter().map(|definition| lower::function(definition, &code)).collect();
        file.functions.borrow_mut().extend(
            functions.iter().map(|function| (function.code.name.clone(), function.clone())),
        );
        match class {
            Some(class) => self.define_class(&class, &code).map(Callee::Class),
            None => Ok(Callee::User(functions[0].clone())),
        }
    }

    /// Runs a `function` statement of a script or of the prompt.
    pub(super) fn define(&mut self, definition: &ast::FunctionDef) {
        let code = self.frame.code.clone();
        let mut own = code.file.functions.borrow_mut();
        let known = own.get(&definition.name).filter(|known| {
            known.span == definition.span && Rc::ptr_eq(&known.code.source, &code.source)
        });
        let known = known.cloned();
        let is_own = own.remove(&definition.name).is_some();
        drop(own);
        let function = known.unwrap_or_else(|| lower::function(definition, &code));
        if is_own {
            code.file.functions.borrow_mut().insert(definition.name.clone(), function.clone());
        }
        self.defined.insert(definition.name.clone(), function);
        self.session.path.invalidate();
    }

    pub(super) fn forget_functions(&mut self, matches: &dyn Fn(&str) -> bool) {
        // A class stays, so that its objects and any new ones remain of one class.
        self.files.retain(|_, loaded| {
            !matches(&loaded.name) || matches!(loaded.callee, Callee::Class(_))
        });
        self.defined.retain(|name, _| !matches(name));
        for (_, function) in
            self.frame.code.file.functions.borrow().iter().filter(|(name, _)| matches(name))
        {
            function.persistents.take();
        }
        self.session.path.invalidate();
    }
}

pub(super) fn definition(statement: &ast::Stmt) -> Option<&Rc<ast::FunctionDef>> {
    if let ast::StmtKind::Function(definition) = &statement.kind { Some(definition) } else { None }
}
