## -*- texinfo -*-
## @deftypefn  {} {@var{y} =} in_texinfo (@var{x})
## @deftypefnx {} {[@var{y}, @var{n}] =} in_texinfo (@var{x}, @qcode{"all"}, @dots{})
## Doubles @var{x}, as @code{2 * @var{x}} does.  This sentence is long enough
## to be filled into the next line, and has a @strong{bold} word.
##
## @table @asis
## @item @qcode{"all"}
## Every element.
## @end table
##
## @itemize
## @item One.
## @end itemize
##
## @example
## @group
## in_texinfo (@{1@})
##   @result{} 2
## @end group
## @end example
##
## @tex
## $2x$
## @end tex
## @seealso{times, plus}
## @end deftypefn
function y = in_texinfo (x)
  print_usage ();
end
