s = struct('b', {1, 2}, 'a', 'x'); size(s), size(struct2cell(s)), isfield(s, {'a', 'z'})
[t, order] = orderfields(setfield(s(2), 'c', 'd', 3))
getfield(t, 'c', 'd'), fieldnames(rmfield(t, {'a', 'c'}))
people = cell2struct({'Ann', 31; 'Bob', 45}, {'name', 'age'}, 2); [people.age]
