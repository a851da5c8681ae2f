output_precision(3); pi, [pi 10]
format; fixed_point_format(true); [100.5 2]
fixed_point_format(false); split_long_rows(false); 1:30
format rat; [0.5 pi; 2 -0.2]
format +; [1 -1 0]
format long; [style, spacing] = format()
