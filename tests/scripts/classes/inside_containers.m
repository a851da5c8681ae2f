% A class's own disp is for the object alone: inside a cell or a struct it is shown by its properties.
price = Money(3)
list = {price, 2}
record.price = price
celldisp(list)
