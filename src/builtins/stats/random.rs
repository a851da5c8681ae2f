//! Random numbers.

use std::hash::{BuildHasher, RandomState};

use rand_mt::Mt;

use crate::runtime::parse_shape;
use crate::runtime::prelude::*;

/// The session's Mersenne Twister. Seeded with `n`, it gives Octave's stream.
pub struct Generator(Mt);

impl Default for Generator {
    fn default() -> Self {
        let entropy = RandomState::new();
        Self(Mt::new_with_key((0..4).map(|k| entropy.hash_one(k) as u32)))
    }
}

impl Generator {
    /// 53 random bits, as a number strictly between 0 and 1.
    pub fn uniform(&mut self) -> f64 {
        loop {
            let bits = u64::from(self.0.next_u32() >> 5) << 26 | u64::from(self.0.next_u32() >> 6);
            if bits != 0 {
                return bits as f64 / (1u64 << 53) as f64;
            }
        }
    }
}

builtins!(
    /// `x = rand (n)`, `x = rand (m, n, ...)`, `x = rand ([m n ...])`, `x = rand (..., "single")`, `rand ("state", seed)`
    ///
    /// Random numbers spread evenly between 0 and 1. A seed makes the numbers that follow repeatable.
    ///
    /// >> disp (size (rand (2, 3)))
    ///    2   3
    fn rand(cx: &mut Context, args: &[Value]) -> Result<Option<Value>> {
        let generator = cx.session().state::<Generator>();
        let (sizes, is_single) = match args {
            [word, seed] if matches!(word.as_bytes(), Some(b"state" | b"twister" | b"seed")) => {
                *generator = match seed.as_bytes() {
                    Some(b"reset") => Generator::default(),
                    _ if seed.is_empty() => bail!("rand: the seed must not be empty"),
                    _ => Generator(Mt::new_with_key(
                        seed.to_real()?.iter().map(|&key| key as i64 as u32).collect::<Vec<_>>(),
                    )),
                };
                return Ok(None);
            }
            [sizes @ .., class] if class.is_char() => match class.as_bytes() {
                Some(name @ (b"single" | b"double")) => (sizes, name == b"single"),
                _ => bail!("rand: unrecognized string argument"),
            },
            _ => (args, false),
        };
        let numbers = Array::generate(parse_shape("rand", sizes)?, |_| generator.uniform())?;
        Ok(Some(if is_single { numbers.map(|&x| (x as f32).min(1f32.next_down()))?.into() } else { numbers.into() }))
    }
);
