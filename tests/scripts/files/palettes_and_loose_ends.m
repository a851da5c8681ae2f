% Indexed and logical images come back as they went.
for name = {'indexed.bmp', 'indexed.gif', 'indexed.png'}
  imwrite(uint8([3 1 3; 0 7 2]), (0:7)' * [10 20 30] / 255, name{1});
  [indices, map] = imread(name{1});
  disp(indices)
  disp(round(255 * map(4, :)))
  delete(name{1});
end
imwrite(logical([1 0; 0 1]), 'mask.bmp');
disp(imread('mask.bmp'))
delete mask.bmp

columns = textscan(sprintf('1,2,3\n4,5,'), '%f%f%f', 'Delimiter', ',');
disp(columns{3})
columns = textscan(sprintf('1,2,3\n4,'), '%f%f%f', 'Delimiter', ',');
disp([columns{2}; columns{3}])
columns = textscan('1.5D+02 3 2d-1', '%f');
disp(columns{1})

id = fopen('gaps.txt', 'w');
fprintf(id, 'a,b,c\n1,2,3\n4,,6\n');
fclose(id);
disp(textread('gaps.txt', '', 'delimiter', ',', 'headerlines', 1))
delete gaps.txt
