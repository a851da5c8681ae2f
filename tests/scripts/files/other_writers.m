% Files that SciPy, hdf5storage and openpyxl wrote.
for file = {'scipy_v7.mat', 'hdf5storage_v73.mat'}
  s = load(file{1});
  printf('%s %s %s %s %s %s %s\n', mat2str(s.a), s.t, s.c{2}, s.s.j, mat2str(s.b), mat2str(s.z), class(s.i));
end
disp([s.r.k])
[numbers, texts] = xlsread('book.xlsx'); disp(mat2str(numbers)); disp(texts{2, 2})
disp(mat2str(readmatrix('book.xlsx', 'Range', 'A4:B5'))); disp(xlsread('book', 'Other')); disp(sheetnames('book.xlsx'){1})
