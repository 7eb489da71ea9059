std = "luajit"
read_globals = {"minetest", "vector", "VoxelArea", "VoxelManip", "PcgRandom", "SecureRandom",
                "default", "math.round", "string.trim", "table.copy", "table.insert_all",
                "table.indexof", "ItemStack"}
max_line_length = 100
files["mod/yonder_mapgen"] = {read_globals = {"yonder", "PerlinNoise"}}
files["tests/mods/crossroads"] = {read_globals = {"yonder_gate"}}
files["tests/mod"] = {std = "+busted"}
files["tests/mods/gate_trial"] = {read_globals = {"yonder_gate", "dump"}}
