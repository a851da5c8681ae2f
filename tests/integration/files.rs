//! Files round-trip through `save` and `load`, and damaged files are refused.

use std::path::Path;
use std::process::{Child, Command};

use mini_octave::formats::picture::{self, Compression, Pages, Picture, Target};
use mini_octave::formats::saved::{self, Format, Variable};
use mini_octave::formats::table::guard::{GUARD, needs_guard, without_guard};
use mini_octave::formats::table::{self, Gaps};
use mini_octave::formats::{Encoding, sound};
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
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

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
    fn a_flipped_bit_is_read_or_refused_with_a_reason(
        value in nested_value(),
        place in any::<prop::sample::Index>(),
        bit in 0..8,
    ) {
        for format in NESTING_FORMATS {
            let mut bytes = written(&value, format);
            *place.get_mut(&mut bytes) ^= 1u8 << bit;
            let error = saved::read(&bytes).err();
            prop_assert!(error.is_none_or(|it| it.is_catchable() && !it.message.is_empty()));
        }
    }

    #[test]
    fn no_label_makes_a_row_vanish(
        labels in vec("[#%]? ?[a-c]{1,3}( [#%] ?[a-c])?", 1..5),
        header in prop::sample::select(vec!["", "name,x,y\n"]),
    ) {
        let rows = labels.iter().enumerate().map(|(row, label)| format!("{label},{row},7\n"));
        let text = header.to_owned() + &String::from_iter(rows);
        let options = table::Options { gaps: Gaps::Mark, ..Default::default() };
        let numbers = table::read(&text, &options).unwrap().numbers.to_real().unwrap();
        let expected = Vec::from_iter((0..labels.len()).map(|row| row as f64));
        prop_assert_eq!(numbers.col(1), expected, "{}", text);
    }

    #[test]
    fn a_guarded_cell_is_no_formula_and_comes_back(text in "['=+@a1 -]{0,5}") {
        let guard = needs_guard(text.as_bytes()).then_some(GUARD);
        let cell = Vec::from_iter(guard.into_iter().chain(text.bytes()));
        prop_assert!(!matches!(cell[..], [b'=' | b'@', _, ..]));
        prop_assert_eq!(without_guard(&cell), text.as_bytes());
    }

    #[test]
    fn encoded_text_comes_back_or_is_refused(text in "[a-c\n°é€温한😀]{0,6}") {
        for name in ["cp437", "cp936", "cp949", "cp1252", "gb18030", "ascii", "utf-16", "utf-32"] {
            let encoding = Encoding::named(name).unwrap();
            match encoding.encode_for_file(text.as_bytes()) {
                Ok(bytes) => prop_assert_eq!(encoding.decode(&bytes).text, &*text, "{}", name),
                Err(_) => prop_assert!(!text.is_ascii() && !name.starts_with("utf")),
            }
        }
    }

    #[test]
    fn indices_come_back_and_damage_is_survived(
        indices in vec(0..4u8, 15),
        place in any::<prop::sample::Index>(),
        byte in any::<u8>(),
    ) {
        let pixels = Value::from(Array::new(Shape::matrix(3, 5), indices));
        let map = Array::filled(Shape::matrix(4, 3), 0.2).unwrap().into();
        let image = Picture { pixels, map, ..Picture::default() };
        let targets = [Target::Png, Target::Bmp, Target::Tiff(Compression::Lzw)];
        for mut bytes in targets.map(|target| picture::encode(&image, target).unwrap()) {
            let back = picture::read(&bytes, &Pages::All).unwrap();
            prop_assert!(is_equal(&back[0].pixels, &image.pixels, false).unwrap());
            *place.get_mut(&mut bytes) ^= byte & 7;
            let error = picture::read(&bytes, &Pages::All).err();
            prop_assert!(error.is_none_or(|error| error.is_catchable()));
        }
    }

    #[test]
    fn a_damaged_wav_is_read_or_refused(
        code in prop::sample::select(vec![1, 2, 3, 6, 7, 0x11]),
        changes in vec((22..44usize, 0..9u8), 0..4),
    ) {
        let mut bytes = sound::write(&Array::column(vec![0.3; 40]), 8000, 16).unwrap();
        bytes[20] = code;
        changes.into_iter().for_each(|(place, byte)| bytes[place] = byte);
        prop_assert!(sound::read(&bytes).err().is_none_or(|error| error.is_catchable()));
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
            let has_comma = has_decimal_commas && matches!(separator, ";" | "\t");
            let mark = if has_comma { "," } else { "." };
            let text = format!("{:.2}", f64::from(*hundredths) / 100.0).replace('.', mark);
            if is_quoted { format!("\"{text}\"") } else { text }
        };
        let lines = rows.iter().map(|row| Vec::from_iter(row.iter().map(cell)).join(separator));
        let text = header.to_owned() + &String::from_iter(lines.map(|line| line + ending));
        let number = |row: usize, col: usize| f64::from(rows[row][col]) / 100.0;
        let expected = Value::from(Array::from_fn(rows.len(), 3, number).unwrap());
        for gaps in [Gaps::Refuse, Gaps::Mark] {
            let options = table::Options { gaps, ..Default::default() };
            let numbers = table::read(&text, &options).unwrap().numbers;
            let is_same = is_equal(&numbers, &expected, false).unwrap();
            prop_assert!(is_same, "{text:?} gave {numbers:?}");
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

fn start(folder: &Path, encoding: &str, code: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mini-octave"));
    command.current_dir(folder).env("MINI_OCTAVE_ENCODING", encoding);
    command.args(["--eval", code]).spawn().unwrap()
}

#[test]
fn programs_that_append_to_one_file_lose_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let runs = ["a", "b", "c"].map(|prefix| {
        let code = format!(
            "for k = 1:40, s = struct(sprintf('{prefix}%d', k), k); \
             save -append all.mat -struct s; end"
        );
        start(folder.path(), "", &code)
    });
    assert!(runs.map(|mut run| run.wait().unwrap()).iter().all(|status| status.success()));
    let bytes = std::fs::read(folder.path().join("all.mat")).unwrap();
    assert_eq!(saved::read(&bytes).unwrap().unwrap().variables.len(), 120);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn the_environment_names_the_encoding() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("cost.txt"), b"\xa312\n").unwrap();
    let code = "assert(load('cost.txt'), 12); assert(fgetl(fopen('cost.txt')), '£12')";
    assert!(start(folder.path(), "cp1252", code).wait().unwrap().success());
}

#[cfg(unix)]
#[test]
fn replacing_a_file_keeps_its_links() {
    use mini_octave::formats::replace_file;

    let folder = tempfile::tempdir().unwrap();
    let [file, symbolic, hard] = ["file", "symbolic", "hard"].map(|name| folder.path().join(name));
    std::os::unix::fs::symlink("file", &symbolic).unwrap();
    replace_file("save", &symbolic, b"the first").unwrap();
    assert!(symbolic.is_symlink());
    std::fs::hard_link(&file, &hard).unwrap();
    for contents in ["short", "longer than the first"] {
        replace_file("save", &symbolic, contents.as_bytes()).unwrap();
        assert_eq!(std::fs::read_to_string(&hard).unwrap(), contents);
    }
}
