//! Property tests of the numerical library, on seeded random data.

use mini_octave::Interpreter;

/// Runs `law`, which uses `assert`, with several seeds.
fn holds(law: &str) {
    let script = format!("for seed = 1:12\n rand ('state', seed); n = seed + 2;\n{law}\nend");
    Interpreter::new().run(&script).unwrap();
}

#[test]
fn fminunc_solves_the_standard_problems_within_its_budget() {
    let mut interpreter = Interpreter::new();
    interpreter.capture(include_str!("../../scripts/fminunc_trials.m")).unwrap();
    let number = |name| interpreter.get(name).and_then(|value| value.as_f64()).unwrap();
    assert!(number("solved") >= 20.0);
    assert!(number("evaluations") < 7000.0);
}

#[test]
fn set_operations_partition_the_union() {
    holds(
        "a = ceil (9 * rand (1, n)); b = ceil (9 * rand (1, n));
         assert (sort ([setxor(a, b), intersect(a, b)]), union (a, b));
         [u, i, j] = unique (a); assert (a(i), u); assert (u(j), a);
         assert (setdiff (a, b), unique (a(! ismember (a, b)))(:)');",
    );
}

#[test]
fn reductions_agree_along_every_dimension() {
    holds(
        "A = round (9 * rand (n, 9, 3));
         for dim = 1:3
           [m, i] = max (A, [], dim); [m2, i2] = max (int8 (A), [], dim);
           assert (m, double (m2)); assert (i, i2);
           assert (max (cumsum (A, dim), [], dim), sum (A, dim));
           assert (max (cummax (A, dim), [], dim), max (sort (A, dim), [], dim));
         end
         [S, i] = sortrows (A(:, :, 1)); assert (S, A(i, :, 1)); assert (issorted (S * 10 .^ \
         (8:-1:0)'));",
    );
}

#[test]
fn transforms_invert_and_turn_convolution_into_products() {
    holds(
        "x = rand (n, 1); h = rand (4, 1); A = rand (n, 5);
         assert (ifft (fft (x)), x, 1e-14); assert (ifft2 (fft2 (A)), A, 1e-14);
         assert (ifft (fft (x, n + 3) .* fft (h, n + 3)), conv (x, h), 1e-13);
         assert (filter (1, [1; h / 9], filter ([1; h / 9], 1, x)), x, 1e-13);",
    );
}

#[test]
fn splines_reproduce_cubics_and_pchip_stays_monotonic() {
    holds(
        "x = cumsum (0.2 + rand (1, n + 1)); p = rand (1, 4); at = linspace (x(1), x(end), 40);
         assert (spline (x, polyval (p, x), at), polyval (p, at), -1e-11);
         assert (all (diff (pchip (x, cumsum (rand (size (x)) .^ 4), at)) >= -1e-14));",
    );
}

#[test]
fn partial_fractions_and_roots_rebuild_their_polynomials() {
    holds(
        "a = [1, rand(1, 4)]; b = rand (1, 6); [r, p, k, e] = residue (b, a); [b2, a2] = residue \
         (r, p, k, e);
         assert (poly (roots (a)), a, 1e-12); assert (a2, a, 1e-10); assert (b2, b, 1e-9);",
    );
}

#[test]
fn quadratic_programs_meet_the_optimality_conditions() {
    holds(
        "C = rand (n + 2, n) - 0.5; d = rand (n + 2, 1) - 0.5; A = rand (3, n) - 0.5; b = A * \
         rand (n, 1);
         assert (qp (ones (n, 1), C' * C, -C' * d, [], [], zeros (n, 1), []), lsqnonneg (C, d), \
         1e-8);
         [x, ~, flag, ~, l] = quadprog (C' * C, -C' * d, A, b, [], [], 0, 1);
         assert (flag, 1); assert (all ([b - A * x; l.ineqlin] > -1e-10));
         assert (norm (C' * (C * x - d) + A' * l.ineqlin - l.lower + l.upper) < 1e-9);",
    );
}

#[test]
fn every_ode_solver_follows_the_matrix_exponential() {
    holds(
        "A = rand (3) - 2 * eye (3); y0 = rand (3, 1); solver = {@ode45, @ode23, @ode23s, \
         @ode15s}{mod(seed, 4) + 1};
         [t, y] = solver (@(t, y) A * y, [0 0.37 1], y0, odeset ('RelTol', 1e-6, 'AbsTol', 1e-8));
         assert (y(2:3, :)', [expm(0.37 * A) * y0, expm(A) * y0], 5e-5);",
    );
}
