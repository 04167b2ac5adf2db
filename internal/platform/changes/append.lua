-- Adds a notice to the stream. The hash has the open announcements, for instances that
-- join later, and the latest time that has been given out for an id, in microseconds.
-- Returns: the entry's id, and the notice.
local stream, hash = KEYS[1], KEYS[2]
local length, lifetime, serial, message = ARGV[1], ARGV[2], ARGV[3], ARGV[4]
local begins, ends, at, most_lead = ARGV[5], ARGV[6], tonumber(ARGV[7]), tonumber(ARGV[8])

if most_lead > 0 then
  local last = tonumber(redis.call('HGET', hash, 'last')) or 0
  -- A clock that is far ahead must not carry every later id with it.
  if last >= at and last < at + most_lead then
    at = last + 1
  end
  redis.call('HSET', hash, 'last', string.format('%d', at))
end

local notice = string.format('%s %d %s', serial, at, message)
local id = redis.call('XADD', stream, 'MAXLEN', '~', length, '*', 'notice', notice)
redis.call('EXPIRE', stream, lifetime)
if begins ~= '' then
  redis.call('HSET', hash, begins, notice)
  redis.call('EXPIRE', hash, lifetime)
elseif ends ~= '' then
  redis.call('HDEL', hash, ends)
end
return {id, notice}
