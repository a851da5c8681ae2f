f = fopen('l.txt', 'w+'); fputs(f, "ab\r\ncd\n"); frewind(f);
[line, count] = fgetl(f)
disp(feof(f)); disp(double(fgets(f))); disp(feof(f)); disp(fgetl(f))
disp(fseek(f, 100, 'bof')); disp(ftell(f))
frewind(f); [block, count] = fread(f, [2 Inf])
frewind(f); disp(fread(f, 4, '2*uint8', 1)')
fseek(f, 1, 'bof'); fputs(f, 'X'); frewind(f); disp(fgetl(f))
disp(fopen('all') == f); fclose(f);
f = fopen('n.bin', 'w', 'ieee-be'); fwrite(f, [300 -1 2.6]); fwrite(f, 258, 'int16'); fclose(f);
disp(double(fileread('n.bin')))
for call = {'fgetl(9)', 'fclose(f)', 'fopen("x", "q")', 'fprintf(-1, "a")'}
  try, eval(call{1}); catch failure, disp(failure.message); end
end
