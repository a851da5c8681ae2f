strcmp({'a', 'b'; 'c', 'a'}, 'a'), strcmp(['ab'; 'cd'], {'ab', 'x'}), strcmpi('Yes', 'YES'), strncmp('abc', 'abd', 2)
startsWith({'ab', 'ba'}, {'x', 'a'}), validatestring('r', {'red', 'reddish'})
