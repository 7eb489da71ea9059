-- The files that the mod shares with `serve`. Names are relative to WORLD/yonder.
local files = {}

files.folder = minetest.get_worldpath() .. "/yonder/"

-- The system's words for a missing file. The sandbox does not pass on the error's number.
local MISSING = select(2, io.open(files.folder .. "no such file", "rb")):match("[^:]*$")

---Opens a file for reading.
---@param name string
---@return file*?
function files.open(name)
    -- Before it allows plain reading, the sandbox resolves the path of every mod, so an open takes
    -- 387 µs in Minetest Game. For a file that may be updated it does not, and takes 23.
    local path = files.folder .. name
    local file, trouble = io.open(path, "r+b")
    if file or trouble:sub(-#MISSING) == MISSING then
        return file
    end
    return (io.open(path, "rb"))
end

---@param name string
---@return boolean
function files.exists(name)
    local file = files.open(name)
    if file then
        file:close()
    end
    return file ~= nil
end

---@param name string
---@return string? contents nil if the file cannot be read
function files.read(name)
    local file = files.open(name)
    if not file then
        return nil
    end
    local contents = file:read("*a")
    file:close()
    return contents
end

---Renames a whole file into place. Unlike `safe_file_write`, it never waits for the disk.
---@param name string in a folder that exists
---@param contents string
---@return boolean? written
---@return string? trouble
function files.write(name, contents)
    local path, draft = files.folder .. name, files.folder .. "draft"
    local file, trouble = io.open(draft, "wb")
    if not file then
        return nil, trouble
    end
    local written, unwritten = file:write(contents)
    local closed, unclosed = file:close()
    if not (written and closed) then
        return nil, draft .. ": " .. (unwritten or unclosed)
    end
    if os.rename(draft, path) then
        return true
    end
    os.remove(path) -- Windows does not rename over a file
    return os.rename(draft, path)
end

return files
