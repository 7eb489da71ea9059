-- Shares out the mod's time. All of its work is done by workers, which take short turns in a ring
-- for as long as this tick's budget lasts. A tick runs from one globalstep to the next, so it
-- includes the callbacks between them.
local import = ...
local Queue = import("queue")

---Does about one turn of work, and returns true if it could go on at once.
---@alias Worker fun(): boolean?

local schedule = {}

-- No turn starts after the budget is spent. What is left of 2 ms is for the last one to end in:
-- in bench/crowd, one in a hundred runs over by 0.7 ms.
-- A single player's ticks hold up nobody else, and that player is waiting for the horizon.
local BUDGET_US = minetest.is_singleplayer() and 20000 or 1000
local TURN_US = 200 -- unless no other worker is waiting
local MAX_WORKERS = 2 ^ 20 -- each is in a ring only once, so this is never reached
local REMEMBERED_TICKS = 4096

local now_us = minetest.get_us_time

local chores = {}
local chore_ring, player_ring = Queue.new(MAX_WORKERS), Queue.new(MAX_WORKERS)
local waiting = {} ---@type table<Worker, true>

local spent_us = 0 -- in this tick, up to `entered_us`
local entered_us = 0
local turn_end_us = 0
local history_us, history_ticks = {}, 0

---How many ticks have ended.
schedule.ticks = 0

local function enter(ring, worker)
    if not waiting[worker] then
        waiting[worker] = true
        ring:push(worker)
    end
end

local function take_turns(ring, budget_us)
    local end_us = entered_us + budget_us - spent_us
    while ring.length > 0 do
        local start_us = now_us()
        if start_us >= end_us then
            return
        end
        local worker = ring:pop()
        turn_end_us = ring.length == 0 and end_us or math.min(start_us + TURN_US, end_us)
        waiting[worker] = nil
        if worker() then
            enter(ring, worker)
        end
    end
end

---Gives turns to a player's worker until it has no more to do. Waking it twice changes nothing.
---@param worker Worker
function schedule.wake(worker)
    enter(player_ring, worker)
end

---Wakes a worker at the start of each tick. Chores go first, for up to half of the budget.
---@param worker Worker
function schedule.add_chore(worker)
    table.insert(chores, worker)
end

---For a worker that loops over small jobs.
---@return boolean
function schedule.turn_is_over()
    return now_us() >= turn_end_us
end

---Makes a worker of a long job that calls `pause` now and then. Once the job has ended, the next
---turn starts it again.
---@param job fun()
---@return Worker
function schedule.in_turns(job)
    return coroutine.wrap(function()
        while true do
            job()
            coroutine.yield(false)
        end
    end)
end

---Waits for the job's next turn, if this one is over. Outside `in_turns` it does nothing.
function schedule.pause()
    if coroutine.running() and schedule.turn_is_over() then
        coroutine.yield(true)
    end
end

---Wraps a callback of the engine's, so that its time is counted. Workers that it wakes run at once
---if the budget allows, which saves their players the wait for the next tick.
---@param callback function must itself take next to no time
---@return function
function schedule.counted(callback)
    return function(...)
        entered_us = now_us()
        callback(...)
        take_turns(player_ring, BUDGET_US)
        spent_us = spent_us + now_us() - entered_us
    end
end

---The time that the latest ticks took.
---@return number[] sorted_us
function schedule.history()
    local sorted_us = table.copy(history_us)
    table.sort(sorted_us)
    return sorted_us
end

function schedule.forget_history()
    history_us, history_ticks = {}, 0
end

local function end_tick()
    history_us[history_ticks % REMEMBERED_TICKS + 1] = spent_us
    history_ticks = history_ticks + 1
    schedule.ticks = schedule.ticks + 1
    spent_us = 0
end

minetest.register_globalstep(function()
    entered_us = now_us()
    end_tick()
    for _, chore in ipairs(chores) do
        enter(chore_ring, chore)
    end
    take_turns(chore_ring, BUDGET_US / 2)
    take_turns(player_ring, BUDGET_US)
    take_turns(chore_ring, BUDGET_US)
    spent_us = now_us() - entered_us
end)

return schedule
