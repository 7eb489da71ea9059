std = "luajit"
read_globals = {"minetest", "vector", "VoxelArea", "VoxelManip", "PcgRandom", "default",
                "math.round", "table.copy", "table.insert_all"}
max_line_length = 100
