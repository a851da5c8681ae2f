[passed, total] = test ("documented", "quiet")
ok = test ("documented", "quiet")
