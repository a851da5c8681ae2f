A = reshape (1:6, 2, 3);
flip (A), fliplr ({1, 'b'}), rot90 (A, 2), rot90 (A, 3), rotdim (A), circshift (A, [1 -1]), circshift ('abcd', 5)
circshift ([], 1)
