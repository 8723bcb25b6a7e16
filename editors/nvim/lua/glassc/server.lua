-- The language server: which buffers it serves, and how to reach, reconfigure and restart it.

local M = {}

---@alias glassc.Level 0|1|2|3|'s'

M.INSTALL_ADVICE = 'Install it with `cargo install --locked --path server` in a checkout of glassc, '
  .. "or name the binary: vim.lsp.config('glassc', { cmd = { '/path/to/glassc', 'lsp' } })"

M.TIMEOUT_MS = 30000

local GRAMMAR_ENDINGS = { 'y', 'yy', 'l', 'lex', 'grammar' }
local ASSEMBLY_ENDINGS = { 's', 'S', 'asm' }
local GRAMMAR_FILETYPES = { 'yacc', 'lex', 'grammar' }

--- Folders in which the user ran :Glassc on a file that was not served.
---@type table<string, true>
local adopted = {}

---@class glassc.Switches
---@field opt glassc.Level?
---@field target string?
---@field registers integer|false|nil `false` goes back to the settings

--- What :Glassc has switched to.
---@type glassc.Switches
local switches = {}

--- Served buffers that are between their old name and their new one.
---@type table<integer, true>
local renaming = {}

--- Clients that were told to stop, whose exit is no crash.
---@type table<integer, true>
local dismissed = {}

---@param buf integer
local function folder(buf)
  return vim.fs.dirname(vim.api.nvim_buf_get_name(buf))
end

---@param key string
---@return any
local function setting(key)
  return vim.tbl_get(vim.lsp.config.glassc, 'settings', 'glassc', key)
end

---@param buf integer
---@return string
local function ending(buf)
  return vim.fn.fnamemodify(vim.api.nvim_buf_get_name(buf), ':e')
end

---@param buf integer
---@return boolean
local function is_assembly(buf)
  return vim.list_contains(ASSEMBLY_ENDINGS, ending(buf)) or vim.bo[buf].filetype == 'riscv'
end

--- Whether a buffer holds a grammar or a lexer.
---@param buf integer
---@return boolean
local function is_grammar(buf)
  return vim.list_contains(GRAMMAR_ENDINGS, ending(buf))
    or vim.list_contains(GRAMMAR_FILETYPES, vim.bo[buf].filetype)
end

--- Whether a buffer can have views.
---@param buf integer
---@return boolean
function M.is_program(buf)
  local filetype = vim.bo[buf].filetype
  local is_header = filetype == 'cpp' and vim.endswith(vim.api.nvim_buf_get_name(buf), '.h')
  local is_c = filetype == 'sysy' or filetype == 'c' or is_header
  return vim.bo[buf].buftype == '' and (is_c or is_assembly(buf) or is_grammar(buf))
end

---@param buf integer
---@return string?
local function project_root(buf)
  return vim.fs.root(buf, 'glassc.toml') or require('glassc.build').riscv_root(buf)
end

--- All SysY, grammars and lexers are served, but C and assembly only on request: other projects have their own tools.
---@param buf integer
---@return boolean
function M.wants(buf)
  if not M.is_program(buf) then
    return false
  elseif is_grammar(buf) then
    local is_unwanted = vim.g.glassc_serve_grammars == false or vim.g.glassc_serve_grammars == 0
    local has_known_filetype = vim.list_contains(vim.lsp.config.glassc.filetypes, vim.bo[buf].filetype)
    return adopted[folder(buf)] or has_known_filetype and not is_unwanted
  end
  local is_sysy = vim.bo[buf].filetype == 'sysy' or setting('dialect') == 'sysy'
  local serve_all = vim.g.glassc_serve_all_c == true or vim.g.glassc_serve_all_c == 1
  return is_sysy or serve_all or adopted[folder(buf)] or project_root(buf) ~= nil
end

--- A SysY program is one file, so it needs no root.
---@param buf integer
---@return string?
function M.root(buf)
  return project_root(buf) or vim.bo[buf].filetype ~= 'sysy' and vim.fs.root(buf, '.git') or nil
end

--- The program to run, unless the user has given a function instead.
---@return string?
function M.binary()
  local cmd = vim.lsp.config.glassc.cmd
  return type(cmd) == 'table' and cmd[1] or nil
end

---@return string? problem
local function missing()
  local binary = M.binary()
  if binary and vim.fn.executable(binary) == 0 then
    return ('the server `%s` was not found. %s'):format(binary, M.INSTALL_ADVICE)
  end
end

---@param buf integer
---@return vim.lsp.Client?
function M.client(buf)
  return vim.iter(vim.lsp.get_clients({ name = 'glassc', bufnr = buf })):find(function(client)
    return not client:is_stopped()
  end)
end

--- Neovim passes over a missing server in silence, so this says it, once.
---@param buf integer
function M.report_if_missing(buf)
  local problem = M.wants(buf) and missing()
  if problem then
    vim.notify_once('glassc: ' .. problem, vim.log.levels.WARN)
  end
end

---@param buf integer
local function start(buf)
  local config = vim.deepcopy(vim.lsp.config.glassc)
  config.root_dir = M.root(buf)
  vim.lsp.start(config, { bufnr = buf })
end

local function start_where_wanted()
  for _, buf in ipairs(vim.api.nvim_list_bufs()) do
    if vim.api.nvim_buf_is_loaded(buf) and M.wants(buf) and not M.client(buf) then
      start(buf)
    end
  end
end

--- Serves a buffer, whatever its project, and the C files and headers beside it.
---@param buf integer
local function adopt(buf)
  if not M.wants(buf) then
    adopted[folder(buf)] = true
  end
  start_where_wanted()
end

--- Serves a buffer, whatever its project, and waits for its client. Throws a message for the user.
---@param buf integer
---@return vim.lsp.Client
function M.attach(buf)
  if not M.is_program(buf) then
    error('this is not a SysY, C or assembly buffer, a grammar or a lexer', 0)
  end
  if not M.client(buf) then
    if missing() then
      error(missing(), 0)
    end
    adopt(buf)
    vim.wait(M.TIMEOUT_MS, function()
      return M.client(buf) ~= nil
    end, 10)
  end
  return M.client(buf) or error('the server did not start; see :Glassc log', 0)
end

--- An answer in which JSON's null, as itself or as one of its fields, is nil.
---@param answer any
---@return any
function M.without_nulls(answer)
  for key, value in pairs(type(answer) == 'table' and answer or {}) do
    if value == vim.NIL then
      answer[key] = nil
    end
  end
  return answer ~= vim.NIL and answer or nil
end

--- Sends a request and waits for its answer. Throws a message for the user.
---@param client vim.lsp.Client
---@param method string
---@param params table?
---@param buf integer the buffer whose pending edits go first
---@return any result
function M.ask(client, method, params, buf)
  local response, failure = client:request_sync(method, params, M.TIMEOUT_MS, buf)
  if not response then
    error(('the server did not answer: %s'):format(failure or 'it is not running'), 0)
  elseif response.err then
    error(response.err.message, 0)
  end
  return M.without_nulls(response.result)
end

--- Puts the switched level, target and register limit, or else the user's own, into a client's settings.
---@param settings table
---@return table settings
function M.with_switches(settings)
  for _, key in ipairs({ 'opt', 'target', 'registers' }) do
    settings.glassc[key] = switches[key] or setting(key)
  end
  return settings
end

---@param client vim.lsp.Client
function M.send_switches(client)
  client:notify('workspace/didChangeConfiguration', { settings = M.with_switches(client.settings) })
end

---@param changes glassc.Switches? nil goes back to the settings
function M.switch(changes)
  switches = changes and vim.tbl_extend('force', switches, changes) or {}
  for _, client in ipairs(vim.lsp.get_clients({ name = 'glassc' })) do
    M.send_switches(client)
  end
end

---@alias glassc.Choices { switches: glassc.Switches, adopted: table<string, true> }

--- What a session keeps.
---@return glassc.Choices
function M.choices()
  return { switches = switches, adopted = adopted }
end

---@param choices glassc.Choices
function M.restore_choices(choices)
  adopted = vim.tbl_extend('force', adopted, choices.adopted)
  switches = {}
  M.switch(choices.switches)
  if not missing() then
    start_where_wanted()
  end
end

--- Sends the edits that Neovim is holding back. Before a request it sends only those of the request's own buffer, but
--- before any notification it sends all.
---@param buf integer
function M.flush(buf)
  for _, client in ipairs(vim.lsp.get_clients({ name = 'glassc', bufnr = buf })) do
    client:notify('$/setTrace', { value = 'off' })
  end
end

--- Neovim tells a server of a new name only when the buffer is written, and keeps the old project's client.
---@param buf integer
function M.before_rename(buf)
  for _, client in ipairs(vim.lsp.get_clients({ name = 'glassc', bufnr = buf })) do
    renaming[buf] = true
    vim.lsp.buf_detach_client(buf, client.id)
  end
end

---@param buf integer
function M.after_rename(buf)
  if renaming[buf] and M.is_program(buf) then
    adopt(buf)
  end
  renaming[buf] = nil
end

function M.restart()
  if missing() then
    error(missing(), 0)
  end
  for _, client in ipairs(vim.lsp.get_clients({ name = 'glassc' })) do
    dismissed[client.id] = true
    client:stop(true)
  end
  vim.wait(M.TIMEOUT_MS, function()
    return #vim.lsp.get_clients({ name = 'glassc' }) == 0
  end, 10)
  start_where_wanted()
end

---@param code integer
---@param signal integer
---@param client_id integer
function M.exited(code, signal, client_id)
  local SIGTERM = 15
  if not dismissed[client_id] and (code ~= 0 or signal ~= 0 and signal ~= SIGTERM) then
    vim.schedule(function()
      vim.notify('glassc: the server crashed. Try :Glassc restart, or see :Glassc log.', vim.log.levels.ERROR)
    end)
  end
end

---@param path string a header, a glassc.toml or a file of the build's flags
function M.file_written(path)
  local change = { uri = vim.uri_from_fname(path), type = vim.lsp.protocol.FileChangeType.Changed }
  for _, client in ipairs(vim.lsp.get_clients({ name = 'glassc' })) do
    client:notify('workspace/didChangeWatchedFiles', { changes = { change } })
  end
  if not vim.endswith(path, '.h') and not missing() then
    start_where_wanted()
  end
end

return M
