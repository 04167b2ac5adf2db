-- A rolling-window log: a sorted set of the admitted requests, scored by time.
-- The caller defines `now`. All times are microseconds, and are formatted with
-- %d because Lua's own conversion to text would round them.
-- Returns: allowed, remaining, wait.
local key, limit, window, gap = KEYS[1], tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local counting = ARGV[4] == '1'

-- A member starts with its time, which is cheaper to read than its score.
local function time_at(index)
  local member = redis.call('ZRANGE', key, index, index)[1]
  return member and tonumber(string.sub(member, 1, 16))
end

local oldest = time_at('0')
if oldest and oldest <= now - window then
  redis.call('ZREMRANGEBYSCORE', key, '-inf', string.format('%d', now - window))
  oldest = time_at('0')
end
local count = oldest and redis.call('ZCARD', key) or 0

local wait = 0
if count >= limit then
  wait = time_at(count - limit) + window - now
end
if count > 0 and gap > 0 then
  wait = math.max(wait, time_at('-1') + gap - now)
end
if wait > 0 then
  return {0, math.max(0, limit - count), wait}
end

if counting then
  local score = string.format('%d', now)
  -- The count tells apart requests of the same microsecond.
  redis.call('ZADD', key, score, string.format('%s:%d', score, count))
  redis.call('PEXPIRE', key, ARGV[5])
end
return {1, limit - count - 1, (oldest or now) + window - now}
