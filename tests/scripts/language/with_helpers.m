function y = with_helpers(x)
  y = hidden_helper(local_helper(x));
end

function y = local_helper(x)
  y = 2 * x;
end
