-- Ships the far terrain that `yonder serve` prepares. docs/protocol.md has the messages and files.
local folder = minetest.get_modpath("yonder")
local modules = {}

---Runs a module the first time that it is asked for. Each is given this function, as `...`.
---@param name string
---@return any
local function import(name)
    if modules[name] == nil then
        modules[name] = assert(loadfile(folder .. "/" .. name .. ".lua"))(import) or true
    end
    return modules[name]
end

import("recipe_watch")
import("streams")
import("edits")
import("operator")

-- Its channel is public, so it is not joined until the operator asks for that.
local grant = import("grant")
grant.on_review(function()
    if grant.settings and grant.settings.goanna then
        import("goanna")
    end
end)
