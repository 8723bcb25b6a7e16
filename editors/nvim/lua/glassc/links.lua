-- The links between a source and its views: the cursor's counterpart, and the jump across.

local server = require('glassc.server')
local View = require('glassc.view')

local M = {}

local marks = vim.api.nvim_create_namespace('glassc.links')

--- The buffers that hold marks now.
---@type table<integer, true>
local marked = {}

--- The window of this tab page that shows a buffer.
---@param buf integer
---@return integer?
function M.window(buf)
  local win = vim.fn.bufwinid(buf)
  return win ~= -1 and win or nil
end

---@param source integer
---@return 'utf-8'|'utf-16'|'utf-32'
local function encoding(source)
  local client = server.client(source)
  return client and client.offset_encoding or 'utf-16'
end

--- The cursor of a window, as the server of `source` counts it.
---@param win integer
---@param source integer
---@return lsp.Position
function M.cursor(win, source)
  return vim.lsp.util.make_position_params(win, encoding(source)).position
end

--- The row and byte column of a position, kept inside the buffer.
---@param source integer
---@param position lsp.Position
---@return integer row, integer column
local function locate(source, position)
  local row = math.min(position.line, vim.api.nvim_buf_line_count(source) - 1)
  local text = vim.api.nvim_buf_get_lines(source, row, row + 1, true)[1]
  return row, vim.str_byteindex(text, encoding(source), position.character, false)
end

---@param win integer
---@param source integer
---@param position lsp.Position
function M.move_cursor(win, source, position)
  local row, column = locate(source, position)
  vim.api.nvim_win_set_cursor(win, { row + 1, column })
end

--- The rows of a view that come from one row of the source, or were inlined for a call in it.
---@param view glassc.View
---@param source_row integer
---@return integer[]
local function rows_from(view, source_row)
  local function is_on_row(range)
    return range and range.start.line == source_row
  end

  local rows = {}
  for row = 0, vim.api.nvim_buf_line_count(view.buf) - 1 do
    if is_on_row(view:origin(row)) or is_on_row(view:call(row)) then
      table.insert(rows, row)
    end
  end
  return rows
end

--- Highlights rows, and with `reveal` scrolls to the first unless one is in sight.
---@param buf integer
---@param rows integer[]
---@param reveal boolean
local function light(buf, rows, reveal)
  marked[buf] = true
  for _, row in ipairs(rows) do
    local whole_line = { end_row = row + 1, hl_group = 'GlasscLinked', hl_eol = true, priority = 150, strict = false }
    vim.api.nvim_buf_set_extmark(buf, marks, row, 0, whole_line)
  end
  local win = M.window(buf)
  if not reveal or not rows[1] or not win or win == vim.api.nvim_get_current_win() then
    return
  end
  local top, bottom = vim.fn.line('w0', win), vim.fn.line('w$', win)
  local in_sight = vim.iter(rows):any(function(row)
    return top <= row + 1 and row < bottom
  end)
  if not in_sight then
    vim.api.nvim_win_set_cursor(win, { rows[1] + 1, 0 })
    vim.api.nvim_win_call(win, function()
      vim.cmd('normal! zz')
    end)
  end
end

--- The current window leads: its cursor names a source row, which every other window shows.
---@param reveal boolean
function M.update(reveal)
  for buf in pairs(marked) do
    if vim.api.nvim_buf_is_valid(buf) then
      vim.api.nvim_buf_clear_namespace(buf, marks, 0, -1)
    end
  end
  marked = {}

  local source, row = vim.api.nvim_get_current_buf(), vim.fn.line('.') - 1
  local leader = View.by_buffer[source]
  if leader then
    local range = leader:origin(row)
    if not range or not vim.api.nvim_buf_is_loaded(leader.source) then
      return
    end
    source, row = leader.source, range.start.line
    local start_row, start_column = locate(source, range.start)
    local _, end_column = locate(source, range['end'].line == row and range['end'] or { line = row, character = 1e6 })
    light(source, { start_row }, reveal)
    local exact = { end_col = end_column, hl_group = 'GlasscOrigin', priority = 160 }
    vim.api.nvim_buf_set_extmark(source, marks, start_row, start_column, exact)
  end
  for _, view in ipairs(View.of(source)) do
    light(view.buf, rows_from(view, row), reveal)
  end
end

--- Opens a header in a window of its own, so that the source stays in sight.
---@param source integer
---@param place glassc.HeaderPlace
local function show_header(source, place)
  local header = vim.fn.bufadd(place.path)
  vim.api.nvim_set_current_win(M.window(header) or vim.api.nvim_open_win(header, false, { split = 'below', win = 0 }))

  local cursor = { start = place.range.start, ['end'] = place.range.start }
  vim.lsp.util.show_document({ uri = vim.uri_from_fname(place.path), range = cursor }, encoding(source))
end

--- Moves the cursor to the other side.
---@param view glassc.View
function M.jump(view)
  local row = vim.fn.line('.') - 1
  local from_view = vim.api.nvim_get_current_buf() == view.buf
  local target = from_view and view.source or view.buf
  if not vim.api.nvim_buf_is_loaded(target) then
    error(view.problem or 'the source is closed', 0)
  end
  vim.bo[view.source].buflisted = true
  vim.api.nvim_set_current_win(M.window(target) or vim.api.nvim_open_win(target, false, { split = 'left' }))
  local range = from_view and view:origin(row)
  local first = not from_view and rows_from(view, row)[1]
  if range or first then
    vim.cmd("normal! m'")
  end
  if range then
    M.move_cursor(0, view.source, range.start)
  elseif first then
    vim.api.nvim_win_set_cursor(0, { first + 1, 0 })
  end

  local place = from_view and view:header(row)
  if place then
    show_header(view.source, place)
  end
end

return M
