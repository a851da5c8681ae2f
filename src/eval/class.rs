//! Classes that `classdef` defines: their members, inheritance and construction.

use std::cell::OnceCell;
use std::rc::Rc;

use indexmap::IndexMap;

use super::Evaluator;
use super::call::Environment;
use super::chain::Path;
use super::code::{Body, Callee, Code, UserFunction};
use super::frame::Wanted;
use super::lower;
use super::tree::{Expr, ExprKind, Stmt, StmtKind, SuperclassCall};
use crate::error::{Location, Result, Span, bail, err};
use crate::syntax::ast;
use crate::value::{Capture, ClassInfo, Name, Object, Struct, Value, Values};

/// The evaluator's part of a [`ClassInfo`]. Its tables hold the inherited members too.
#[derive(Default)]
pub struct Definition {
    pub location: Option<Location>,
    pub superclasses: Vec<Rc<ClassInfo>>,
    pub properties: IndexMap<Name, Rc<Property>>,
    pub methods: IndexMap<Name, Rc<Method>>,
    constructor: Option<Rc<UserFunction>>,
    enumeration: IndexMap<Name, Lazy>,
    is_abstract: bool,
}

pub struct Property {
    /// The class that declares it.
    pub owner: Name,
    pub get_access: Access,
    pub set_access: Access,
    pub is_constant: bool,
    pub is_dependent: bool,
    is_hidden: bool,
    initial: Lazy,
}

pub struct Method {
    pub owner: Name,
    pub access: Access,
    pub is_static: bool,
    pub function: Rc<UserFunction>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Public,
    Protected,
    Private,
}

impl Access {
    pub fn name(self) -> &'static str {
        match self {
            Self::Public => "public",
            Self::Protected => "protected",
            Self::Private => "private",
        }
    }
}

/// Expressions that are evaluated on first use, because they may refer to their own class.
struct Lazy {
    parts: Vec<Rc<UserFunction>>,
    value: OnceCell<Value>,
}

pub fn definition(class: &ClassInfo) -> &Definition {
    class.definition.downcast_ref().expect("the evaluator makes every class")
}

fn attribute<'a>(attributes: &'a [ast::Attribute], name: &str) -> Option<&'a str> {
    attributes
        .iter()
        .rfind(|attribute| attribute.name.eq_ignore_ascii_case(name))
        .map(|attribute| &*attribute.value)
}

fn is_set(attributes: &[ast::Attribute], name: &str) -> bool {
    attribute(attributes, name) == Some("true")
}

fn access(attributes: &[ast::Attribute], name: &str) -> Access {
    match attribute(attributes, name).or_else(|| attribute(attributes, "Access")) {
        Some("private" | "immutable") => Access::Private,
        Some("protected") => Access::Protected,
        _ => Access::Public,
    }
}

impl Lazy {
    fn new<'a>(exprs: impl IntoIterator<Item = &'a ast::Expr>, code: &Code) -> Self {
        Self {
            parts: exprs.into_iter().map(|expr| lower::thunk(expr, code)).collect(),
            value: OnceCell::new(),
        }
    }
}

impl Definition {
    fn add_members(&mut self, syntax: &ast::ClassDef, code: &Code) {
        for ast::Section { attributes, members } in &syntax.properties {
            self.properties.extend(members.iter().map(|declaration| {
                let property = Property {
                    owner: code.name.clone(),
                    get_access: access(attributes, "GetAccess"),
                    set_access: access(attributes, "SetAccess"),
                    is_constant: is_set(attributes, "Constant"),
                    is_dependent: is_set(attributes, "Dependent"),
                    is_hidden: is_set(attributes, "Hidden"),
                    initial: Lazy::new(&declaration.initial, code),
                };
                (declaration.name.clone(), Rc::new(property))
            }));
        }
        for ast::Section { attributes, members } in &syntax.methods {
            for member in members {
                let function = lower::function(member, code);
                if member.name == syntax.name {
                    self.constructor = Some(function);
                    continue;
                }
                let access = access(attributes, "Access");
                let is_static = is_set(attributes, "Static");
                self.methods.insert(
                    member.name.clone(),
                    Rc::new(Method { owner: code.name.clone(), access, is_static, function }),
                );
            }
        }
        self.enumeration.extend(
            syntax.enumeration.iter().map(|(name, args)| (name.clone(), Lazy::new(args, code))),
        );
    }
}

impl Evaluator {
    pub(super) fn define_class(
        &mut self,
        syntax: &ast::ClassDef,
        code: &Code,
    ) -> Result<Rc<ClassInfo>> {
        let location = Some(Location { source: code.source.clone(), span: syntax.span });
        let mut own = Definition {
            location,
            is_abstract: is_set(&syntax.attributes, "Abstract"),
            ..Definition::default()
        };
        let mut ancestors = syntax.superclasses.clone();
        for name in syntax.superclasses.iter().filter(|name| &***name != "handle") {
            let Some(Callee::Class(parent)) = self.lookup(name)? else {
                return Err(err!("class not found: {name}").at(&code.source, syntax.span));
            };
            ancestors.extend(parent.ancestors.iter().cloned());
            own.properties.extend(definition(&parent).properties.clone());
            for (name, method) in &definition(&parent).methods {
                own.methods.entry(name.clone()).or_insert_with(|| method.clone());
            }
            own.superclasses.push(parent);
        }
        let inherited = own.properties.len();
        own.add_members(syntax, code);
        self.add_method_files(&mut own, syntax, code)?;
        let is_handle = ancestors.iter().any(|name| &**name == "handle");
        // A class's own properties are listed before those that it inherits.
        let listed = own.properties[inherited..].iter().chain(&own.properties[..inherited]);
        let shown = listed
            .filter(|(_, property)| property.get_access == Access::Public && !property.is_hidden);
        let callable = own
            .methods
            .iter()
            .filter(|(name, method)| method.access == Access::Public && !name.contains('.'));
        Ok(Rc::new(ClassInfo {
            name: code.name.clone(),
            ancestors,
            public_properties: shown.map(|(name, _)| name.clone()).collect(),
            method_names: callable
                .map(|(name, _)| name.clone())
                .chain(own.constructor.as_ref().map(|_| syntax.name.clone()))
                .collect(),
            is_handle,
            has_destructor: is_handle && own.methods.contains_key("delete"),
            definition: Box::new(own),
        }))
    }

    /// In a folder `@Name`, each other file is a method.
    fn add_method_files(
        &mut self,
        own: &mut Definition,
        syntax: &ast::ClassDef,
        code: &Code,
    ) -> Result<()> {
        let folder = code.source.path.as_deref().and_then(std::path::Path::parent);
        let Some(folder) = folder.filter(|folder| folder.ends_with(format!("@{}", syntax.name)))
        else {
            return Ok(());
        };
        for path in folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
            let name: Name = path.file_stem().unwrap_or_default().to_string_lossy().into();
            if path.extension().is_some_and(|extension| extension == "m") && name != syntax.name {
                let source = super::read_source(&path, &mut self.session)?;
                if let Callee::User(function) =
                    self.compile_for(&source, name.clone(), Some(code.name.clone()))?
                {
                    let method = Method {
                        owner: code.name.clone(),
                        access: Access::Public,
                        is_static: false,
                        function,
                    };
                    own.methods.insert(name, Rc::new(method));
                }
            }
        }
        Ok(())
    }

    pub(super) fn construct(
        &mut self,
        class: &Rc<ClassInfo>,
        args: &mut Values,
        span: Span,
    ) -> Result<Value> {
        if definition(class).is_abstract {
            bail!("cannot instantiate object for abstract class '{}'", class.name);
        }
        let mut properties = Struct::default();
        for (name, property) in
            definition(class).properties.iter().filter(|(_, property)| !property.is_dependent)
        {
            properties.set(name.clone(), self.initial_value(property)?);
        }
        self.initialise(
            class,
            Value::Object(Rc::new(Object::new(class.clone(), properties))),
            args,
            span,
        )
    }

    /// Runs the constructor of `class` on `object`, after those of the superclasses that it does
    /// not call itself.
    fn initialise(
        &mut self,
        class: &ClassInfo,
        mut object: Value,
        args: &mut Values,
        span: Span,
    ) -> Result<Value> {
        let Definition { superclasses, constructor, .. } = definition(class);
        for parent in superclasses.iter().filter(|parent| {
            !constructor.as_ref().is_some_and(|own| calls_constructor(own, &parent.name))
        }) {
            let mut passed =
                if constructor.is_none() { std::mem::take(args) } else { Values::new() };
            object = self.initialise(parent, object, &mut passed, span)?;
        }
        let Some(constructor) = constructor else {
            return if args.is_empty() {
                Ok(object)
            } else {
                bail!("{}: function called with too many inputs", class.name)
            };
        };
        let Some(&slot) = constructor.outputs.first() else {
            bail!("{}: invalid constructor output arguments", class.name)
        };
        let environment = Environment {
            captures: &[Capture { name: class.name.clone(), slot, value: object }],
            shared: None,
        };
        let mut results = Values::new();
        self.frame.position = span;
        self.call_user(constructor, environment, args, Wanted::ONE, &mut results)?;
        self.sole(&mut results, false)
    }

    pub(super) fn call_superclass(
        &mut self,
        call: &SuperclassCall,
        wanted: Wanted,
        span: Span,
        out: &mut Values,
    ) -> Result<()> {
        let mut args = Values::new();
        self.arguments(&call.arguments, None, &mut args)?;
        let parent = match self.lookup(&call.class)? {
            Some(Callee::Class(parent)) => Some(parent),
            _ if &*call.class == "handle" => None,
            _ => bail!("class not found: {}", call.class),
        };
        let Some(mut object) = self.frame.get(call.slot) else {
            let Some(method) =
                parent.and_then(|parent| definition(&parent).methods.get(&call.method).cloned())
            else {
                bail!("no method '{}' found in superclass '{}'", call.method, call.class);
            };
            return self.call_method(&method, &mut args, wanted, span, out);
        };
        if let Some(parent) = parent {
            object = self.initialise(&parent, object, &mut args, span)?;
        }
        self.frame.set(call.slot, object.clone());
        out.extend((wanted.count > 0).then_some(object));
        Ok(())
    }

    /// `Class.name...`: a static method, a constant or a member of an enumeration.
    pub(super) fn static_member(
        &mut self,
        class: &Rc<ClassInfo>,
        name: &str,
        path: Path,
        wanted: Wanted,
        span: Span,
        out: &mut Values,
    ) -> Result<()> {
        let own = definition(class);
        if let Some(method) = own.methods.get(name).filter(|method| method.is_static) {
            return self.call_along(
                path,
                Values::new(),
                wanted,
                span,
                out,
                &mut |evaluator, args, wanted, out| {
                    evaluator.call_method(method, args, wanted, span, out)
                },
            );
        }
        let value = match (own.properties.get(name), own.enumeration.get(name)) {
            (Some(property), _) if property.is_constant => self.initial_value(property)?,
            (_, Some(member)) => self.force(member, |evaluator, mut args| {
                let object = evaluator.construct(class, &mut args, span)?;
                if let Value::Object(object) = &object {
                    object.properties.borrow_mut().set(super::object::MEMBER_NAME, name.into());
                }
                Ok(object)
            })?,
            _ => bail!("no static method or constant property '{name}' in class '{}'", class.name),
        };
        self.walk(value, path, wanted, span, out)
    }

    pub(super) fn static_method(&self, class: &ClassInfo, name: &str) -> Option<Callee> {
        definition(class)
            .methods
            .get(name)
            .filter(|method| method.is_static)
            .map(|method| Callee::User(method.function.clone()))
    }

    fn initial_value(&mut self, property: &Property) -> Result<Value> {
        self.force(&property.initial, |_, mut values| Ok(values.pop().unwrap_or_default()))
    }

    fn force(
        &mut self,
        lazy: &Lazy,
        make: impl FnOnce(&mut Self, Values) -> Result<Value>,
    ) -> Result<Value> {
        if let Some(value) = lazy.value.get() {
            return Ok(value.clone());
        }
        let mut values = Values::new();
        for part in &lazy.parts {
            self.call_user(
                part,
                Environment::default(),
                &mut Values::new(),
                Wanted::ONE,
                &mut values,
            )?;
        }
        let value = make(self, values)?;
        Ok(lazy.value.get_or_init(|| value).clone())
    }
}

/// Whether a constructor has `obj@Parent (...)` among its statements.
fn calls_constructor(constructor: &UserFunction, parent: &str) -> bool {
    fn holds_call(block: &[Stmt], parent: &str) -> bool {
        let is_call = |expr: &Expr| matches!(&expr.kind, ExprKind::Superclass(call) if &*call.class == parent);
        block.iter().any(|statement| match &statement.kind {
            StmtKind::Store(_, expr) | StmtKind::Expr { expr, .. } => is_call(expr),
            StmtKind::Assign { assignment, .. } => is_call(&assignment.value),
            StmtKind::If { branches, otherwise } => {
                branches.iter().any(|(_, body)| holds_call(body, parent))
                    || holds_call(otherwise, parent)
            }
            _ => false,
        })
    }
    matches!(&constructor.body, Body::Block(block) if holds_call(block, parent))
}
