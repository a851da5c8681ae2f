% Counts primes with a function that tries each divisor.
1;
function tf = is_prime(n)
  tf = n > 1;
  for d = 2:floor(sqrt(n))
    if rem(n, d) == 0
      tf = false;
      break
    end
  end
end
tic;
check = 0;
for n = 1:30000
  if is_prime(n)
    check = check + 1;
  end
end
report(toc, check);
