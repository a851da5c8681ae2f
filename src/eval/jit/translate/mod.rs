//! From the tree to the [`ir`](super::ir), inferring each expression's type on the way.
//!
//! Variables start with the types that they hold now, and assignments carry types forward. Whatever
//! has no translation is [`Unsupported`]: a loop then has the tree-walker run that statement, and a
//! function fails there.

mod arithmetic;
mod arrays;
mod builtins;
mod calls;
mod complex;
mod control;
mod expression;
mod growth;
mod integers;
mod looping;
mod paths;
mod random;
mod statement;
mod variables;
mod vectors;

use std::any::Any;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::variables::{Environment, Local, Writes};

use super::deopt::Position;
use super::ir::{Address, Kind, Label, Op, Parameter, Program, Reg, Var};
use super::loops::{Root, header};
use super::types::Type;
use super::unit::Specialisation;
use super::unit::{Layout, TypeFeedback};
use crate::eval::Evaluator;
use crate::eval::tree::Slot;
use crate::eval::tree::{Body, FileScope, UserFunction};
use crate::value::Class;

/// Larger code takes longer to compile than it is likely to save.
const MAX_LOOP_INSTS: usize = 20_000;
/// These two bound a function's stack frame.
const MAX_FUNCTION_INSTS: usize = 4000;
const MAX_FUNCTION_SCRATCH_WORDS: usize = 10_000;
/// How deep statements, expressions and calls may nest.
const MAX_NESTING: usize = 100;

/// The construct has no translation with these types.
pub struct Unsupported;

type Attempt<T> = Result<T, Unsupported>;

/// The translation of an expression.
#[derive(Clone)]
enum Operand {
    /// The register is a flag for some logicals, and a word for numbers that are known to be whole.
    Scalar(Class, Reg),
    /// The real and the imaginary part, which is never -0.
    Complex([Reg; 2]),
    Short {
        rows: usize,
        cols: usize,
        elements: Vec<Reg>,
    },
    Slice(Slice),
    /// Anything that stays in its words.
    Stored(Type, Address),
}

/// Doubles at a stride, which form a row or a column.
#[derive(Clone, Copy)]
struct Slice {
    data: Reg,
    stride: Reg,
    len: Reg,
    is_row: bool,
    /// Whether it is likely to be longer than [`LONG`](super::types::LONG), so that arithmetic on it is best left to
    /// the tree-walker.
    is_large: bool,
}

/// What is being translated.
enum Unit<'a> {
    Loop(&'a mut TypeFeedback),
    Function(&'a UserFunction, &'a Specialisation),
}

/// A loop that is being translated.
struct Enclosing {
    on_break: Junction,
    on_continue: Junction,
}

/// A label where ways meet, with what holds on all of them.
struct Junction {
    label: Label,
    environment: Option<Environment>,
}

struct Translator<'a> {
    evaluator: &'a mut Evaluator,
    unit: Unit<'a>,
    file: Rc<FileScope>,
    program: Program,
    layout: Layout,
    activation: Reg,
    state: Address,
    depth_left: Reg,
    /// What is known of the variables here. It is `None` where control cannot reach.
    environment: Option<Environment>,
    writes: Writes,
    /// The variables of the IR that hold a slot's numbers, by the slot and the element.
    vars: FxHashMap<(Slot, usize), Var>,
    /// The scratch areas that hold the long vectors of a function's variables.
    buffers: FxHashMap<Slot, usize>,
    /// Where a guard jumps when it fails.
    failure: Label,
    /// Where the code goes when a statement that the tree-walker ran makes it leave.
    left: Label,
    exits: Vec<(Label, Position)>,
    /// This statement has changed a variable, so no guard may follow.
    has_acted: bool,
    has_drawn: bool,
    may_draw: bool,
    /// The labels of failure at which random numbers are to be taken back.
    rewinding: FxHashSet<Label>,
    /// This statement calls a function, so failing it could waste much work.
    has_called: bool,
    /// This statement is expected to fail now and then, as when an array has yet to be made.
    may_fall_back: bool,
    /// The arrays that the tree-walker would make for this statement.
    spared_arrays: usize,
    /// What `end` stands for, innermost last.
    ends: Vec<Option<Reg>>,
    loops: Vec<Enclosing>,
    turns: Vec<(usize, usize)>,
    nesting: usize,
    /// An estimate of the nanoseconds that compiling saves in an iteration.
    gain: f64,
    /// Slots that turned out to take several classes. The translation starts again with them boxed.
    conflicts: FxHashSet<Slot>,
    /// Slots that take complex numbers. The translation starts again when it finds more.
    complex: FxHashSet<Slot>,
}

pub struct TranslatedLoop {
    pub program: Program,
    pub layout: Layout,
    /// Whether it is likely to be faster than the tree-walker.
    pub pays: bool,
}

pub fn looping(
    evaluator: &mut Evaluator,
    root: Root,
    feedback: &mut TypeFeedback,
) -> Option<TranslatedLoop> {
    loop {
        let file = evaluator.frame.code.file.clone();
        let complex = feedback.complex.clone();
        let mut translator = Translator::new(evaluator, Unit::Loop(feedback), file, 0);
        translator.layout.state_words = header::WORDS;
        (translator.writes, translator.complex) = (Writes::of_root(root), complex);
        let outcome = translator.root(root);
        let Translator { program, layout, gain, conflicts, complex, .. } = translator;
        if conflicts.is_subset(&feedback.boxed) && complex == feedback.complex {
            let fits = outcome.is_ok() && program.insts.len() <= MAX_LOOP_INSTS;
            return fits.then_some(TranslatedLoop { program, layout, pays: gain > 0.0 });
        }
        feedback.boxed.extend(conflicts);
        feedback.complex = complex;
    }
}

/// The program, and the data that it points at.
pub fn function(
    evaluator: &mut Evaluator,
    function: &UserFunction,
    specialisation: &Specialisation,
    nesting: usize,
) -> Option<(Program, Vec<Rc<dyn Any>>)> {
    let mut known_complex = FxHashSet::default();
    let (program, layout) = loop {
        let mut translator = Translator::new(
            evaluator,
            Unit::Function(function, specialisation),
            function.code.file.clone(),
            nesting,
        );
        translator.complex.clone_from(&known_complex);
        if let Body::Block(body) = &function.body {
            translator.writes = Writes::of(body);
        }
        let outcome = translator.function_body(function, specialisation);
        if translator.complex == known_complex {
            break outcome.ok().map(|()| (translator.program, translator.layout))?;
        }
        known_complex = translator.complex;
    };
    let scratch_words: usize = program.scratches.iter().sum();
    (program.insts.len() <= MAX_FUNCTION_INSTS && scratch_words <= MAX_FUNCTION_SCRATCH_WORDS)
        .then_some((program, layout.retained))
}

impl<'a> Translator<'a> {
    fn new(
        evaluator: &'a mut Evaluator,
        unit: Unit<'a>,
        file: Rc<FileScope>,
        nesting: usize,
    ) -> Self {
        let mut program = Program::default();
        let parameters = [Parameter::Activation, Parameter::State, Parameter::DepthLeft];
        let [activation, state, depth_left] =
            parameters.map(|parameter| program.define(Kind::Word, Op::Parameter(parameter)));
        program.reload();
        Self {
            evaluator,
            unit,
            file,
            failure: program.label(),
            left: program.label(),
            exits: Vec::new(),
            program,
            layout: Layout::default(),
            activation,
            state: Address::at(state),
            depth_left,
            environment: Some(Environment::default()),
            writes: Writes::default(),
            vars: FxHashMap::default(),
            has_acted: false,
            has_drawn: false,
            may_draw: true,
            rewinding: FxHashSet::default(),
            has_called: false,
            may_fall_back: false,
            spared_arrays: 0,
            buffers: FxHashMap::default(),
            ends: Vec::new(),
            loops: Vec::new(),
            turns: Vec::new(),
            nesting,
            gain: 0.0,
            conflicts: FxHashSet::default(),
            complex: FxHashSet::default(),
        }
    }

    /// Goes on only if `flag` is set. Otherwise the statement fails, having changed nothing.
    fn guard(&mut self, flag: Reg) -> Attempt<()> {
        self.guard_that(flag, true)
    }

    fn guard_not(&mut self, flag: Reg) -> Attempt<()> {
        self.guard_that(flag, false)
    }

    fn guard_that(&mut self, flag: Reg, expected: bool) -> Attempt<()> {
        if self.has_acted && !self.program.is_sure(flag, expected) {
            return Err(Unsupported);
        }
        self.program.guard(flag, expected, self.failure);
        Ok(())
    }

    /// Keeps `data` for as long as the code, and gives its address.
    fn retain<T: Any>(&mut self, data: T) -> Reg {
        let data = Rc::new(data);
        self.layout.retained.push(data.clone());
        self.program.pointer(Rc::as_ptr(&data))
    }

    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Attempt<T>) -> Attempt<T> {
        if self.nesting >= MAX_NESTING || self.program.insts.len() > MAX_LOOP_INSTS {
            return Err(Unsupported);
        }
        self.nesting += 1;
        let outcome = work(self);
        self.nesting -= 1;
        outcome
    }

    fn junction(&mut self) -> Junction {
        Junction { label: self.program.label(), environment: None }
    }

    /// Jumps to the junction, if control reaches here.
    fn go_to(&mut self, junction: &mut Junction) {
        if let Some(here) = self.environment.take() {
            self.program.jump(junction.label);
            junction.meet(here);
        }
    }

    /// Goes on at the junction, also from here.
    fn arrive(&mut self, mut junction: Junction) {
        self.go_to(&mut junction);
        self.program.place(junction.label);
        self.environment = junction.environment;
    }

    fn local(&self, slot: Slot) -> Option<&Local> {
        self.environment.as_ref()?.get(&slot)
    }
}

impl Junction {
    fn meet(&mut self, arriving: Environment) {
        match &mut self.environment {
            Some(known) => known.retain(|slot, local| arriving.get(slot) == Some(local)),
            None => self.environment = Some(arriving),
        }
    }
}
