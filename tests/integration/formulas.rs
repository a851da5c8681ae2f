//! A fused expression gives the same result as its operations one at a time, for all classes and
//! shapes.

use mini_octave::Interpreter;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_mt::Mt64;

const START: &str = "
row = mod((1:256) * 7, 11) - 3; column = [2; -1]; wide = [row; row + 5]; fine = single(wide / 3); \
                     bytes = uint8(wide * 30);
function same(fused, stepwise)
  try, expected = stepwise(); catch expected, end
  try, got = fused(); catch got, end
  assert(strcmp(class(got), class(expected)), func2str(fused));
  if isstruct(got), return, end
  [got, expected] = deal(double(got), double(expected));
  is_near = got == expected | abs(got - expected) <= 1e-5 * (1 + abs(expected)) | !(isfinite(got) \
                     | isfinite(expected));
  assert(size_equal(got, expected) && all(is_near(:)), func2str(fused));
end
";
const LEAVES: &[&str] =
    &["row", "row", "wide", "column", "fine", "bytes", "2", "0.5", "wide(1:2, :)", "single(3)"];
const OPERATORS: &[(&str, &str)] =
    &[("+", "plus"), ("-", "minus"), (".*", "times"), ("./", "rdivide"), ("==", "eq")];

/// A random expression in two forms: with operators, and with function calls, which are never
/// fused.
fn expression(random: &mut Mt64, depth: usize) -> [String; 2] {
    if depth == 0 {
        return [LEAVES.choose(random).unwrap(); 2].map(|leaf| (*leaf).to_owned());
    }
    let [b, stepwise_b] = expression(random, depth - 1);
    if random.random_ratio(1, 4) {
        let name = ["sqrt", "abs", "double", "sqrt"].choose(random).unwrap();
        return [format!("{name}({b})"), format!("feval('{name}', {stepwise_b})")];
    }
    let other_depth = random.random_range(0..depth.min(2));
    let [a, stepwise_a] = expression(random, other_depth);
    let (symbol, name) = OPERATORS.choose(random).unwrap();
    [format!("({a} {symbol} {b})"), format!("{name}({stepwise_a}, {stepwise_b})")]
}

#[test]
fn formulas_agree_with_single_steps() {
    let mut random = Mt64::seed_from_u64(1);
    let mut interpreter = Interpreter::new();
    interpreter.run(START).unwrap();
    for count in 0..600 {
        let [fused, stepwise] = expression(&mut random, 1 + count % 12);
        interpreter
            .run(&format!("same(@() {fused}, @() {stepwise});"))
            .unwrap_or_else(|error| panic!("{error}"));
    }
}
