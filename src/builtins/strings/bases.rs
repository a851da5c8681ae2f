//! Numbers in other bases, and their bit patterns.

use super::text;
use crate::limits::{try_collect, try_with_capacity};
use crate::runtime::Text;
use crate::runtime::prelude::*;

const DIGITS: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

builtins!(
    /// `s = dec2base (x, base)`, `s = dec2base (x, base, length)`,
    /// `s = dec2base (x, base, length, decimals)`
    ///
    /// The numbers `x` in a base from 2 to 36, or in the symbols of a string, as rows of at least
    /// `length` digits. A negative number is given as its complement.
    ///
    /// >> disp (dec2base (123, 3))
    /// 11120
    fn dec2base(
        x: &Value,
        base: &Value,
        length: Option<usize>,
        decimals: Option<usize>,
    ) -> Result<Value> {
        let symbols = symbols("dec2base", base, "an integer between")?;
        Digits {
            symbols,
            least: length.unwrap_or(0),
            decimals: decimals.unwrap_or(0),
            whole_words: false,
        }
        .of(x)
    }

    /// `s = dec2bin (x)`, `s = dec2bin (x, length)`, `s = dec2hex (x)`, `s = dec2hex (x, length)`
    ///
    /// The integers `x` in binary or hexadecimal, as rows of at least `length` digits.
    /// A negative number is given in two's complement, in 8, 16, 32 or 64 bits.
    ///
    /// >> disp (dec2bin (5, 8))
    /// 00000101
    #[names("dec2bin", "dec2hex")]
    fn dec2bin(cx: &mut Context, x: &Value, length: Option<usize>) -> Result<Value> {
        let symbols = &DIGITS[..if cx.name == "dec2bin" { 2 } else { 16 }];
        Digits { symbols, least: length.unwrap_or(0), decimals: 0, whole_words: true }.of(x)
    }

    /// `x = base2dec (s, base)`
    ///
    /// The number that each string spells in a base from 2 to 36, or in the symbols of a string.
    /// A string with any other character but blanks gives NaN.
    ///
    /// >> disp (base2dec ('11120', 3))
    /// 123
    fn base2dec(s: &Value, base: &Value) -> Result<Value> {
        let symbols = symbols("base2dec", base, "between")?;
        let s = &if s.is_numeric() { s.cast(Class::Char)? } else { s.clone() };
        let texts = Text::of(s)
            .ok_or_else(|| err!("base2dec: STR must be a string or cellstring"))?
            .strings()?;
        let number = |text: &text::Bytes| {
            let digits = text.iter().filter(|&&byte| !text::is_blank(byte)).map(|&byte| {
                let byte = if base.is_char() { byte } else { byte.to_ascii_uppercase() };
                symbols
                    .iter()
                    .position(|&symbol| symbol == byte)
                    .map_or(f64::NAN, |digit| digit as f64)
            });
            digits.reduce(|sum, digit| sum * symbols.len() as f64 + digit).unwrap_or(f64::NAN)
        };
        Ok(Array::column(texts.iter().filter(|_| s.rows() > 0).map(number).collect()).into())
    }

    /// `x = bin2dec (s)`, `x = hex2dec (s)`
    ///
    /// The number that each string spells in binary or in hexadecimal, or NaN.
    ///
    /// >> disp (hex2dec ('ff'))
    /// 255
    #[names("bin2dec", "hex2dec")]
    fn bin2dec(cx: &mut Context, s: &Value) -> Result<Value> {
        base2dec(s, &Value::Num(if cx.name == "bin2dec" { 2.0 } else { 16.0 }))
    }

    /// `s = num2hex (x)`, `c = num2hex (x, 'cell')`
    ///
    /// The bits of each number in hexadecimal, as the rows of a char matrix or as a cell array.
    ///
    /// >> disp (num2hex (single (1)))
    /// 3f800000
    fn num2hex(x: Numeric, option: Option<&Value>) -> Result<Value> {
        if x.is_complex() {
            bail!("num2hex: N must be real");
        }
        let bits = match x.class() {
            Class::Double => x.to_real()?.map(|x| x.to_bits().into())?,
            Class::Single => x.to_array::<f32>()?.map(|x| x.to_bits().into())?,
            _ => x.to_integers()?,
        };
        let width = 2 * x.class().element_bytes();
        let rows =
            bits.map(|bits| format!("{:0width$x}", bits & ((1 << (4 * width)) - 1)))?.into_vec();
        let Some(option) = option else { return Value::text_rows(&rows) };
        choose_word("num2hex", "the option", option, &["cell"])
            .map_err(reworded("num2hex: invalid second argument"))?;
        Ok(Array::column(try_collect(rows.into_iter().map(Value::from))?).into())
    }

    /// `x = hex2num (s)`, `x = hex2num (s, class)`
    ///
    /// The numbers, by default doubles, with the bits that each string spells in hexadecimal.
    /// A short string is filled with zeros on the right.
    ///
    /// >> disp (hex2num ('4000'))
    /// 2
    fn hex2num(s: &Value, class: Option<String>) -> Result<Value> {
        let name = class.unwrap_or("double".into());
        let class = Class::from_name(&name.to_lowercase()).filter(|class| class.is_arithmetic());
        let class = class.ok_or_else(|| err!("hex2num: unrecognized CLASS '{name}'"))?;
        let width = 2 * class.element_bytes();
        let bits = Text::required("hex2num", "S", s)?.strings()?.try_map(|text| {
            if text.len() > width {
                bail!("hex2num: S must be no more than {width} characters");
            }
            u64::from_str_radix(&format!("{:0<width$}", String::from_utf8_lossy(text)), 16)
                .map_err(|_| err!("hex2num: invalid character found in string S"))
        })?;
        match class {
            Class::Double => bits.map(|&bits| f64::from_bits(bits)).map(Value::from),
            Class::Single => bits.map(|&bits| f32::from_bits(bits as u32)).map(Value::from),
            _ => {
                let most = class.integer_bounds().map_or(i128::MAX, |bounds| bounds.1);
                let wrapped =
                    |bits: i128| if bits > most { bits - (1 << (4 * width)) } else { bits };
                Value::from_integers(&bits.map(|&bits| wrapped(bits.into()))?, class)
            }
        }
    }
);

fn symbols<'a>(function: &str, base: &'a Value, range_words: &str) -> Result<&'a [u8]> {
    match text::bytes(base) {
        Some(symbols) if (1..symbols.len()).any(|at| symbols[..at].contains(&symbols[at])) => {
            bail!("{function}: symbols representing digits must be unique")
        }
        Some(symbols) if symbols.iter().any(|&symbol| text::is_blank(symbol)) => {
            bail!("{function}: whitespace characters are not valid symbols")
        }
        Some(symbols) if symbols.len() > 1 => Ok(symbols),
        _ if !base.is_scalar() => bail!("{function}: cannot convert from several bases at once"),
        _ => match base.to_f64()? {
            base @ 2.0..=36.0 if base.fract() == 0.0 => Ok(&DIGITS[..base as usize]),
            _ => bail!("{function}: BASE must be {range_words} 2 and 36, or a string of symbols"),
        },
    }
}

/// How numbers are written in a base.
struct Digits<'a> {
    symbols: &'a [u8],
    least: usize,
    decimals: usize,
    /// Whether the two's complement of a negative number is padded to 8, 16, 32 or 64 bits.
    whole_words: bool,
}

impl Digits<'_> {
    fn of(&self, x: &Value) -> Result<Value> {
        let joined = x
            .as_cell()
            .map(|cell| crate::ops::concat(cell, 0, crate::ops::Joining::Sides))
            .transpose()?;
        let x = joined.as_ref().unwrap_or(x);
        if !x.is_arithmetic() || x.is_complex() {
            bail!("dec2base: input must be real numbers");
        }
        let base = self.symbols.len() as i128;
        let numbers = self.scaled(x)?;
        let has_negatives = numbers.iter().any(|&n| n < 0);
        let mut length = numbers
            .iter()
            .map(|&n| self.length_of(n, has_negatives))
            .max()
            .unwrap_or(0)
            .saturating_sub(self.decimals)
            .max(1);
        if has_negatives && self.whole_words {
            length = length.next_power_of_two().max(8 / base.ilog2() as usize);
        }
        let length = length.max(self.least).saturating_add(self.decimals);
        let rows = numbers.try_map(|&(mut n)| {
            let mut row = try_with_capacity(length.saturating_add(1))?;
            for place in 0..length {
                row.extend((place > 0 && place == self.decimals).then_some(b'.'));
                row.push(self.symbols[n.rem_euclid(base) as usize]);
                n = n.div_euclid(base);
            }
            row.reverse();
            Ok(row)
        })?;
        Value::text_rows(&rows)
    }

    /// The numbers as integers, after scaling by the base to the power `decimals`.
    fn scaled(&self, x: &Value) -> Result<Array<i128>> {
        if x.class().is_integer() && self.decimals == 0 {
            return x.to_integers();
        }
        let scale = (self.symbols.len() as f64).powf(self.decimals as f64);
        x.to_real()?.try_map(|x| match x * scale {
            scaled if scaled.abs() < i128::MAX as f64 / 2.0 => Ok(scaled as i128),
            _ => bail!("dec2base: input must be finite, and below 2^126"),
        })
    }

    /// The number of digits for `n`. If `signed`, the leading digit must also show the sign.
    fn length_of(&self, n: i128, signed: bool) -> usize {
        let magnitude = if n < 0 { !n } else { n };
        (if signed { 2 * magnitude + 1 } else { magnitude })
            .checked_ilog(self.symbols.len() as i128)
            .map_or(1, |log| log as usize + 1)
    }
}
