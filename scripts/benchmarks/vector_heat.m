% The heat equation on a plate, by slices.
U = zeros(300);
U(100:200, 100:200) = 1;
tic;
for step = 1:1000
  U(2:end - 1, 2:end - 1) = 0.2 * (U(2:end - 1, 2:end - 1) + U(1:end - 2, 2:end - 1) + U(3:end, 2:end - 1) ...
                                   + U(2:end - 1, 1:end - 2) + U(2:end - 1, 3:end));
end
check = sum(U(:) .^ 2);
report(toc, check);
