std = "luajit"
read_globals = {"minetest", "vector", "VoxelArea", "VoxelManip", "PcgRandom",
                "math.round", "table.copy", "table.insert_all"}
max_line_length = 100
