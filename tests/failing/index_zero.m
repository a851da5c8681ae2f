v = [10 20 30];
for k = 0:2
  disp(v(k));
end
