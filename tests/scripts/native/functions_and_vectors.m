1;
function r = gcd_of(a, b)
  if b == 0, r = a; else, r = gcd_of(b, mod(a, b)); end
end
function d = rotation(y)
  d = [-y(2); y(1)];
end
coprime = 0; y = [1; 0]; state.energy = 0;
for k = 1:4000
  coprime += gcd_of(k, 360) == 1;
  y = y + 0.001 * rotation(y + 0.0005 * rotation(y));
  state.energy = y' * y;
  if mod(k, 2000) == 0, printf('%d %d %.8f %.8f\n', k, coprime, y(1), state.energy); end
end
