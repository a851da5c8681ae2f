down(1);

function down(n)
  down(n + 1);
end
