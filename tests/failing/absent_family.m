syms x
