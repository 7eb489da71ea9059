std = "luajit"
read_globals = {"minetest", "vector"}
max_line_length = 100
