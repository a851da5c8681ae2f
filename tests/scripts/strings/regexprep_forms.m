factor = 3;
disp(regexprep('a1 b2', '(\w)(\d)', '${[upper($1) num2str(factor * str2double($2))]}'));
% The matched text is never read as code, and the shell's and TeX's braces stay text.
disp(regexprep("it's '); error('", '.+', '${upper($0)}'));
disp(regexprep('a', '(a)', '${HOME} ${\pi}$ ${$1}$'));
disp(regexprep('ab', '(?<first>a)', '[$<first>]'));
disp(regexprep('aaa', 'a', 'x', 2));
disp(regexprep('My MY my', 'my', 'our', 'preservecase'));
disp(class(regexp('ab', 'a', 'once', 'forceCellOutput')));
disp(char([956 109]));
disp(char([55357 56832]));
