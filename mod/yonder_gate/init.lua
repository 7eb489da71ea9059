-- Ring gates. docs/gates.md has the rules and the API.
local folder = minetest.get_modpath("yonder_gate")

-- Each module is given `import` and this folder, as `...`. The mod `yonder` loads after this one,
-- so its importer cannot be borrowed.
local modules = {}
local function import(name)
    modules[name] = modules[name]
        or assert(loadfile(folder .. "/" .. name .. ".lua"))(import, folder) or true
    return modules[name]
end

local links = import("links")
local registry = import("registry")

import("nodes")
import("crafts")
import("patrol")
import("command")
import("running")

rawset(_G, "yonder_gate", {
    constants = import("constants"),
    build = import("frame").build,
    dial = links.dial,
    hang_up = links.hang_up,
    ticks = links.ticks,
    each = registry.each,
    register_on_change = registry.register_on_change,
    register_hider = import("preview").register_hider,
    trouble = registry.trouble,
})
