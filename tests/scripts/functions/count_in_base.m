function n = count_in_base ()
  n = numel (evalin ('base', 'grown'));
end
