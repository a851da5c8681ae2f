function tests = sampleTest
  tests = functiontests (localfunctions);
end
function setupOnce (testCase)
  testCase.TestData.base = 10;
end
function setup (testCase)
  testCase.TestData.base += 1;
end
function teardownOnce (testCase)
  printf ('[base %d]', testCase.TestData.base);
end
function testPasses (testCase)
  testCase.addTeardown (@printf, '[%s]', 'torn down');
  verifyEqual (testCase, testCase.TestData.base, 11);
  testCase.verifyEqual ({pi, NaN}, {3.14, NaN}, 'AbsTol', 0.01);
  verifyEqual (testCase, 1e-9 * [1 2], 1e-9 * [1.001 2], 'RelTol', 0.01, 'tiny');
  verifyNotEqual (testCase, single (1), 1);
  verifySize (testCase, ones (2, 3), [2 3]);
  verifyNumElements (testCase, 'abc', 3);
  verifyClass (testCase, {}, 'cell');
  assertLessThan (testCase, [1 2], 3);
  verifySubstring (testCase, 'octave', 'tav');
  verifyEmpty (testCase, []);
  verifyError (testCase, @() error ('my:id', 'no'), 'my:id');
  verifyError (testCase, @() error ('no'), ?MException);
  verifyWarning (testCase, @() warning ('my:id', 'careful'), 'my:id');
  verifyWarningFree (testCase, @() 1);
end
function testGoesOn (testCase)
  verifyEqual (testCase, [1 2], [1 3], 'second element');
  verifyTrue (testCase, 1);
end
function testStops (testCase)
  assertEqual (testCase, int8 (1), 1);
  disp ('not reached')
end
function skippedTest (testCase)
  assumeFail (testCase);
end
function testThrows (testCase)
  error ('out of cheese');
end
