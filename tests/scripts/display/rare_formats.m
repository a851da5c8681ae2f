% The formats +, rat and eng, for complex, single and extreme values.
format +
x = [-2i, -1+2i, 0, complex(NaN, 1)]
x = -2i
format rat
x = 1e30
x = single (0.123456)
disp (rats (single ([pi, exp(1), 0.641105153]), 20))
format long eng
x = single (98765.43)
x = single ([-97.34186, 0.6916958, NaN])
format short eng
x = [5.3054e116, -Inf, -1.2191e118]
x = [complex(5.3054e116, -2e119), complex(Inf, 3e117)]
