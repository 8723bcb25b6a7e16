-- Run by the Lua that glassc has compiled.

local function counter(step)
  local count = 0
  return function()
    count = count + step
    return count
  end
end
local ones, tens = counter(1), counter(10)
print('closures', ones(), tens(), ones(), tens())

print('format', ('%5d|%-4s|%.3f|%x|%g|%q'):format(42, 'ab', math.pi, 255, 1e20, 'a"b'))
print('patterns', ('one two three'):gsub('(%w)(%w*)', function(first, rest)
  return first:upper() .. rest
end))
print('pack', string.unpack('<i3d', string.pack('<i3d', -70000, 0.25)))
print('numbers', 7 // -2, 7 % -2, 2 ^ 10, 1 << 62, math.maxinteger + 1, tonumber('0x1p4'), utf8.char(0x4e2d))

local values, seed = {}, 1
for i = 1, 2000 do
  seed = (seed * 1103515245 + 12345) % 2147483648
  values[i] = seed % 10007
end
table.sort(values, function(a, b)
  return a > b
end)
for i = 2, #values do
  assert(values[i - 1] >= values[i])
end
print('sort', table.concat(values, ' ', 1, 5))

local squares = coroutine.wrap(function(limit)
  for i = 1, limit do
    pcall(coroutine.yield, i * i)
  end
  return 'done'
end)
print('coroutines', squares(3), squares(), squares(), squares())

print('pcall', pcall(error, 'plain'))
print('pcall', pcall(function()
  return #nil
end))
local function endless()
  return 1 + endless()
end
print('overflow', select(2, pcall(endless)):match('stack overflow'))

local vector = {}
vector.__add = function(a, b)
  return setmetatable({ x = a.x + b.x }, vector)
end
local sum, finalised = setmetatable({ x = 0 }, vector), false
setmetatable({}, {
  __gc = function()
    finalised = true
  end,
})
for i = 1, 20000 do
  sum = sum + { x = i }
end
collectgarbage()
print('metatables', sum.x, finalised)
print('dump', load(string.dump(load('return ... * 2')))(21))
