% The start below 6,000 with the longest Collatz sequence.
tic;
longest = 0;
for start = 1:6000
  n = start;
  steps = 0;
  while n ~= 1
    if mod(n, 2) == 0
      n = n / 2;
    else
      n = 3 * n + 1;
    end
    steps += 1;
  end
  if steps > longest
    longest = steps;
    check = start;
  end
end
report(toc, check);
