function X = polynomial_terms(a, b, degree)
  % A column for each product a^p * b^q with p + q <= degree, in order of p + q.
  [q, total] = find(triu(ones(degree + 1)));
  X = a(:) .^ ((total - q)') .* b(:) .^ ((q - 1)');
end
