% The encoding of a file is named for a call or a folder, and is never guessed.
1;
function put(name, bytes)
  f = fopen(name, 'w'); fwrite(f, bytes); fclose(f);
end
function bytes = got(name)
  f = fopen(name); bytes = fread(f)'; fclose(f);
end
for pair = {'cp936', 'cp932', 'cp949', 'cp950', 'cp437', 'windows-1252', 'UTF-16', 'UTF-32LE'; '温', '温', '한', '溫', 'é', '€', 'é', 'é'}
  f = fopen('t.txt', 'w', 'native', pair{1}); fprintf(f, '%s\n', pair{2}); fclose(f);
  f = fopen('t.txt', 'a', 'native', pair{1}); fprintf(f, '7'); fclose(f);
  f = fopen('t.txt', 'r', 'native', pair{1});
  line = fgetl(f); place = ftell(f); number = fscanf(f, '%d'); fclose(f);
  printf('%s %s %s %d %d\n', pair{1}, mat2str(got('t.txt')), line, place, number);
end
f = fopen('t.txt', 'w', 'native', 'US-ASCII');
try, fputs(f, 'é'); catch failure, disp(failure.message); end
fclose(f);
disp(native2unicode([254 255 0 97], 'UTF-16'));

put('wide.csv', [255 254 unicode2native("é,1\nb,2\n", 'UTF-16LE')]);
f = fopen('wide.csv'); columns = textscan(f, '%s%f', 'Delimiter', ','); fclose(f);
printf('%s %s\n', columns{1}{1}, mat2str(columns{2}));

warning('error', 'mini-octave:encoding');
put('cost.csv', [double("1,"), 163, double("12\n")]);
for reader = {@readmatrix, @load, @csvread, @importdata, @fileread, @readlines, @(name) fgetl(fopen(name)), ...
              @(name) textscan(fopen(name), '%f%f', 'Delimiter', ',')}
  try, reader{1}('cost.csv'); catch failure, disp(strtok(failure.message, ';')); end
end
disp(readmatrix('cost.csv', 'Encoding', 'cp1252'));

mkdir lab
put('lab/.oct-config', "encoding=GBK\r\n");
put('lab/greeting.m', unicode2native("disp('你好')", 'GBK'));
run lab/greeting.m
writecell({'温度', 1}, 'lab/t.csv');
printf('%s %s', mat2str(got('lab/t.csv')), fileread('lab/t.csv'));
disp(dir_encoding('lab', 'latin1')); disp(dir_encoding('lab', 'delete')); disp(dir_encoding('lab'));
