% Copyright nobody

function y = documented (x)
  % DOCUMENTED doubles a number.
  %
  %   y = documented (x)
  y = 2 * x;
end

%!shared base
%! base = 4;
%!function y = helper (x)
%!  y = x + 1;
%!endfunction
%!assert (documented (base), 8)
%!test
%! base = helper (base);
%!assert (base, 5)
%!error <undefined> documented ()
%!error id=my:id error ("my:id", "text")
%!warning <careful> warning ("be careful")
%!error <other> error ("text")
%!test
%! assert (documented (1), 3)
