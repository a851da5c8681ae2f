function add = make_tally(total)
  add = @increase;
  function now = increase(by)
    total += by;
    now = total;
  end
end
