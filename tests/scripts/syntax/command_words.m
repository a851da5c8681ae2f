disp hello, disp 'two words' % not this
disp -5
disp 你好
strcat a(1, 2) b
