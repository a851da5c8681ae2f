1;
function y = work (x)
  y = x;
end
profile on
for k = 1:300, work (k); end
profile off
table = profile ("info").FunctionTable;
disp (table(strcmp ({table.FunctionName}, "work")).NumCalls)
disp (profile ("status").ProfilerStatus)
profile clear
disp (numel (profile ("info").FunctionTable))
