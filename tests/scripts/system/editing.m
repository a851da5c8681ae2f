f = fopen('answer.m', 'w'); fputs(f, "function y = answer\ny = 1;\n"); fclose(f);
disp(answer())
setenv('VISUAL', 'printf "function y = answer\ny = 22;\n" >');
edit answer
disp(answer())
edit('two $words');
disp(isfile('two $words.m'))
disp(strtrim(ls('-1', '*words*')))
try, edit sin; catch failure, disp(failure.message); end
