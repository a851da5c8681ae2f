m = containers.Map({'b', 'a'}, [1 2])
keys(m), values(m, {'b'}), isKey(m, {'a', 1}), remove(m, 'a'); m.Count
both = [m; containers.Map({'b', 'c'}, [5 6])]; cell2mat(values(both))
try, values(m, {'z'}), catch problem, disp(problem.message), end
