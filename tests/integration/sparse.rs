//! Sparse matrices behave as their full equivalents do, on seeded random data, and stay sparse.

use mini_octave::Interpreter;

/// Runs `law`, which uses `assert`, on real, complex and logical `m`-by-`n` matrices `A` and `B` of
/// several densities. `same (f, ...)` checks that `f` gives one value whether or not its arguments
/// are sparse.
fn holds(law: &str) {
    let script = format!(
        "function same (f, varargin)
           twins = cellfun (@full, varargin, 'UniformOutput', false);
           [got, expected] = deal (full (f (varargin{{:}})), full (f (twins{{:}})));
           assert (strcmp (class (got), class (expected)) && size_equal (got, expected), func2str \
         (f));
           is_near = got == expected | (isnan (got) & isnan (expected)) | abs (got - expected) < \
         1e-9;
           assert (all (is_near(:)), func2str (f));
         end
         function S = draw (m, n, seed)
           S = round (4 * sprandn (m, n, mod (seed, 5) / 5 + 0.1));
           if (mod (seed, 3) == 1) S += 1i * round (4 * sprandn (m, n, 0.2)); end
           if (mod (seed, 3) == 2) S = S > 0; end
         end
         for seed = 1:30
           rand ('state', seed); randn ('state', seed);
           m = randi (7); n = randi (7); A = draw (m, n, seed); B = draw (m, n, seed + randi (3));
           {law}
         end"
    );
    Interpreter::new().run(&script).unwrap();
}

#[test]
fn operators_agree_with_full_matrices() {
    holds(
        "for f = {@plus, @minus, @times, @eq, @ne, @and, @or, @xor, @(a, b) a * b', @(a, b) a' * \
         b, @(a, b) [a, b], ...
                  @(a, b) [a; b], @kron, @blkdiag, @isequal, @(a, b) real (a) ./ real (b), @(a, b) \
         real (a) < real (b)}
           same (f{1}, A, B); same (@(a) f{1} (a, full (B)), A); same (@(b) f{1} (full (A), b), B);
         end
         for f = {@(a) -a, @(a) !a, @(a) a.', @(a) 2i * a, @(a) a / 4, @(a) a .^ 2, @(a) a + 1, \
         @(a) a != 0, ...
                  @(a) a .* (1:n), @(a) a ./ (1:m)', @(a) diag (1:m) * a, @(a) a / diag (1:n), \
         @(a) a - eye (m, n), ...
                  @(a) eye (m)(randperm (m), :)' * a * 0 + eye (m)(m:-1:1, :) * a, @(a) (a * a' / \
         9) ^ 3}
           same (f{1}, A);
         end",
    );
}

/// As in Octave, sparse and full `max` break ties between complex numbers of equal magnitude
/// differently, so only magnitudes are compared.
#[test]
fn functions_agree_with_full_matrices() {
    holds(
        "for f = {@sum, @prod, @mean, @sumsq, @any, @all, @cumsum, @flip, @(a, d) abs (max (a, \
         [], d)), ...
                  @(a, d) nthargout (2, @min, real (a), [], d), @(a, d) circshift (a, 2, d), @(a, \
         d) diff (a, 1, d), ...
                  @diag, @(a, d) tril (a, -d), @triu, @repmat, @find, @(a, d) find (a, d, 'last')}
           same (@(a) f{1} (a, 1), A); same (@(a) f{1} (a, 2), A);
         end
         for f = {@abs, @sqrt, @cos, @imag, @isnan, @double, @logical, @nnz, @nonzeros, @find, \
         @fliplr, @rot90, ...
                  @(a) reshape (a, n, []), @(a) trace (a * a'), @(a) norm (1 * a, 1), @(a) max \
         (real (a), 1)}
           same (f{1}, A);
         end
         [bands, d] = spdiags (A); assert (isequal (spdiags (bands, d, m, n), A));",
    );
}

#[test]
fn subscripts_agree_with_full_matrices() {
    holds(
        "F = full (A);
         for step = 1:25
           choices = @(len) {':', randi(len), randi(len, 1, 3), 1:2:len, rand(1, len) > 0.5, \
         randi(len, 1, 20)};
           i = choices (rows (F)){randi(6)}; j = choices (columns (F)){randi(6)}; k = choices \
         (numel (F)){randi(6)};
           assert (full (A(i, j)), F(i, j)); assert (full (A(k)), F(k));
           V = draw (rows (F(i, j)), columns (F(i, j)), seed + step);
           switch (randi (7))
             case 1, A(i, j) = V; F(i, j) = full (V);
             case 2, A(i, j) = 0; F(i, j) = 0;
             case 3, A(i, j) += 1; F(i, j) += 1;
             case 4, v = randi (3, size (F(k))) - 1; A(k) = v; F(k) = v;
             case 5, A(end + 1, end + 2) = 7; F(end + 1, end + 2) = 7;
             case 6, if (columns (F) > 1) A(:, 1) = []; F(:, 1) = []; end
             case 7, assert (nnz (A), nnz (F)); assert (full (A(A != 0)), F(F != 0));
           end
         end
         assert (issparse (A)); assert (full (A), F);",
    );
}

#[test]
fn solutions_and_factors_have_small_residuals() {
    holds(
        "small = @(R) assert (norm (full (R), 1) < 1e-8);
         n = 6 * n + 3; G = draw (n, n, seed) / 4; b = randn (n, 2); I = speye (n);
         band = tril (triu (G, -2), 1) + spdiags (randn (n, 4), -2:1, n, n);
         for S = {G + 9 * I(randperm (n), :), G' * G + I, triu(G) + 9 * I, tril(G) + 9 * I, band, \
         3 * I}
           S = S{1}; scale = cond (full (S));
           small ((S * (S \\ b) - b) / scale); small (((b' / S) * S - b') / scale); small ((S * (S \
         \\ G) - G) / scale);
           small ((S * inv (S) - I) / scale); small ((det (S) / det (full (S)) - 1) / scale);
           assert (S \\ b, S \\ b); S(1, 1) += 99; small ((S * (S \\ b) - b) / cond (full (S)));
           assert (nthargout (2, @inv, S) * cond (full (S), 1), 5, 4.001);
         end
         warning ('off', 'all');
         for S = {1 * A, [A; B], [A, A; B, B]}
           S = 1 * S{1}; c = randn (rows (S), 1);
           small (S' * (S * (S \\ c) - c));
           if (rows (S) < columns (S)) small (S \\ c - pinv (full (S)) * c); end
           [L, U, P, Q] = lu (S); small (P * S * Q - L * U); assert (istril (L) && istriu (U));
           [L, U] = lu (S); small (S - L * U);
         end
         H = G' * G + I; R = chol (H); small (R' * R - H);
         [L, failed, Q] = chol (H, 'lower'); small (L * L' - Q' * H * Q);
         L = ichol (H, struct ('type', 'ict')); small (L * L' - H);
         S = G + 30 * I; e = ones (n, 1);
         for type = {'nofill', 'crout', 'ilutp'}
           [L, U] = ilu (S, struct ('type', type, 'droptol', 0.02, 'milu', 'row')); small (S * e - \
         L * U * e);
           [L, U] = ilu (S, struct ('type', type, 'droptol', 0.02, 'milu', 'col')); small (e' * S \
         - e' * L * U);
         end
         [L, U] = ilu (S);
         for f = {@bicg, @bicgstab, @cgs, @qmr, @tfqmr, @(S, b, varargin) gmres (S, b, 4, \
         varargin{:})}
           [x, flag] = f{1} (S, b(:, 1), 1e-12, 200, L, U); assert (flag, 0); small (S * x - b(:, \
         1));
         end
         [x, flag] = pcg (@(v) H * v, b(:, 1), 1e-12, 500); assert (flag, 0); small (H * x - b(:, \
         1));",
    );
}

#[test]
fn few_eigenvalues_are_among_all() {
    let script = "rand ('state', 1); randn ('state', 1); n = 121;
        P = gallery ('poisson', 11); N = sprandn (n, n, 0.05); M = spdiags (1 + rand (n, 1), 0, n, \
                  n);
        for A = {P, N + N', N, N + 1i * sprandn(n, n, 0.02)}
          A = A{1}; every = eig (full (A)); sizes = sort (abs (every));
          [V, D] = eigs (A, 4); assert (norm (A * V - V * D) < 1e-9);
          assert (sort (abs (diag (D))), sizes(end-3:end), 1e-9);
          assert (sort (abs (eigs (A, 3, 0.3) - 0.3)), sort (abs (every - 0.3))(1:3), 1e-9);
        end
        assert (eigs (P, M, 3, 'sa'), eig (full (P), full (M))(1:3), 1e-9);
        assert (sort (eigs (P, M, 3, 'sm')), eig (full (P), full (M))(1:3), 1e-9);
        L = P - diag (sum (P)); assert (sort (eigs (L, 3, 'sm')), eig (full (L))(1:3), 1e-9);
        W = [N, P]; [U, S, V] = svds (W, 3); assert (diag (S), svd (full (W))(1:3), 1e-9);
        assert (norm (W * V - U * S) < 1e-8); assert (svds (W, 2, 0), svd (full (W))(end-1:end), \
                  1e-9);
        T = [W'; N]; R = qr (T); assert (istriu (R) && norm (R' * R - T' * T, 1) < 1e-9);";
    Interpreter::new().run(script).unwrap();
}

/// As a full matrix, `A` would take 20 GB.
#[test]
fn a_large_matrix_is_never_made_full() {
    let script = "n = 5e4; e = ones (n, 1); A = spdiags ([-e, 4 * e, -e], -1:1, n, n);
        for f = {@(A) A * A' + 2 * A - A / 3, @(A) A .^ 2 .* (A > 0), @(A) abs (A) ./ sum (A, 2), \
                  ...
                 @(A) [A; A](2:end, :), @(A) A(A < 0), @(A) double (isnan (A)), ...
                 @(A) A + eye (n), @(A) diag (diag (A)) \\ tril (A), @(A) max (A, 0), @(A) \
                  A(n:-1:1, :), ...
                 @(A) blkdiag (A, 1), @(A) reshape (A, [], n / 2), @(A) mean (A), @(A) chol (A)}
          assert (issparse (f{1} (A)));
        end
        assert (norm (A * (A \\ e) - e) < 1e-9); assert (issymmetric (A) && norm (A, 1) == 6 && \
                  trace (A) == 4 * n);
        B = sparse (n, n);
        for i = n:-10:2, B(i, i - 1) = B(i, i - 1) + 1; end
        A(A < 0) = 0; A(:, 1) = []; assert ([nnz(A), nnz(B)], [n - 1, n / 10]);";
    Interpreter::new().run(script).unwrap();
}

#[test]
fn a_logical_matrix_that_octave_labels_as_full_is_read_as_sparse() {
    let script = "file = tempname (); L = sparse ([1 0 0; 0 1 1]) > 0; save ('-v6', file, 'L');
        f = fopen (file, 'r+'); fseek (f, 144, 'bof'); assert (fread (f, 1), 5);
        fseek (f, 144, 'bof'); fwrite (f, 9); fclose (f);
        back = load (file); delete (file); assert (back.L, L);";
    Interpreter::new().run(script).unwrap();
}
