['[' strtrim(sprintf(' a\t\n')) deblank(' b ') ']'], strtrim(['  a '; ' b  ']), strjust('ab    ', 'center')
upper({'é1', 'b'}), isalpha('a中1'), isspace("a\tb"), untabify("a\tb", 4)
