-- The sample that views scan or parse. Each source has one, in a box of its own or in a file that the user names.

local M = {}

local BOX_HEIGHT = 3

--- The buffer that holds each source's sample.
---@type table<integer, integer>
local buffers = {}

---@param source integer
---@return integer?
local function buffer_of(source)
  local buf = buffers[source]
  return buf and vim.api.nvim_buf_is_loaded(buf) and buf or nil
end

---@param source integer
local function announce(source)
  vim.api.nvim_exec_autocmds('User', { pattern = 'GlasscSampleChanged', modeline = false, data = { source = source } })
end

---@param source integer
---@param buf integer
local function use(source, buf)
  buffers[source] = buf

  local function follow()
    vim.schedule(function()
      announce(source)
    end)
    -- With true, Neovim stops calling.
    return buffers[source] ~= buf
  end
  vim.api.nvim_buf_attach(buf, false, { on_lines = follow, on_reload = follow })
  announce(source)
end

---@param source integer
---@param lines string[]
---@return integer
local function new_box(source, lines)
  local buf = vim.api.nvim_create_buf(false, true)
  local file = vim.fs.basename(vim.api.nvim_buf_get_name(source))
  vim.api.nvim_buf_set_name(buf, ('glassc-input://%d/%s.input'):format(buf, file))
  vim.api.nvim_buf_set_lines(buf, 0, -1, false, lines)
  vim.b[buf].glassc_source = source
  vim.keymap.set('n', 'q', '<Cmd>quit<CR>', { buffer = buf, nowait = true, desc = 'Close the box' })

  use(source, buf)
  return buf
end

--- An empty box is no sample, so the view can show one of its own.
---@param source integer
---@return string?
function M.text(source)
  local buf = buffer_of(source)
  local text = buf and table.concat(vim.api.nvim_buf_get_lines(buf, 0, -1, false), '\n')
  if buf and vim.bo[buf].buftype == '' and vim.bo[buf].endofline then
    return text .. '\n'
  end
  return text ~= '' and text or nil
end

--- Takes the sample from a file, saved or not. Throws a message for the user.
---@param source integer
---@param path string
function M.take_from(source, path)
  path = vim.fs.normalize(path)
  if vim.fn.bufloaded(path) == 0 and vim.fn.filereadable(path) == 0 then
    error(('there is no file %s'):format(path), 0)
  end

  local buf = vim.fn.bufadd(path)
  vim.fn.bufload(buf)
  use(source, buf)
end

--- Goes back to a box, if the sample comes from a file.
---@param source integer
function M.leave_file(source)
  local buf = buffer_of(source)
  if buf and vim.bo[buf].buftype == '' then
    new_box(source, {})
  end
end

--- Shows the sample above a view's window, unless it is in sight.
---@param source integer
---@param view_window integer
---@return integer window
function M.show(source, view_window)
  local buf = buffer_of(source) or new_box(source, {})
  local win = vim.fn.bufwinid(buf)
  if win ~= -1 then
    return win
  end

  win = vim.api.nvim_open_win(buf, false, { split = 'above', win = view_window, height = BOX_HEIGHT })
  vim.wo[win][0].winbar = ' input: the view follows as you type'
  vim.wo[win][0].winfixheight = true
  return win
end

---@class glassc.SavedSample
---@field buffer string the name of its buffer
---@field lines string[]? the text of a box

--- What a session keeps.
---@param source integer
---@return glassc.SavedSample?
function M.saved(source)
  local buf = buffer_of(source)
  local lines = buf and vim.bo[buf].buftype ~= '' and vim.api.nvim_buf_get_lines(buf, 0, -1, false) or nil
  return buf and { buffer = vim.api.nvim_buf_get_name(buf), lines = lines }
end

---@param source integer
---@param saved glassc.SavedSample
---@param placeholder integer? the empty buffer that the session made for the box
function M.restore(source, saved, placeholder)
  if buffer_of(source) then
    return
  elseif not saved.lines then
    pcall(M.take_from, source, saved.buffer)
    return
  end

  if placeholder then
    vim.api.nvim_buf_set_name(placeholder, '')
  end
  local buf = new_box(source, saved.lines)
  for _, win in ipairs(placeholder and vim.fn.win_findbuf(placeholder) or {}) do
    vim.api.nvim_win_set_buf(win, buf)
  end
end

return M
