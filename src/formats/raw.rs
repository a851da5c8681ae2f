//! Numbers as bytes, in either byte order.

use std::io::Read;

use crate::error::{Result, bail, err};
use crate::limits::{check_interrupt, try_filled, try_reserve};
use crate::value::{Array, C64, Class, Element, Shape, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Endian {
    Little,
    Big,
}

impl Endian {
    pub const NATIVE: Self = if cfg!(target_endian = "big") { Self::Big } else { Self::Little };

    /// Converts elements of `width` bytes between this byte order and the machine's.
    fn swap(self, bytes: &mut [u8], width: usize) {
        if self != Self::NATIVE {
            bytes.chunks_exact_mut(width).for_each(<[u8]>::reverse);
        }
    }
}

/// Runs `$body` with `$type` as the type in which a class is stored. Logical and char are bytes.
macro_rules! with_storage {
    ($class:expr, $type:ident => $body:expr) => {
        with_storage!(@match $class, $type, $body, Double f64, Single f32, Int8 i8, Int16 i16,
            Int32 i32, Int64 i64, Uint16 u16, Uint32 u32, Uint64 u64)
    };
    (@match $class:expr, $type:ident, $body:expr, $($variant:ident $element:ty),+) => {
        match $class {
            $(Class::$variant => { type $type = $element; $body })+
            _ => { type $type = u8; $body }
        }
    };
}

/// Decodes an array of `class`. The number of bytes must match `shape`.
pub fn decode(bytes: &[u8], class: Class, endian: Endian, shape: Shape) -> Result<Value> {
    with_storage!(class, T => {
        let mut elements = try_filled(T::default(), shape.numel())?;
        let storage: &mut [u8] = bytemuck::cast_slice_mut(&mut elements);
        storage.copy_from_slice(bytes);
        endian.swap(storage, size_of::<T>());
        Ok(T::wrap(Array::new(shape, elements).into()))
    })
}

/// Appends the real parts of a value's elements, converted to a class.
pub fn encode(out: &mut Vec<u8>, value: &Value, class: Class, endian: Endian) -> Result<()> {
    with_storage!(class, T => {
        let elements = value.to_array::<T>()?;
        let start = out.len();
        try_reserve(out, size_of_val(elements.as_slice()))?;
        out.extend_from_slice(bytemuck::cast_slice(elements.as_slice()));
        endian.swap(&mut out[start..], size_of::<T>());
        Ok(())
    })
}

pub fn imaginary_part(value: &Value) -> Result<Value> {
    Ok(value.to_complex()?.map(|z| z.im)?.into())
}

/// A complex array of a floating-point class, from two of one shape.
pub fn join_parts(real: &Value, imaginary: &Value, class: Class) -> Result<Value> {
    let real = real.to_real()?;
    let imaginary = imaginary.to_real()?;
    C64::wrap(Array::generate(real.shape().clone(), |k| C64::new(real[k], imaginary[k]))?.into())
        .to_storage(class.float(), true)
}

/// A complex array whose parts alternate in `pairs`.
pub fn from_pairs(pairs: &Value, shape: Shape) -> Result<Value> {
    let parts = pairs.to_real()?;
    C64::wrap(Array::generate(shape, |k| C64::new(parts[2 * k], parts[2 * k + 1]))?.into())
        .to_storage(pairs.class().float(), true)
}

/// Reads binary data whose counts cannot be trusted, so memory grows only as bytes actually arrive.
pub struct Input<R> {
    source: R,
    pub endian: Endian,
}

impl<R: Read> Input<R> {
    const CHUNK: usize = 1 << 20;

    pub fn new(source: R, endian: Endian) -> Self {
        Self { source, endian }
    }

    pub fn source(&mut self) -> &mut R {
        &mut self.source
    }

    fn fill(&mut self, buffer: &mut [u8]) -> Result<()> {
        self.source.read_exact(buffer).map_err(|error| match error.kind() {
            std::io::ErrorKind::UnexpectedEof => err!("it ends too early"),
            _ => err!("{error}"),
        })
    }

    pub fn byte(&mut self) -> Result<u8> {
        let mut byte = [0];
        self.fill(&mut byte).map(|()| byte[0])
    }

    pub fn u32(&mut self) -> Result<u32> {
        let mut bytes = [0; 4];
        self.fill(&mut bytes)?;
        self.endian.swap(&mut bytes, 4);
        Ok(u32::from_ne_bytes(bytes))
    }

    /// A 32-bit count, which cannot be negative.
    pub fn count(&mut self) -> Result<usize> {
        match self.u32()? as i32 {
            count if count < 0 => bail!("it has a negative size"),
            count => Ok(count as usize),
        }
    }

    pub fn bytes(&mut self, count: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        while bytes.len() < count {
            check_interrupt()?;
            let start = bytes.len();
            let more = (count - bytes.len()).min(Self::CHUNK);
            try_reserve(&mut bytes, more)?;
            bytes.resize(start + more, 0);
            self.fill(&mut bytes[start..])?;
        }
        Ok(bytes)
    }

    pub fn array(&mut self, class: Class, shape: Shape) -> Result<Value> {
        let bytes = self.bytes(shape.numel().saturating_mul(class.element_bytes()))?;
        decode(&bytes, class, self.endian, shape)
    }
}
