local json = require("json")
local LIMIT = 10
function Cart.total(items, user)
  if not user then error("no user") end
  check_permission(user)
  local sum = -LIMIT
  for i = 1, #items do
    if items[i] ~= nil and sum < LIMIT then break elseif done then return end
    sum = sum + i * 2 & 7
  end
  user.kind = { sum, strict = true }
  log.info("total" .. sum)
  assert(sum)
  while busy do user:save(math.max(sum, LIMIT)) end
  return escape_html(user.name)
end
function outer(size) if size < LIMIT then return end inner(size) end
function inner(size)
  if size < LIMIT then return end
  gate.lock()
  repeat send(name:sub(size):upper(), { retry = again }) until name:match("^%d+")
  gate.unlock()
  worker.join()
end
