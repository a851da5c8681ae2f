//! Scaling or shifting a problem changes its answer only as the mathematics says.
//!
//! Each script in `laws/` prints a line for every law that fails, and so nothing if all hold.

use mini_octave::Interpreter;

macro_rules! laws {
    ($($name:ident),+ $(,)?) => {$(
        #[test]
        fn $name() {
            let script = concat!(
                include_str!("laws/prelude.m"),
                include_str!(concat!("laws/", stringify!($name), ".m")),
            );
            let failures = Interpreter::new().capture(script).unwrap();
            assert!(failures.is_empty(), "{failures}");
        }
    )+};
}

laws!(
    decompositions,
    linear_systems,
    sparse_solvers,
    optimisers,
    programs,
    calculus,
    interpolation,
    statistics,
);
