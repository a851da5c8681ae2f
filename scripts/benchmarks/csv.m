% Times csvread on a million rows by ten columns, under either interpreter. Prints the best of three.
%
%   mini-octave scripts/benchmarks/csv.m
%   octave-cli -q scripts/benchmarks/csv.m
rand('state', 1);
file = [tempname() '.csv'];
unwind_protect
  total = 0;
  id = fopen(file, 'w');
  % In pieces, so that the peak of memory is the reader's.
  for piece = 1:100
    numbers = round(rand(10, 1e4) * 2e6 - 1e6) / 1e3;
    fprintf(id, [repmat('%.3f,', 1, 9) '%.3f\n'], numbers);
    total = total + sum(abs(numbers(:)));
  end
  fclose(id);
  best = Inf;
  for attempt = 1:3
    clear data
    tic;
    data = csvread(file);
    best = min(best, toc);
  end
  assert(size(data), [1e6 10]);
  assert(norm(data(:), 1), total, -1e-9);
  fprintf('csvread of %.0f MB: %.3f s\n', dir(file).bytes / 1e6, best);
unwind_protect_cleanup
  delete(file);
end
