for k = 1:5
  switch k
    case 1, continue
    case {2, 3}, printf('small %d\n', k);
    otherwise, printf('large %d\n', k); break
  end
end
n = 0;
do
  n += 3;
until n > 7
n
while n > 0 && mod(n, 4), n--; end
n
for column = [1 2; 3 4], disp(column'), end
for item = {1, 'a'}, disp(class(item)), end
for k = zeros(1, 0), end
size(k)
s = struct('p', 1, 'q', 'two');
for [value, name] = s, printf('%s is %s\n', name, class(value)); end
parfor k = 1:2, disp(k), end
