disp(“hello”)
