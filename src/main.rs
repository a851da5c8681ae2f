//! The `mini-octave` program.

#[global_allocator]
static ALLOCATOR: mini_octave::cli::Allocator = mini_octave::cli::Allocator;

fn main() -> std::process::ExitCode {
    mini_octave::cli::main()
}
