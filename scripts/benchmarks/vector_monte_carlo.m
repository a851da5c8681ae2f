% Prices an option from a million normal draws at a time.
rand('state', 9);
tic;
check = 0;
for batch = 1:10
  z = sqrt(-2 * log(rand(1e6, 1))) .* cos(2 * pi * rand(1e6, 1));
  payoff = max(100 * exp(0.03 + 0.2 * z) - 105, 0);
  check = check + mean(payoff) + std(payoff);
end
report(toc, check);
