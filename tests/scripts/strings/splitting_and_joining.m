[pieces, found] = strsplit('a,,b;c', {',', ';'})
strjoin(strsplit('a  b', ' ', 'CollapseDelimiters', false), '|'), strjoin(ostrsplit('a:b;c', ':;'), {'1', '2'})
[token, rest] = strtok('  one two')
strcat('a ', {'b ', 'c'}, 'd'), char({'one', 'three'}), cellstr(['a '; 'bc'])
