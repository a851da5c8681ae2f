% Vectors that grow in a hot loop, bit functions, and a switch on text.
x = 0; v = 1; squares = []; column = [0; 0];
for i = 1:30000
  x(i + 1) = x(i) + 1e-4 * v(i);
  v(i + 1) = v(i) - 1e-4 * x(i);
  squares(end + 1) = i ^ 2;
  column = [column; i];
  if i == 20000
    kept = squares;
  end
end
printf('%d %.8f %d %d %d\n', numel(x), x(end), sum(squares), numel(kept), sum(column));
disp(size(column));

state = uint32(1); total = 0; a = 1; b = 2; method = 'euler'; text = repmat('a', 1, 26);
for i = 1:5000
  state = bitxor(state, bitshift(state, 13));
  state = bitxor(state, bitshift(state, -17));
  [a, b] = deal(b, mod(a + b, 1000));
  text(mod(i, 26) + 1) = char('a' + mod(i * 7, 26));
  switch method
    case {'midpoint', 'euler'}
      total = total + double(mod(state, 10)) + gcd(i, 360) + bitor(i, 5);
    otherwise
      total = total - 1;
  end
  if i == 4000
    method = 'other';
  end
end
printf('%d %d %d %s\n', state, total, a, text);
