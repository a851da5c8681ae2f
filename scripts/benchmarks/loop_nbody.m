% Gravity between a few bodies, with three-element vectors.
rand('state', 3);
n = 12;
position = 10 * rand(n, 3);
velocity = zeros(n, 3);
tic;
for step = 1:800
  for i = 1:n
    pull = [0 0 0];
    for j = 1:n
      if j ~= i
        d = position(j, :) - position(i, :);
        pull = pull + d / (norm(d) ^ 2 + 1) ^ 1.5;
      end
    end
    velocity(i, :) = velocity(i, :) + 0.01 * pull;
  end
  position = position + 0.01 * velocity;
end
check = sum(position(:) .^ 2);
report(toc, check);
