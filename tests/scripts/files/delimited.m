csvwrite('m.csv', magic(3)); disp(dlmread('m.csv', ',', 'A2:B3')); disp(size(dlmread('m.csv', ',', 5, 0)))
dlmwrite('z.txt', [pi 1i; NaN 1e20]); printf('%s', fileread('z.txt'));
dlmwrite('z.txt', [1+2i 3], ';'); disp(dlmread('z.txt'))
for text = {"T\na,b\n1,2\n3,4\n", "x,1,2\ny,3,4\n", "hello\nworld x\n", "1 2\n3\n"}
  f = fopen('i.txt', 'w'); fputs(f, text{1}); fclose(f);
  [data, separator, lines] = importdata('i.txt')
end
