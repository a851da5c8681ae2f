% Brackets nested past the limit are an error, and not a shorter match.
nested = @(depth) [repmat('(', 1, depth), repmat(')', 1, depth)];
pattern = '\((?:[^()]|(?R))*\)';
disp(numel(regexp(nested(19), pattern, 'match', 'once')));
try
  regexp(nested(25), pattern, 'match', 'once');
catch problem
  disp(problem.message);
end
