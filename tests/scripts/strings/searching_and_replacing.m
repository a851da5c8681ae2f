strfind('aaaa', 'aa'), strfind('aaaa', 'aa', 'overlaps', false), strfind({'ab', 'c'}, 'b'), index('abab', 'b', 'last')
strrep('aaa', 'aa', 'b'), strrep({'a', 'b'}, {'a', 'b'}, {'x', 'y'}), erase('hello', {'l', 'h'}), substr('hello', 2, -1)
