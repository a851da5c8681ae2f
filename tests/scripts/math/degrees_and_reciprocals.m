sind ([0 30 90 180 -90 720]), cosd ([90 60 180]), tand ([45 90 180]), [secd(60) cscd(30) cotd(45)], [asind(1) acosd(0.5) acotd(1) asecd(2)]
[sech(1) csch(1) coth(1)], [asec(2) acsc(2) acot(2) asech(0.5) acsch(1) acoth(2)], [sinpi(1) cospi(0.5) sinc(0.5)], rad2deg (deg2rad (30))
