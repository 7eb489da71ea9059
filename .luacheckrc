std = "luajit"
read_globals = {"minetest", "vector", "VoxelArea"}
max_line_length = 100
