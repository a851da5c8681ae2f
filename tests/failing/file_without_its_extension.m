csvwrite('Scores.txt', [1 2]);
load scores
