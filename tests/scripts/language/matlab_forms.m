% Forms that the reference refuses or ignores, and that MATLAB gives a meaning.
disp(scaled(2))
disp(scaled(2, 5, 'Offset', 1))
try, scaled(-1); catch err, disp(err.message), end
try, throw(MException('demo:id', 'made %s', 'here')); catch err, disp([err.identifier ' ' err.message]), end
disp(2 ** 3)
list = [];
list(end + 1) = struct('a', 1);
disp(class(list))

function y = scaled(x, by, options)
  arguments
    x {mustBePositive}
    by = 10
    options.Offset = 0
  end
  y = x * by + options.Offset;
end
