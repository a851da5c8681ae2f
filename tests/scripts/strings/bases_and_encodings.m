dec2bin([1 5], 4), dec2bin(-3), dec2hex(255), dec2base(10, 'ab'), bin2dec({'1 01', '2'}), num2hex(single(1)), hex2num('4')
unicode2native('你', 'GBK'), native2unicode([97 0 233 0], 'UTF-16LE'), base64_encode(pi), hash('sha1', 'abc')
matlab.lang.makeValidName({'a b', '1-x', 'if'})
