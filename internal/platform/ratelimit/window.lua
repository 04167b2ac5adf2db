-- Rolling-window logs: for each key, a sorted set of the admitted requests, scored by time.
-- The caller defines `now`. All times are microseconds, and are formatted with
-- %d because Lua's own conversion to text would round them.
-- Takes four values for each key, and returns three: allowed, remaining, wait.
local score = string.format('%d', now)

-- A member starts with its time, which is cheaper to read than its score.
local function time_at(key, index)
  local member = redis.call('ZRANGE', key, index, index)[1]
  return member and tonumber(string.sub(member, 1, 16))
end

local function decide(key, limit, window, gap, counting)
  local oldest = time_at(key, '0')
  if oldest and oldest <= now - window then
    redis.call('ZREMRANGEBYSCORE', key, '-inf', string.format('%d', now - window))
    oldest = time_at(key, '0')
  end
  local count = oldest and redis.call('ZCARD', key) or 0

  local wait = 0
  if count >= limit then
    wait = time_at(key, count - limit) + window - now
  end
  if count > 0 and gap > 0 then
    wait = math.max(wait, time_at(key, '-1') + gap - now)
  end
  if wait > 0 then
    return 0, math.max(0, limit - count), wait
  end

  if counting then
    -- The count tells apart requests of the same microsecond.
    redis.call('ZADD', key, score, string.format('%s:%d', score, count))
    redis.call('PEXPIRE', key, string.format('%d', window / 1000 + 1))
  end
  return 1, limit - count - 1, (oldest or now) + window - now
end

local answers = {}
for i, key in ipairs(KEYS) do
  local limit, window, gap, counting = unpack(ARGV, 4 * i - 3, 4 * i)
  answers[3 * i - 2], answers[3 * i - 1], answers[3 * i] = decide(key, tonumber(limit), tonumber(window), tonumber(gap), counting == '1')
end
return answers
