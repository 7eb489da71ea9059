-- Ships the far terrain that `yonder serve` prepares. docs/protocol.md has the messages and files.

---@param folder string
---@return fun(name: string): any import runs a module there, the first time that it is asked for.
---Each is given this function, as `...`.
local function importer(folder)
    local modules = {}
    local function import(name)
        if modules[name] == nil then
            modules[name] = assert(loadfile(folder .. "/" .. name .. ".lua"))(import) or true
        end
        return modules[name]
    end
    return import
end

local import = importer(minetest.get_modpath("yonder"))

-- For the other mods of this modpack, and no API.
rawset(_G, "yonder", {import = import, importer = importer})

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
