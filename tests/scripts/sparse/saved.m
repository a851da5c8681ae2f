% Sparse matrices come back from each format as they went, with assignments that were made just before.
R = sparse([1 0; 0 2.5; 0 0]); R(3, 4) = -1; C = R * (1 + 2i); L = R > 0; E = sparse(2, 3);
file = tempname();
for format = {'-text', '-binary', '-v6', '-v7'}
  save(format{1}, file, 'R', 'C', 'L', 'E');
  back = load(file);
  printf('%s %s, %s, %s, %d\n', format{1}, typeinfo(back.R), typeinfo(back.C), class(back.L), ...
         isequal({back.R, back.C, back.E}, {R, C, E}));
end
delete(file);
