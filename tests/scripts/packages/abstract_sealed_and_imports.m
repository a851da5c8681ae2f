% A class with an undefined abstract method makes no objects, and a sealed one has no subclasses.
1;
function t = imported ()
  import steam.boil
  f = @(p) boil (p);
  t = 0;
  for k = 1:2000, t += f (1) + boil (1); end
end
try, AbstractShape (); catch e, disp (e.message); end
try, BeyondSquare (); catch e, disp (e.message); end
disp (area (SealedSquare ()))
disp ([?SealedSquare < ?AbstractShape, ?SealedSquare == metaclass(SealedSquare ()), ?AbstractShape <= ?SealedSquare])
printf ('%d %d\n', imported (), exist ('boil'));
