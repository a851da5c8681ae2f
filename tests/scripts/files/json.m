disp(jsonencode({pi, 1e-7, Inf, [], '', {}, true, int8([1 2]), ['ab'; 'cd'], reshape(1:8, 2, 2, 2), "é\t"}))
disp(jsonencode(struct('a', [1 2], 'b', {{}}), 'PrettyPrint', true))
disp(jsonencode([NaN 1], 'ConvertInfAndNaN', false))
for text = {'[]', '[true, false]', '[true, 1]', '[[1, 2], [3]]', '[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]', ...
            '[{"a": 1}, {"b": 2}]', '[NaN, -Infinity, null]', '{"": 1, "a-b": "NaN", "a b": 3}'}
  value = jsondecode(text{1})
end
try, jsondecode('[1,'); catch failure, disp(failure.message); end
