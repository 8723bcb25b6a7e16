-- Drives a second, real Neovim with the plugin on its runtime path, by typing into it.

local M = {}

--- Generous, for a busy machine: a wait ends as soon as it is met.
local PATIENCE_MS = 30000

local plugin = vim.fs.dirname(vim.fs.dirname(vim.fs.abspath(debug.getinfo(1, 'S').source:sub(2))))
local server = vim.fn.exepath(vim.env.GLASSC or 'glassc')
local channel, folder, search_path
local failures = 0

--- Evaluates a Lua expression in the editor.
---@param expression string
function M.lua(expression, ...)
  return vim.rpcrequest(channel, 'nvim_exec_lua', 'return ' .. expression, { ... })
end

---@param keys string
function M.type(keys)
  vim.rpcrequest(channel, 'nvim_feedkeys', vim.keycode(keys), 't', false)
end

--- Changes a file behind the editor's back.
---@param file string
---@param lines string[]
function M.write(file, lines)
  local path = vim.fs.joinpath(folder, file)
  vim.fn.mkdir(vim.fs.dirname(path), 'p')
  vim.fn.writefile(lines, path)
end

--- Waits until what `probe` sees matches a Lua pattern, or with `absent`, until it does not.
---@param probe fun(): string
---@param pattern string
---@param absent boolean?
function M.expect(probe, pattern, absent)
  local seen
  local deadline = vim.uv.now() + PATIENCE_MS
  repeat
    seen = probe()
    if (seen:find(pattern) == nil) == (absent or false) then
      return
    end
    vim.wait(50)
  until vim.uv.now() > deadline
  error(('expected %s%q in:\n%s\nmessages: %s'):format(absent and 'no ' or '', pattern, seen, M.messages()), 2)
end

--- Makes a probe of a Lua expression, in which `buf` and `win` are those of the window whose name matches.
---@param expression string
---@param name string?
---@return fun(): string
function M.probe(expression, name)
  local find = [[vim.iter(vim.api.nvim_list_wins()):find(function(win)
    return vim.api.nvim_buf_get_name(vim.api.nvim_win_get_buf(win)):find(name)
  end)]]
  local code = [[(function(name)
    local win = name == '' and vim.api.nvim_get_current_win() or %s
    local buf = win and vim.api.nvim_win_get_buf(win)
    return win and tostring(%s) or ''
  end)(...)]]
  return function()
    return M.lua(code:format(find, expression), name or '')
  end
end

--- What the editor draws, inlay hints included.
---@return string
function M.screen()
  return vim.rpcrequest(channel, 'nvim_exec_lua', [[
    vim.cmd.redraw()
    local cells = {}
    for row = 1, vim.o.lines do
      for column = 1, vim.o.columns do
        table.insert(cells, vim.fn.screenstring(row, column))
      end
      table.insert(cells, '\n')
    end
    return table.concat(cells)
  ]], {})
end

---@return string
function M.messages()
  return M.lua([[table.concat(_G.notices, '\n') .. vim.fn.execute('messages')]])
end

---@param arguments string[]
local function start(arguments)
  local setup = ([[lua vim.opt.rtp:append(%q) _G.notices = {} vim.notify = function(m) table.insert(notices, m) end]])
  local argv = { vim.v.progpath, '--clean', '--embed', '--headless', '-n', '--cmd', setup:format(plugin) }
  local env = { PATH = search_path, XDG_STATE_HOME = vim.fs.joinpath(folder, '.state') }
  channel = vim.fn.jobstart(vim.list_extend(argv, arguments), { rpc = true, cwd = folder, env = env })
  M.type(':set columns=200 lines=50 nomore<CR>')
end

local function stop()
  vim.fn.jobstop(channel)
  vim.fn.jobwait({ channel }, PATIENCE_MS)
end

--- Ends the editor, and starts another in the same folder.
---@param arguments string[]
function M.restart(arguments)
  stop()
  start(arguments)
end

--- Runs steps in a fresh editor that has one file of editors/programs open.
---@param name string
---@param file string
---@param steps fun()
---@param options { without_server: boolean? }?
function M.story(name, file, steps, options)
  if arg[1] and not name:find(arg[1], 1, true) then
    return
  end
  folder = vim.fn.tempname()
  vim.fn.system({ 'cp', '-R', vim.fs.joinpath(plugin, '..', 'programs'), folder })
  search_path = options and options.without_server and '/nonexistent' or vim.fs.dirname(server) .. ':' .. vim.env.PATH
  start({ file })
  local ok, failure = pcall(function()
    steps()
    M.expect(M.messages, 'stack traceback', true)
  end)
  io.stdout:write(ok and ('ok      %s\n'):format(name) or ('FAILED  %s\n%s\n'):format(name, failure))
  io.stdout:flush()
  failures = failures + (ok and 0 or 1)
  stop()
end

function M.finish()
  vim.cmd.cquit({ count = math.min(failures, 1) })
end

assert(server ~= '', 'set GLASSC to the server, or put glassc on PATH')
server = vim.fs.abspath(server)

return M
