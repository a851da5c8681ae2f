disp(1_000), disp(1d2), disp(class(0x100)), disp(0xFFs8), disp(0b101), disp(2i)
disp(double("\x41\101\t\"")), disp('it''s')
%{
disp('hidden')
%{
%}
%}
disp(__LINE__)
