//! What `save` writes comes back, and what is damaged is refused.

use mini_octave::formats::saved::{self, Format, Variable};
use mini_octave::formats::table::{self, Gaps};
use mini_octave::ops::is_equal;
use mini_octave::value::{Array, C64, Class, Shape, Sparse, Struct, Value};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const NESTING_FORMATS: [Format; 4] = [Format::Text, Format::Binary, Format::Mat5, Format::Mat7];

fn shape() -> impl Strategy<Value = Shape> {
    vec(0..4usize, 2..4).prop_map(|dims| Shape::new(&dims))
}

fn array<T: std::fmt::Debug>(
    element: impl Strategy<Value = T> + Clone,
) -> impl Strategy<Value = Array<T>> {
    shape().prop_flat_map(move |shape| {
        vec(element.clone(), shape.numel())
            .prop_map(move |elements| Array::new(shape.clone(), elements))
    })
}

fn number() -> BoxedStrategy<f64> {
    prop_oneof![any::<f64>(), (-9..9).prop_map(f64::from), Just(f64::NAN), Just(f64::NEG_INFINITY)]
        .boxed()
}

fn plain_value() -> impl Strategy<Value = Value> {
    let classes = vec![Class::Double, Class::Single, Class::Int8, Class::Uint16, Class::Int32];
    prop_oneof![
        (array(number()), prop::sample::select(classes)).prop_map(|(numbers, class)| Value::from(
            numbers
        )
        .cast(class)
        .unwrap()),
        array((number(), 1.0..9.0).prop_map(|(re, im)| C64::new(re, im))).prop_map(Value::from),
        array(any::<u64>()).prop_map(Value::from),
        array(any::<bool>()).prop_map(Value::from),
        array(any::<u8>()).prop_map(Value::chars),
        ".{0,8}".prop_map(Value::from),
        array(0..2u8).prop_map(|ones| Sparse::from_dense(
            &Value::from(ones).cast(Class::Double).unwrap()
        )
        .unwrap()
        .into()),
    ]
}

fn nested_value() -> impl Strategy<Value = Value> {
    plain_value().prop_recursive(3, 24, 4, |inner| {
        let records = vec(vec(inner.clone(), 2), 0..3)
            .prop_map(|records| Struct::with_names(&["first", "b"], Array::row(records)));
        prop_oneof![
            vec(inner, 0..4).prop_map(|elements| Array::column(elements).into()),
            records.prop_map(Value::from)
        ]
    })
}

fn written(value: &Value, format: Format) -> Vec<u8> {
    saved::write(&[Variable { name: "x".into(), value: value.clone(), is_global: false }], format)
        .unwrap()
}

fn read_back(value: &Value, format: Format) -> Value {
    saved::read(&written(value, format)).unwrap().unwrap().variables.remove(0).value
}

/// The class and size of everything in a value.
fn outline(value: &Value) -> String {
    let inner: Vec<String> = match value {
        Value::Cell(cell) => cell.iter().map(outline).collect(),
        Value::Struct(structure) => structure.records().iter().flatten().map(outline).collect(),
        _ => Vec::new(),
    };
    format!("{} {} {} {inner:?}", value.class_name(), value.shape(), value.is_sparse())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn nested_values_come_back(value in nested_value()) {
        for format in NESTING_FORMATS {
            let back = read_back(&value, format);
            prop_assert_eq!(outline(&back), outline(&value), "{:?}", format);
            prop_assert!(is_equal(&back, &value, true).unwrap(), "{format:?} gave {back:?}");
        }
    }

    #[test]
    fn matrices_come_back_from_version_4(numbers in vec(number(), 6)) {
        let value = Value::from(Array::new(Shape::matrix(2, 3), numbers));
        prop_assert!(is_equal(&read_back(&value, Format::Mat4), &value, true).unwrap());
    }

    #[test]
    fn a_cut_binary_file_is_refused(value in nested_value(), missing in 8..40usize) {
        for format in [Format::Binary, Format::Mat7] {
            let bytes = written(&value, format);
            let contents = saved::read(&bytes[..bytes.len().saturating_sub(missing)]);
            prop_assert!(!matches!(contents, Ok(Some(contents)) if !contents.variables.is_empty()));
        }
    }

    #[test]
    fn a_flipped_bit_is_read_or_refused_with_a_reason(value in nested_value(), place in any::<prop::sample::Index>(), bit in 0..8) {
        for format in NESTING_FORMATS {
            let mut bytes = written(&value, format);
            *place.get_mut(&mut bytes) ^= 1u8 << bit;
            prop_assert!(saved::read(&bytes).err().is_none_or(|error| error.is_catchable() && !error.message.is_empty()));
        }
    }

    #[test]
    fn a_table_reads_the_same_however_it_is_saved(
        rows in vec(vec(-99_999..99_999i32, 3), 2..6),
        separator in prop::sample::select(vec![",", ";", "\t", "  ", ", "]),
        ending in prop::sample::select(vec!["\n", "\r\n", "\r", "\n\n"]),
        header in prop::sample::select(vec!["", "Trial 7\n", "% made up\n"]),
        (is_quoted, has_decimal_commas) in any::<(bool, bool)>(),
    ) {
        let cell = |hundredths: &i32| {
            let mark = if has_decimal_commas && matches!(separator, ";" | "\t") { "," } else { "." };
            let text = format!("{:.2}", f64::from(*hundredths) / 100.0).replace('.', mark);
            if is_quoted { format!("\"{text}\"") } else { text }
        };
        let lines = rows.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>().join(separator) + ending);
        let text = header.to_owned() + &lines.collect::<String>();
        let expected = Value::from(Array::from_fn(rows.len(), 3, |row, col| f64::from(rows[row][col]) / 100.0).unwrap());
        for gaps in [Gaps::Refuse, Gaps::Mark] {
            let numbers = table::read(&text, &table::Options { separator: None, skipped_lines: 0, gaps }).unwrap().numbers;
            prop_assert!(is_equal(&numbers, &expected, false).unwrap(), "{text:?} gave {numbers:?}");
        }
    }
}

#[test]
fn open_files_are_written_out_at_the_end() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log 实验.txt");
    let mut interpreter = mini_octave::Interpreter::new();
    interpreter.set("path", path.to_str().unwrap());
    interpreter.run("fprintf(fopen(path, 'w'), 'kept');").unwrap();
    interpreter.finish().unwrap();
    assert_eq!(std::fs::read_to_string(path).unwrap(), "kept");
}
