% Times each benchmark in this folder under two interpreters, and prints the table of docs/performance.md.
%
%   mini-octave scripts/benchmarks/compare.m target/release/mini-octave 'octave-cli -q'
commands = argv();
if numel(commands) ~= 2
  error('compare: give two commands, ours and then Octave''s');
end
folder = fileparts(mfilename('fullpath'));
fprintf('| Script | Octave (s) | mini-octave (s) | Speed-up |\n|---|--:|--:|--:|\n');
for entry = dir(fullfile(folder, '*_*.m'))'
  [best, check] = deal([Inf Inf], [0 0]);
  for attempt = 1:3
    for k = 1:2
      [status, text] = system(sprintf('%s --path "%s" "%s"', commands{k}, folder, fullfile(folder, entry.name)));
      numbers = sscanf(text, 'check %f seconds %f');
      assert(status == 0 && numel(numbers) == 2, '%s failed under %s', entry.name, commands{k});
      [check(k), best(k)] = deal(numbers(1), min(best(k), numbers(2)));
    end
  end
  assert(check(1), check(2), -1e-6);
  fprintf('| `%s` | %.3f | %.4f | %.3gx |\n', entry.name(1:end - 2), best(2), best(1), round(10 * best(2) / best(1)) / 10);
  fflush(stdout);
end
