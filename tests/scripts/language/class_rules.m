values = {1, single(1), int8(1), true, 'a'};
for a = values
  for b = values
    printf('%-8s', class(a{1} + b{1}));
  end
  printf('\n');
end
disp([int8(100) * 2, int8(-100) - 100, uint8(5) / 2])
disp(intmax('int64') - int64(1) == int64(9223372036854775806))
disp(int64(9007199254740993) * 0.5)
disp(class([int16(1), 2.5]))
disp(isreal((1 + 2i) * (1 - 2i)))
disp(typeinfo(2 * eye(3)))
disp(typeinfo(eye(3)(:, [2 3 1])))
