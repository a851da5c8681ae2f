1;
function n = counter ()
  persistent count = 0;
  mlock ();
  n = ++count;
end
counter (); clear counter; disp (counter ())
disp (mislocked ("counter")); munlock ("counter"); disp (mislocked ("counter"))
