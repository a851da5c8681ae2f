//! Reading and writing numbers as bytes.

use std::io::SeekFrom;

use super::streams::{endian_named, read_from, read_text};
use crate::formats::Encoding;
use crate::formats::raw::{self, Endian};
use crate::limits::try_reserve;
use crate::ops;
use crate::runtime::Stream;
use crate::runtime::prelude::*;

builtins!(
    /// `[data, count] = fread (fid, size, precision, skip, byte_order)`
    ///
    /// Reads numbers from a file: all of them, so many, or `[rows columns]` where `columns` may be
    /// `Inf`. `precision` names their type, `uint8` at first. They come as doubles unless it is
    /// written `"*int16"` or `"int16=>single"`. `skip` bytes are passed over after each number, or
    /// each `n` for `"n*int16"`.
    ///
    /// >> f = tmpfile (); fwrite (f, [1 258], "uint16"); frewind (f); disp (fread (f)')
    ///    1   0   2   1
    fn fread(cx: &mut Context, id: i64, args: &[Value]) -> Result<(Value, usize)> {
        let (size, args) = match args {
            [size, args @ ..] if !size.is_char() => (size.to_real()?.to_vec(), args),
            _ => (vec![f64::INFINITY], args),
        };
        let (rows, most) = match size[..] {
            _ if size.iter().any(|count| count.is_nan() || *count < 0.0) => {
                bail!("fread: invalid SIZE specification")
            }
            [count] => (None, count as usize),
            [rows, cols] if rows.is_finite() => (Some(rows as usize), (rows * cols) as usize),
            _ => bail!("fread: invalid SIZE specification"),
        };
        let layout = Layout::parse(cx, id, args)?;
        let width = layout.stored.element_bytes();
        let wanted = most.saturating_mul(layout.stored.element_bytes());
        let block = if layout.skip == 0 { wanted } else { layout.block.saturating_mul(width) };
        let read_characters = |stream: &mut Stream| {
            let text = String::from_utf8_lossy(stream.peek_text(usize::MAX)?);
            let bytes = String::from_iter(text.chars().take(most)).into_bytes();
            stream.is_at_end = text.chars().take(most).count() < most;
            stream.take_text(bytes.len());
            Ok(bytes)
        };
        let read_bytes = |stream: &mut Stream| {
            let mut bytes = Vec::new();
            while bytes.len() < wanted {
                let length = block.min(wanted - bytes.len());
                let has_ended = stream.peek(length.saturating_add(layout.skip))?.len() < length;
                stream.is_at_end = has_ended;
                bytes.extend_from_slice(stream.take(length));
                stream.take(if length == block { layout.skip } else { 0 });
                if has_ended {
                    break;
                }
            }
            Ok(bytes)
        };
        let bytes = match layout.is_text {
            true => read_text(cx, id, read_characters)?,
            false => read_from(cx, id, read_bytes)?,
        };
        let count = bytes.len() / width;
        let shape = match rows {
            _ if count == 0 => Shape::EMPTY,
            Some(rows) if count > rows => Shape::matrix(rows, count.div_ceil(rows)),
            _ => Shape::matrix(count, 1),
        };
        let column = raw::decode(
            &bytes[..count * width],
            layout.stored,
            layout.endian,
            Shape::matrix(count, 1),
        )?;
        let padded = if shape.numel() > count {
            ops::resize(&column, Shape::matrix(shape.numel(), 1))?
        } else {
            column
        };
        Ok((ops::reshape(&padded, shape)?.cast(layout.result)?, count))
    }

    /// `count = fwrite (fid, data, precision, skip, byte_order)`
    ///
    /// Writes the elements of an array as numbers of a type, `uint8` at first, each after `skip`
    /// bytes.
    ///
    /// >> f = tmpfile (); fwrite (f, pi, "double"); disp (ftell (f))
    /// 8
    fn fwrite(cx: &mut Context, id: i64, data: Numeric, args: &[Value]) -> Result<usize> {
        let layout = Layout::parse(cx, id, args)?;
        let mut bytes = Vec::new();
        // Text keeps its bytes even where the type is signed.
        let stored = if data.is_char() && layout.stored == Class::Int8 {
            Class::Uint8
        } else {
            layout.stored
        };
        raw::encode(&mut bytes, &data, stored, layout.endian)?;
        let block = if layout.skip == 0 {
            usize::MAX
        } else {
            layout.block.saturating_mul(stored.element_bytes())
        };
        let write = |cx: &mut Context, bytes: &[u8]| match id {
            3.. if !layout.is_text => cx.session().streams.with("fwrite", id, |to| to.write(bytes)),
            _ => cx.session().write_to("fwrite", id, bytes),
        };
        for block in bytes.chunks(block) {
            let skips =
                |stream: &mut Stream| stream.seek(SeekFrom::Current(layout.skip as i64)).is_ok();
            if layout.skip > 0 && !cx.session().streams.get("fwrite", id).is_ok_and(skips) {
                let mut gap = Vec::new();
                try_reserve(&mut gap, layout.skip)?;
                gap.resize(layout.skip, 0);
                write(cx, &gap)?;
            }
            write(cx, block)?;
        }
        Ok(data.numel())
    }
);

struct Layout {
    stored: Class,
    result: Class,
    /// How many elements are read or written between skips.
    block: usize,
    skip: usize,
    endian: Endian,
    /// Whether the type is `char` and `fopen` named an encoding, so that text is converted.
    is_text: bool,
}

fn class_named(name: &str) -> Option<Class> {
    Some(match name.replace(' ', "").as_str() {
        "char*1" => Class::Char,
        "uchar" | "unsignedchar" => Class::Uint8,
        "schar" | "signedchar" | "integer*1" => Class::Int8,
        "short" | "integer*2" => Class::Int16,
        "ushort" | "unsignedshort" => Class::Uint16,
        "int" | "integer*4" => Class::Int32,
        "uint" | "unsignedint" => Class::Uint32,
        "long" | "longlong" | "integer*8" => Class::Int64,
        "ulong" | "unsignedlong" => Class::Uint64,
        "float" | "float32" | "real*4" => Class::Single,
        "float64" | "real*8" => Class::Double,
        name => return Class::from_name(name).filter(|class| class.is_arithmetic()),
    })
}

impl Layout {
    fn parse(cx: &mut Context, id: i64, args: &[Value]) -> Result<Self> {
        let caller = cx.name;
        let (precision, skip, order) = match args {
            [] => (None, None, None),
            [precision] => (Some(precision), None, None),
            [precision, order] if order.is_char() => (Some(precision), None, Some(order)),
            [precision, skip] => (Some(precision), Some(skip), None),
            [precision, skip, order] => (Some(precision), Some(skip), Some(order)),
            _ => return Err(invalid_call()),
        };
        let precision = precision
            .map_or(Some("uchar".into()), Value::as_str)
            .unwrap_or_default()
            .to_lowercase();
        let counted = precision
            .split_once('*')
            .and_then(|(count, rest)| Some((count.parse::<usize>().ok()?.max(1), rest)));
        let (block, types) = counted.unwrap_or((1, &precision));
        let (stored, result) = types
            .strip_prefix('*')
            .map(|both| (both, both))
            .or(types.split_once("=>"))
            .unwrap_or((types, "double"));
        let Some((stored, result)) = class_named(stored).zip(class_named(result)) else {
            bail!("{caller}: invalid PRECISION specified")
        };
        let skip = skip.map_or(Ok(0.0), Value::to_f64)?;
        if skip < 0.0 || skip.fract() != 0.0 {
            bail!("{caller}: SKIP must be a non-negative integer");
        }
        let stream = cx.session().streams.get(caller, id).ok();
        let endian = match order {
            Some(name) => endian_named(caller, name)?,
            None => stream.as_ref().map_or(Endian::NATIVE, |stream| stream.endian),
        };
        let is_encoded = stream
            .is_some_and(|stream| stream.text.is_named && stream.text.encoding != Encoding::UTF_8);
        let is_text = is_encoded && stored == Class::Char && skip == 0.0;
        Ok(Self { stored, result, block, skip: skip as usize, endian, is_text })
    }
}
