y = square(2);

function result = square(x)
  reslt = x ^ 2;
end
