function report(seconds, check)
  % Prints a benchmark's time, and a number that every interpreter must agree on.
  fprintf('check %.9g\nseconds %.6f\n', check, seconds);
end
