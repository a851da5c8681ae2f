% Monte Carlo, one draw at a time: how often does a walk reach 10 before -5?
rand('state', 5);
tic;
wins = 0;
for walk = 1:6000
  x = 0;
  while x > -5 && x < 10
    x = x + 2 * (rand() < 0.5) - 1;
  end
  wins = wins + (x == 10);
end
check = wins;
report(toc, check);
