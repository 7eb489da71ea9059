-- Who may do what with a gate. A protection mod decides, by its base.
local access = {}

---@param gate Gate
---@param name string a player's
---@return boolean
function access.may_change(gate, name)
    return not minetest.is_protected(gate.base, name)
end

---Sharing lapses when the land passes to someone else.
---@param gate Gate
---@return boolean
function access.is_shared(gate)
    return gate.shared_by ~= nil and access.may_change(gate, gate.shared_by)
end

---Whether a player may read its address, dial from it or to it, and arrive at it.
---@param gate Gate
---@param name string
---@return boolean
function access.may_use(gate, name)
    return access.is_shared(gate) or access.may_change(gate, name)
end

return access
