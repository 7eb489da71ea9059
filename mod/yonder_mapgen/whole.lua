-- An error stops the server, but the engine still saves the mapchunk as generated, and it would be
-- a hole for ever. So it is deleted, once the engine has let go of it.
local unfinished = {}

minetest.register_on_shutdown(function()
    for minp, maxp in pairs(unfinished) do
        minetest.delete_area(minp, maxp)
    end
end)

---@param generate fun(minp: vector, maxp: vector)
---@return fun(minp: vector, maxp: vector) generate_whole which leaves a mapchunk whole or absent
return function(generate)
    return function(minp, maxp)
        unfinished[minp] = maxp
        generate(minp, maxp)
        unfinished[minp] = nil
    end
end
