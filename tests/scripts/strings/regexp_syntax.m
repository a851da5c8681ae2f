show = @(varargin) printf('%s\n', strjoin(regexp(varargin{:}, 'match'), '|'));
show('a+b a+++b', '\Qa+\E+b');
show("a\tb a b a\nb", 'a\hb');
show('aab a', '\Ga');
show('abab abba', '(a)(b)\g{-1}\g1');
show('é1a', '\pL');
show('BAB', '\101|[\102]');
show('abab', '(ab)(?1)');
show('aa bb ab', '(?|(a)|(b))\1');
show('<a> b>', '(<)?\w(?(1)>)');
show('ab c', '(?(?=a)ab|c)');
show('a b', '(?x) a \  b # (not a group');
show('f(a(b)c) + (d', '\((?:[^()]|(?R))*\)');
disp([isempty(regexp("a\n\n", 'a\Z')), regexp("a\n", 'a\Z'), regexp("b\na\n", 'a$|b$')]);
disp(numel(regexp("one\r\ntwo\nthree", '\R', 'split')));
disp(regexp(char([66 1]), '\cA'));
% Each character of a repetition is a choice for the backtracking engine, which holds a million.
disp(numel(regexp(repmat('ab', 1, 6e5), '(a)[ab]*\1', 'match', 'once')));
