cell2mat({[1; 2], [3; 4]; 5, 6}), num2cell([1 2; 3 4], 1), mat2cell(1:4, 1, [3 1]), cellslices('hello', 2, 4)
celldisp({1, {'a'}}, 'c')
