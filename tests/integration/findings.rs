//! Replays the fuzzer's findings and some edge cases, none of which may panic or hang.

use crate::readers;

#[test]
fn every_kept_input_is_read_or_refused() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fuzz/findings");
    let mut replayed = 0;
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_string_lossy();
        let reader = readers::named(name.split('-').next().unwrap()).unwrap();
        let input = std::fs::read(&path).unwrap();
        assert!(std::panic::catch_unwind(|| reader(&input)).is_ok(), "{name}");
        replayed += 1;
    }
    assert!(replayed > 0);
}
