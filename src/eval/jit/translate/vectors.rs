//! Rows and columns that are too long for registers. What is computed from them goes to the stack.

use super::arithmetic::short_shape;
use super::{Attempt, Operand, Slice, Translator, Unsupported};
use crate::eval::jit::ir::{Address, MemoryType, Reg};
use crate::eval::jit::runtime;
use crate::eval::jit::types::{LONG, Type, array};
use crate::ops::unary_kernel::UnaryKernel;
use crate::syntax::ast::BinaryOp;
use crate::value::Class;

impl Translator<'_> {
    /// A row or a column of any length.
    pub(super) fn slice(&mut self, operand: &Operand) -> Attempt<Slice> {
        match *operand {
            Operand::Slice(slice) => Ok(slice),
            Operand::Short { rows, cols, ref elements } if rows.min(cols) == 1 => {
                let data = self.program.scratch(elements.len());
                let len = self.program.word(elements.len());
                self.pass(operand, data);
                Ok(self.contiguous_slice(data.base, len, rows == 1))
            }
            Operand::Stored(
                Type::Array { class: Class::Double, rows, cols, is_large },
                address,
            ) if rows == Some(1) || cols == Some(1) => {
                self.guard_vector(address, rows == Some(1))?;
                let data = self.descriptor_word(address, array::DATA);
                let len = self.descriptor_word(address, array::LEN);
                Ok(Slice {
                    is_large: is_large.contains(&true),
                    ..self.contiguous_slice(data, len, rows == Some(1))
                })
            }
            _ => Err(Unsupported),
        }
    }

    pub(super) fn contiguous_slice(&mut self, data: Reg, len: Reg, is_row: bool) -> Slice {
        Slice { data, stride: self.program.word(1), len, is_row, is_large: false }
    }

    /// A vector guarded to have the length of `like`, or a scalar broadcast to that length.
    pub(super) fn broadcast_like(&mut self, operand: &Operand, like: Slice) -> Attempt<Slice> {
        if let &Operand::Scalar(class, _) = operand {
            let data = self.program.scratch(1);
            self.pass(operand, data);
            let repeated = Slice { data: data.base, stride: self.program.word(0), ..like };
            return if class.is_integer() { Err(Unsupported) } else { Ok(repeated) };
        }
        let slice = self.slice(operand)?;
        if slice.len != like.len {
            let fits = self.program.binary(BinaryOp::Eq, slice.len, like.len);
            self.guard(fits)?;
        }
        Ok(slice)
    }

    /// A slice with the shape of `like`, stored at `data`, which has room for [`LONG`] words.
    pub(super) fn stack_vector_at(&mut self, data: Address, like: Slice) -> Attempt<Slice> {
        if like.is_large {
            return Err(Unsupported);
        }
        let limit = self.program.word(LONG + 1);
        let fits = self.program.below(like.len, limit);
        self.guard(fits)?;
        self.avoided_arrays += 1;
        let data = self.program.with(BinaryOp::Add, data.base, 8.0 * data.words as f64);
        Ok(self.contiguous_slice(data, like.len, like.is_row))
    }

    fn stack_vector(&mut self, like: Slice) -> Attempt<Slice> {
        let data = self.program.scratch(LONG);
        self.stack_vector_at(data, like)
    }

    /// Both slices must have the same length.
    pub(super) fn copy(&mut self, to: Slice, from: Slice) {
        self.program.call(runtime::COPY, [to.data, to.stride, from.data, from.stride, to.len]);
    }

    /// An elementwise operator, where an operand is a vector. A comparison gives zeros and ones.
    pub(super) fn combine(&mut self, op: BinaryOp, a: &Operand, b: &Operand) -> Attempt<Operand> {
        let (op, b) = match (op, b) {
            (BinaryOp::Pow, &Operand::Scalar(Class::Double, n))
                if self.program.constant(n) == Some(2.0) =>
            {
                (BinaryOp::Mul, a)
            }
            (BinaryOp::Pow, _) => return Err(Unsupported),
            _ => (op, b),
        };
        let like = self.slice(if let Operand::Scalar(..) = a { b } else { a })?;
        let a = self.broadcast_like(a, like)?;
        let b = self.broadcast_like(b, like)?;
        if a.is_row != b.is_row || b.is_large {
            return Err(Unsupported);
        }
        let out = self.stack_vector(like)?;
        let op = self.retain(op);
        self.program
            .call(runtime::COMBINE, [op, out.data, out.len, a.data, a.stride, b.data, b.stride]);
        Ok(Operand::Slice(out))
    }

    /// Applies `kernel` to each element of a vector, or negates it if there is no kernel.
    pub(super) fn map_each(
        &mut self,
        kernel: Option<UnaryKernel>,
        vector: &Operand,
    ) -> Attempt<Operand> {
        let from = self.slice(vector)?;
        let out = self.stack_vector(from)?;
        let kernel = kernel.map(|kernel| self.retain(kernel));
        let kernel = kernel.unwrap_or_else(|| self.program.word(0));
        let is_real = self
            .program
            .call(runtime::MAP_EACH, [kernel, out.data, out.len, from.data, from.stride]);
        self.guard(is_real).map(|()| Operand::Slice(out))
    }

    /// The two results of `min` or `max`.
    pub(super) fn extreme(&mut self, is_max: bool, vector: &Operand) -> Attempt<Vec<Operand>> {
        let slice = self.slice(vector)?;
        let best = self.program.scratch(1);
        let is_max = self.program.word(is_max);
        let args = [is_max, best.base, slice.data, slice.stride, slice.len];
        let subscript = self.program.call(runtime::EXTREME_AT, args);
        let is_found = self.program.with(BinaryOp::Ne, subscript, 0.0);
        self.guard(is_found)?;
        self.avoided_arrays += 1;
        Ok([self.program.load(MemoryType::NUMBER, best), subscript]
            .map(|x| Operand::Scalar(Class::Double, x))
            .to_vec())
    }

    /// A row or a column of `len` copies of `x`.
    pub(super) fn repeated(&mut self, x: f64, len: Reg, is_row: bool) -> Attempt<Operand> {
        let len = self.word(len)?;
        let x = Operand::Scalar(Class::Double, self.program.number(x));
        let like = self.contiguous_slice(len, len, is_row);
        let out = self.stack_vector(like)?;
        let from = self.broadcast_like(&x, like)?;
        self.copy(out, from);
        Ok(Operand::Slice(out))
    }

    /// A slice as an array that a function can take.
    pub(super) fn as_array(&mut self, slice: Slice) -> Attempt<Operand> {
        let mut own = slice;
        if self.program.constant(slice.stride) != Some(1.0) {
            own = self.stack_vector(slice)?;
            self.copy(own, slice);
        }
        let address = self.program.scratch(array::WORDS);
        self.describe_slice(own, address);
        Ok(Operand::Stored(Type::vector(own.is_row, own.is_large), address))
    }

    /// Writes the descriptor of a contiguous slice that no `Value` owns.
    pub(super) fn describe_slice(&mut self, slice: Slice, address: Address) {
        let one = self.program.word(1);
        let [rows, cols] = if slice.is_row { [one, slice.len] } else { [slice.len, one] };
        self.describe_doubles(address, slice.data, [slice.len, rows, cols]);
    }

    pub(super) fn describe_doubles(
        &mut self,
        address: Address,
        data: Reg,
        [len, rows, cols]: [Reg; 3],
    ) {
        let no_value = self.program.word(0);
        for (word, reg) in [
            (array::DATA, data),
            (array::LEN, len),
            (array::ROWS, rows),
            (array::COLS, cols),
            (array::SECOND_DIM, cols),
            (array::VALUE, no_value),
        ] {
            self.program.store(MemoryType::Word, address.plus(word), reg);
        }
    }

    /// Copies `value` into the array with this descriptor, guarded to have the same shape.
    pub(super) fn overwrite(
        &mut self,
        of_type: &Type,
        address: Address,
        value: &Operand,
    ) -> Attempt<()> {
        let target = Operand::Stored(of_type.clone(), address);
        if let Some((rows, cols)) =
            short_shape(value).filter(|&shape| short_shape(&target) == Some(shape))
        {
            let elements = self.short(value)?.2;
            let data = self.short_data(address, rows, cols)?;
            elements
                .into_iter()
                .enumerate()
                .for_each(|(at, x)| self.program.store(MemoryType::NUMBER, data.plus(at), x));
            return Ok(());
        }
        let to = self.slice(&target)?;
        let from = self.broadcast_like(value, to)?;
        if matches!(value, Operand::Scalar(..))
            || from.is_row != to.is_row
            || from.is_large
            || to.is_large
        {
            return Err(Unsupported);
        }
        self.copy(to, from);
        Ok(())
    }
}
