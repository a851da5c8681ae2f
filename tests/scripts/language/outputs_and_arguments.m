1;
function [first, varargout] = spread(varargin)
  printf('%d in, %d out, first wanted: %d\n', nargin, nargout, isargout(1));
  first = numel(varargin);
  varargout = varargin;
end
function y = with_default(x, by = 10)
  y = x * by;
end
spread();
[n, a, b] = spread('x', 2)
[~, a] = spread(7)
[c{1:2}] = spread(5)
disp([with_default(2), with_default(2, 3), nargin('spread'), nargout('spread')])
