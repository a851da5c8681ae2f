data = load（‘a.txt’）；
