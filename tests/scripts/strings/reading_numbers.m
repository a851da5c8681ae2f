str2double({'1e3', '1,000', ' -2 ', 'x', '1 2'}), str2double('2 - 3i'), str2num('[1 2] * 2')
[values, count, message, next] = sscanf('1 2 x', '%d')
sscanf('1 2 3', '%d', [2 Inf]), sscanf('010 0x1f', '%i')', sscanf('ab,c', '%[^,]'), sscanf('a 5', '%*s %f')
[word, number] = sscanf('age 31', '%s %d', 'C')
