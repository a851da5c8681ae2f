//! Generates the parser from `src/syntax/grammar.lalrpop`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=src/syntax/grammar.lalrpop");
    lalrpop::Configuration::new()
        .set_in_dir("src/syntax")
        .set_out_dir(std::env::var("OUT_DIR")?)
        .process()
}
