outer(3);

function outer(n)
  inner(n + 1);
end

function inner(n)
  error('walk:far', '%d is too far', n);
end
