c = textscan("1 2\n3 4\n5\n", '%f %f')
c = textscan("1 2\n3 4", '')
c = textscan("a,,b\nc, d ,e", '%s %s %s', 'Delimiter', ','); disp(c{2})
c = textscan('abc12', '%2c%[a-z]%d8')
c = textscan('L1 L2', 'L%f'); disp(c{1}')
c = textscan("1 2 junk\n3 4 x y", '%f %f %*[^\n]'); disp([c{:}])
c = textscan("# note\n1;NA\n2;3\n", '%f%f', 'Delimiter', ';', 'CommentStyle', '#', 'TreatAsEmpty', 'NA', 'EmptyValue', -1); disp([c{:}])
try, textscan('1 x', '%f %f', 'ReturnOnError', 0); catch failure, disp(failure.message); end
[names, numbers] = strread('a 1 b 2', '%s %d')
