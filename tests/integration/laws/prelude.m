rand ('state', 1); randn ('state', 1); warning ('off', 'all');

% Prints the name unless `got` is within `tolerance` of `wanted`, relative to its size or to 1.
function holds (name, got, wanted, tolerance)
  gap = Inf;
  if (numel (got) == numel (wanted))
    gap = norm (got(:) - wanted(:), Inf) / max (norm (wanted(:), Inf), 1);
  end
  if (! (gap <= tolerance))
    printf ('%s: off by %.1e\n', name, gap);
  end
end

% A law's name, with the parameters of the case.
function text = at (name, varargin)
  text = [name, sprintf(' %g', varargin{:})];
end

