rate = 0.5;
step(1)

function y = step(x)
  y = x * rate;
end
