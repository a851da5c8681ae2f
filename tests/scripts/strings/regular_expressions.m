[first, last, extents, match, tokens, names, rest] = regexp('k=10', '(?<key>\w)=(?<value>\d+)')
regexp('a[b]-c', '[][-]', 'match'), regexp("a\n", 'a$'), regexp('cat concat', '\<cat'), regexp('x{', 'x{')
regexp('ab', '(?<c>a)|(?<c>b)', 'names')(2), regexpi({'Ab', 'c'}, 'a', 'match', 'once')
regexprep('a.b', {'(\w)\.', 'b'}, {'$1\$', '\t'}), regexprep('abc', 'x*', '-', 'emptymatch')
