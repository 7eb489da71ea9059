-- Hangs exhibits in sheets, each of which fills a picture. A sheet is a slanting plane of whole
-- nodes, so that the view from its front shows three sides of a cube, and that from its back the
-- other three.
local layout = {WIDTH = 1920, HEIGHT = 1080, FOV = 30}

local COLUMN, HALF_ROW = vector.new(2, 0, -1), vector.new(0, 1, 1)
local FORWARD = vector.new(1, -2, 2) / 3
local RIGHT = COLUMN:normalize()
local UP = FORWARD:cross(RIGHT)
local COLUMNS, ROWS, COLUMNS_APART = 20, 9, 40
local PIXELS_A_NODE = 38
local DISTANCE = layout.HEIGHT / 2 / PIXELS_A_NODE / math.tan(math.rad(layout.FOV / 2))

local function place_of(sheet, column, half_row)
    local slant = math.round(-half_row * HALF_ROW:dot(RIGHT) / COLUMN:length())
    return sheet.centre + COLUMN * (column + slant) + HALF_ROW * half_row
end

local function add_sheet(sheets)
    local centre = vector.new(0, 40, 0) + COLUMN * (#sheets * COLUMNS_APART)
    table.insert(sheets, {centre = centre, exhibits = {}})
    return sheets[#sheets]
end

-- Gives each exhibit a `place`. A large one takes two rows and two columns.
function layout.sheets_of(exhibits)
    local sheets = {}
    local sheet, row = add_sheet(sheets), 0
    for cells = 2, 1, -1 do
        local column = 0
        for _, exhibit in ipairs(exhibits) do
            if (exhibit.large and 2 or 1) == cells then
                if column + cells > COLUMNS then
                    column, row = 0, row + cells
                end
                if row + cells > ROWS then
                    sheet, row = add_sheet(sheets), 0
                end
                exhibit.place = place_of(sheet, column + cells - 1 - COLUMNS / 2,
                                         ROWS - 2 * row - cells)
                exhibit.cells = cells
                table.insert(sheet.exhibits, exhibit)
                column = column + cells
            end
        end
        row = row + cells
    end
    return sheets
end

-- `side` is 1 for the front and -1 for the back. Angles are as Yonder takes them.
function layout.view_of(sheet, side)
    local forward = FORWARD * side
    local view = {
        eye = sheet.centre - forward * DISTANCE,
        yaw = math.deg(math.atan2(-forward.x, forward.z)),
        pitch = math.deg(math.asin(forward.y)),
        exhibits = {},
    }
    for i, exhibit in ipairs(sheet.exhibits) do
        local offset = (exhibit.place - sheet.centre) * PIXELS_A_NODE
        local width = exhibit.cells * COLUMN:length() * PIXELS_A_NODE
        local height = exhibit.cells * 2 * HALF_ROW:dot(UP) * PIXELS_A_NODE
        view.exhibits[i] = {
            name = exhibit.name,
            control = exhibit.becomes ~= nil,
            left = math.round((layout.WIDTH - width) / 2 + side * offset:dot(RIGHT)),
            top = math.round((layout.HEIGHT - height) / 2 - offset:dot(UP)),
            width = math.floor(width),
            height = math.floor(height),
        }
    end
    return view
end

-- The corners of the box that holds a sheet, with air around it.
function layout.bounds_of(sheet)
    local reach = vector.new(32, 20, 32)
    return sheet.centre - reach, sheet.centre + reach
end

return layout
