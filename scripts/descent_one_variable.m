% Fits a line by gradient descent, one sample at a time, to made-up hours of study and marks.
hours = [1 2 3 4 5 6 7 8 9 10];
marks = [38 45 47 56 58 66 69 78 80 88];
rate = 0.02;
intercept = 0;
slope = 0;
for step = 1:5000
  intercept_change = 0;
  slope_change = 0;
  for k = 1:numel(hours)
    miss = intercept + slope * hours(k) - marks(k);
    intercept_change += miss;
    slope_change += miss * hours(k);
  end
  intercept -= rate * intercept_change / numel(hours);
  slope -= rate * slope_change / numel(hours);
end
fprintf('mark = %.3f + %.3f * hours\n', intercept, slope);

plot(hours, marks, 'r*', hours, intercept + slope * hours, 'b-');
xlabel('Hours of study');
ylabel('Mark');
