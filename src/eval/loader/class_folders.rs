//! `@` folders: methods in files of their own, old-style classes, and methods of built-in types.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::classdef::Definition;
use super::{Loader, class_folder};
use crate::error::{Result, bail};
use crate::eval::tree::{Callee, TypeMethods, UserFunction};
use crate::runtime::Session;
use crate::value::{Access, Class, Method, Methods, Name, ObjectClass};

/// The body of a method whose file is read at its first call, so that its faults spoil no other.
pub struct MethodFile {
    path: PathBuf,
    function: OnceCell<Rc<UserFunction>>,
}

/// The class that a file belongs to, if it lies in that class's `@` folder or its `private` folder.
pub fn owner_of(file: &Path) -> Option<Name> {
    let parent = file.parent()?;
    let folder = if parent.ends_with("private") { parent.parent()? } else { parent };
    let mut outward = folder.iter().rev().map(|name| name.to_str().unwrap_or_default());
    let class = outward.next()?.strip_prefix('@')?;
    let packages = outward.map_while(|name| name.strip_prefix('+'));
    Some(packages.fold(class.to_owned(), |name, package| format!("{package}.{name}")).into())
}

impl Loader {
    /// A public method for each file in the class's `@` folders, other than its constructor.
    pub(super) fn method_files(&mut self, folders: &[PathBuf], class: &Name) -> Vec<Method> {
        let constructor = class.rsplit('.').next().unwrap_or_default();
        let is_function = |name: &[u8]| name.ends_with(b".m");
        let paths = folders.iter().flat_map(|folder| self.index.entries(folder, is_function));
        let mut methods: Vec<Method> = paths
            .map(|path| Method {
                name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
                owner: class.clone(),
                access: Access::Public,
                is_static: false,
                body: Rc::new(MethodFile { path, function: OnceCell::new() }),
            })
            .filter(|method| &*method.name != constructor)
            .collect();
        // The sort is stable, so the earlier folder wins.
        methods.sort_by(|a, b| a.name.cmp(&b.name));
        methods.dedup_by(|later, earlier| later.name == earlier.name);
        methods
    }

    /// The `.m` function of a method. It is `None` for a method that is written in Rust.
    #[inline]
    pub fn method_function(
        &mut self,
        session: &mut Session,
        method: &Method,
    ) -> Result<Option<Rc<UserFunction>>> {
        let Some(file) = method.body.downcast_ref::<MethodFile>() else {
            return Ok(method.body.clone().downcast().ok());
        };
        if file.function.get().is_none() {
            let Callee::User(function) = self.load(session, &file.path, &method.name)? else {
                bail!("{}: the file of this method holds no function", method.name)
            };
            file.function.get_or_init(|| function);
        }
        Ok(file.function.get().cloned())
    }

    /// The class that `class (s, name, parents...)` makes objects of.
    pub fn old_class(
        &mut self,
        session: &Session,
        name: &Name,
        parents: &[Rc<ObjectClass>],
    ) -> Rc<ObjectClass> {
        self.follow_path(session);
        let lineage =
            |parent: &Rc<ObjectClass>| [vec![parent.name.clone()], parent.ancestors.clone()];
        let ancestors: Vec<Name> = parents.iter().flat_map(lineage).flatten().collect();
        if let Some(class) = self.old_classes.get(name).filter(|known| known.ancestors == ancestors)
        {
            return class.clone();
        }
        let relative = class_folder(name);
        let folders: Vec<PathBuf> =
            session.path.folders().filter_map(|root| self.index.find(root, &relative)).collect();
        let own = self.method_files(&folders, name).into_iter();
        let mut methods: Methods =
            own.map(|method| (method.name.clone(), Rc::new(method))).collect();
        for (name, method) in parents.iter().flat_map(|parent| parent.methods()) {
            methods.entry(name.clone()).or_insert_with(|| method.clone());
        }
        let mut class = ObjectClass::new(name.clone(), ancestors, methods);
        class.superclasses = parents.to_vec();
        class.definition = Some(Box::new(Definition::default()));
        self.old_classes.entry(name.clone()).insert_entry(Rc::new(class)).get().clone()
    }

    /// `general`, together with the methods of this name in folders such as `@double`.
    pub(super) fn with_type_methods(
        &mut self,
        session: &mut Session,
        name: &str,
        general: Option<Callee>,
    ) -> Result<Option<Callee>> {
        let folders = self.type_folders.get_or_insert_with(|| {
            let is_class = |entry: &[u8]| entry.starts_with(b"@");
            let all = session.path.folders().flat_map(|root| self.index.entries(root, is_class));
            all.filter_map(|folder| {
                Some((Class::from_name(&folder.file_name()?.to_str()?[1..])?, folder))
            })
            .collect()
        });
        let file = PathBuf::from(format!("{name}.m"));
        let found = folders
            .iter()
            .filter_map(|(class, folder)| Some((*class, self.index.find(folder, &file)?)));
        let mut methods = Vec::new();
        for (class, path) in found.collect::<Vec<_>>() {
            methods.push((class, self.load(session, &path, name)?));
        }
        if methods.is_empty() {
            return Ok(general);
        }
        Ok(Some(Callee::ByType(Rc::new(TypeMethods { name: name.into(), methods, general }))))
    }
}
