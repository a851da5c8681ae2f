% Sorts by insertion, with a swap written as students write it.
rand('state', 2);
v = rand(1, 1200);
tic;
for i = 2:length(v)
  j = i;
  while j > 1 && v(j - 1) > v(j)
    v([j - 1, j]) = v([j, j - 1]);
    j = j - 1;
  end
end
check = v * (1:numel(v))';
report(toc, check);
