-- Rolling-window logs: for each key, a sorted set of the admitted requests, scored by time.
-- The caller defines `now`. All times are microseconds, and are formatted with
-- %d because Lua's own conversion to text would round them.
-- Takes five values for each key, and returns three: allowed, remaining, wait.
-- `owed` is requests that an instance has admitted by itself.
local score = string.format('%d', now)

-- A member starts with its time, which is cheaper to read than its score.
local function time_at(key, index)
  local member = redis.call('ZRANGE', key, index, index)[1]
  return member and tonumber(string.sub(member, 1, 16))
end

local function decide(key, limit, window, gap, counting, owed)
  local oldest = time_at(key, '0')
  if oldest and oldest <= now - window then
    redis.call('ZREMRANGEBYSCORE', key, '-inf', string.format('%d', now - window))
    oldest = time_at(key, '0')
  end
  local count = oldest and redis.call('ZCARD', key) or 0

  -- The count tells apart requests of the same microsecond.
  local function add(requests)
    local members = {}
    for i = 1, requests do
      members[2 * i - 1], members[2 * i] = score, string.format('%s:%d', score, count + i)
    end
    redis.call('ZADD', key, unpack(members))
    redis.call('PEXPIRE', key, string.format('%d', window / 1000 + 1))
  end
  if owed > 0 then
    add(owed)
    count = count + owed
  end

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
    add(1)
  end
  return 1, limit - count - 1, (oldest or now) + window - now
end

local answers = {}
for i, key in ipairs(KEYS) do
  local limit, window, gap, counting, owed = unpack(ARGV, 5 * i - 4, 5 * i)
  answers[3 * i - 2], answers[3 * i - 1], answers[3 * i] =
    decide(key, tonumber(limit), tonumber(window), tonumber(gap), counting == '1', tonumber(owed))
end
return answers
