-- Sessions. :mksession keeps a view's window and its buffer's name; a line added to the file brings back the rest.

local sample = require('glassc.sample')
local server = require('glassc.server')
local View = require('glassc.view')
local window = require('glassc.window')

local M = {}

---@class glassc.SavedView
---@field buffer string the name of its buffer
---@field source string the program's path
---@field name string
---@field subject 'cursor'|'pinned'|'file'
---@field pinned string?
---@field position lsp.Position
---@field options table<string, any>
---@field takes_input boolean?
---@field sample glassc.SavedSample?

---@param view glassc.View
---@return glassc.SavedView
local function saved(view)
  return {
    buffer = vim.api.nvim_buf_get_name(view.buf),
    source = view.path,
    name = view.name,
    subject = view.subject,
    pinned = view.pinned,
    position = view.position,
    options = view.options,
    takes_input = view.takes_input,
    sample = sample.saved(view.source),
  }
end

---@param file string the session that has just been written
function M.save(file)
  local state = { views = vim.tbl_map(saved, vim.tbl_values(View.by_buffer)), choices = server.choices() }
  if #state.views == 0 and not next(state.choices.switches) and not next(state.choices.adopted) then
    return
  end
  local call = ([[call v:lua.require'glassc.session'.restore(%s)]]):format(vim.fn.string(vim.json.encode(state)))
  vim.fn.writefile({ "if exists(':Glassc')", '  ' .. call, 'endif' }, file, 'a')
end

---@param name string
---@return integer?
local function buffer_named(name)
  return vim.iter(vim.api.nvim_list_bufs()):find(function(buf)
    return vim.api.nvim_buf_get_name(buf) == name
  end)
end

---@param buf integer the empty buffer that the session made
---@param state glassc.SavedView
local function revive(buf, state)
  local view = View.new(View.load(state.source), state.name, buf)
  view.subject = state.subject
  view.pinned = state.pinned
  view.position = state.position
  view.options = state.options
  view.takes_input = state.takes_input
  if state.sample then
    sample.restore(view.source, state.sample, buffer_named(state.sample.buffer))
  end
  window.furnish(view)
  view:reconnect()
end

---@param json string what `save` wrote
function M.restore(json)
  local state = vim.json.decode(json)
  server.restore_choices(state.choices)

  -- A view takes a new name, which may be the old one of another. So all are found first.
  local found = {}
  for _, view in ipairs(state.views) do
    local buf = buffer_named(view.buffer)
    if buf and not View.by_buffer[buf] then
      found[buf] = view
      vim.api.nvim_buf_set_name(buf, '')
    end
  end
  for buf, view in pairs(found) do
    revive(buf, view)
  end
end

return M
