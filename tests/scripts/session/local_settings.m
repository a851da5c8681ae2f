1;
function briefly ()
  output_precision (3, 'local');
  print_empty_dimensions (false, 'local');
  x = {pi, []}
  error ('stopped');
end
try, briefly (); end
x = {pi, []}
