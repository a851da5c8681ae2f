scale(2)

function y = scale(x, factor)
  y = x * factor;
end
