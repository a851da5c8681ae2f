is_near = @(a, b) disp(norm(a(:) - b(:)) < 1e-12);
% 'symmetric' reads only the first half of a spectrum, of odd or even length.
for n = [5 6]
  x = magic(n);
  half = (0:n-1)' <= n / 2;
  is_near(ifft(fft(x) .* half, 'symmetric'), x);
  is_near(ifft2(fft2(x) .* half, 'symmetric'), x);
  is_near(ifftn(fftn(x(1, :)) .* half', 'symmetric'), x(1, :));
end
sos = [1 2 1 1 0.5 0.1; 1 0 1 1 0.2 0.1];
b = conv(sos(1, 1:3), sos(2, 1:3));
a = conv(sos(1, 4:6), sos(2, 4:6));
is_near(freqz(sos, 8), freqz(b, a, 8));
is_near(freqz(sos, [10 20], 100), freqz(b, a, [10 20], 100));
x = [1 3 2 5 4 4 7 1];
[p, f] = periodogram(x, [], 8, 100, 'twosided');
is_near(periodogram(x, [], f(2:3), 100), p(2:3));
is_near(max(periodogram(3 * cos(pi * (0:7) / 2), [], 8, 'power')), 4.5);
for call = {'fft(x, "symmetric")', 'freqz(magic(3))', 'fftfilt(magic(3), x)', 'periodogram(1i * x, "onesided")'}
  try, eval(call{1}); catch err, disp(err.message); end
end
