% Forms that generated calls found.
show = @(x) printf('%s %s\n', class(x), mat2str(x));
show(ismember(single(1.5), int32(2))), show(setdiff([true false], 3))
show(size(intersect([1 2; 3 4], [], 'rows'))), show(setxor(zeros(0, 3), [2 1]))
show(blkdiag(2.5, int8([1 2]))), show(vander(int32([2 3]))), show(size(vech([]))), show(cplxpair(int8([3 1])))
show(size([{1}, struct('a', {})])), show(size(cell2mat([]))), show(cellfun('isempty', {}))
show(size(accumarray(zeros(0, 1), [], [2 1], @(x) {x}))), show(size(circshift([], [1 2 2])))
show(hist(reshape(1:8, 2, 2, 2), 2)), show(movmedian(int8([5 -3 8]), 2)), show(movmean([1i 3 5], 2))
show(mod(single(2), 0.1)), show(max([1i -1 1])), show(cummin([1i 1 -1i])), show(beta(-2, NaN))
printf('%.6f\n', imag(atan(1e-9 + 1i)), abs((20 - 30i) ^ -750), vecnorm([]))

show(polyreduce([0; 2; 1])), show(size(polyint([]))), show(roots(single([1 2]))), show(size(residue([1 2], 3)))
show(size(fftconv([1; 2; 3], [1 2]))), show(size(conv2(ones(2, 3), zeros(0, 3)))), show(size(interpft(2, 3)))
for method = {'previous', 'next', 'nearest'}
  show(interp1([7 4 2 1], [2 7 1 8], [1 1.5 2 3 5 5.5 7], method{1}))
end
printf('%.4f\n', interp1(1:4, [1 NaN 2 3], 2.5, 'spline'), interp2([4 -2 7; 1 5 1], 1.5, 1, 'cubic'))
show(interp2(magic(4), 2, [1 1.5])), show(size(interp3(ones(2, 3, 2), 1.5, [1.5 2], [1 2])))
show(linspace(-1, 1, 5)), show(linspace(0, 3i, 4)), show(size(legendre(0, [0.1 0.2; 0.3 0.4])))

disp(num2str([1+2i 3-4i; 5 6i], '%5.2f')), disp(num2str(1.5 - 2i, '%.1f')), disp(num2str(int32([1 -200 3]), 10))
disp(num2str(uint16(12345), 2)), disp(mat2str(single(0.1))), disp(int2str(-0.25))
disp(['[' rat(3) '][' rat(-0.25) '][' rats(0) ']']), disp(sprintf('%s|', [65 66 NaN 67]))
disp(strjoin(matlab.lang.makeValidName({' a', 'Total Sales ', 'a 1', 'a - b'}), ','))
disp(strtok(' one two', '')), show(size(deblank(char(zeros(1, 0))))), show(size(hex2num({'40', '3f'})))
show(size(regexp('hello', 'l+', 'tokens', 'once'))), show([strfind({"abab", "b"}, {"b"}){:}])
celldisp({1})
show(double([65.7 'a' -1])), printf('%.4f\n', interp2([4 1 2; 0.5 3 -1; 2 7 9], 1.2, 1.5, 'pchip'))
[~, ~, W] = eig([4 1 2; 0.5 3 -1; 2 7 9]); printf('%.4f ', abs(real(W))), disp('')
