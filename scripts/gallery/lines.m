% Lines, markers, TeX labels, and a legend that finds its own place.
t = linspace(0, 10, 400);
figure; hold on; grid on
for zeta = [0.1 0.3 0.7]
  omega = sqrt(1 - zeta ^ 2);
  y = 1 - exp(-zeta * t) .* sin(omega * t + acos(zeta)) / omega;
  plot(t, y, 'DisplayName', sprintf('\\zeta = %.1f', zeta));
end
yline(1, 'k--', 'HandleVisibility', 'off');
xlabel('\omega_0 t'); ylabel('y(t)'); title('Step response of a damped oscillator');
legend show
