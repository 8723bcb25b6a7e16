-- One open view: its buffer, what it asks the server for, and the last good answer.

local sample = require('glassc.sample')
local server = require('glassc.server')

---@class glassc.Node
---@field id string
---@field name string?
---@field line integer
---@field edges { to: string, label: string }[]

---@class glassc.HeaderPlace
---@field path string
---@field range lsp.Range

--- The answer to `glassc/view`; docs/protocol.md describes it.
---@class glassc.Result
---@field text string
---@field sources (lsp.Range|vim.NIL)[]
---@field calls (lsp.Range|vim.NIL)[]?
---@field headers (glassc.HeaderPlace|vim.NIL)[]?
---@field language string
---@field function { name: string, range: lsp.Range }?
---@field opt glassc.Level? a file that is not compiled, such as a grammar, has none
---@field target string?
---@field registers integer?
---@field problem string?
---@field notice string?
---@field nodes glassc.Node[]?
---@field passes string[]?
---@field changedBy string[]?
---@field nodeNames string[]?
---@field steps integer?
---@field followsCursor boolean? whether it changes with each move of the cursor
---@field methods string[]?

---@class glassc.View
---@field name string
---@field source integer the program's buffer
---@field path string the program's file, which outlives its buffer
---@field buf integer
---@field subject 'cursor'|'pinned'|'file'
---@field pinned string? the function's name, if the subject is 'pinned'
---@field position lsp.Position the source's cursor
---@field options table<string, any> further parameters of `glassc/view`
---@field takes_input boolean? whether it scans or parses the sample of its source
---@field result glassc.Result? the last good answer
---@field problem string? why there is no current answer; if there is a result too, it is stale
---@field private last_good table<string, glassc.Result> for each function that it has shown
---@field private cancel fun()? gives up the request in flight
local View = {}
View.__index = View

local FILETYPES = { asm = 'glassc_asm', ir = 'glassc_ir', c = 'c', diff = 'diff' }
local BUFFER_OPTIONS = {
  buftype = 'nofile',
  bufhidden = 'wipe',
  buflisted = false,
  swapfile = false,
  modifiable = false,
  undolevels = -1,
}
local stale_marks = vim.api.nvim_create_namespace('glassc.stale')

--- Every open view, by its own buffer.
---@type table<integer, glassc.View>
View.by_buffer = {}

---@param source integer
---@return glassc.View[]
function View.of(source)
  local views = vim.tbl_filter(function(view)
    return view.source == source
  end, vim.tbl_values(View.by_buffer))
  table.sort(views, function(a, b)
    return a.buf < b.buf
  end)
  return views
end

--- A view without a buffer, which can only `fetch`.
---@param source integer
---@param name string
---@param position lsp.Position
---@return glassc.View
function View.unseen(source, name, position)
  return setmetatable({ name = name, source = source, position = position, subject = 'cursor', options = {} }, View)
end

--- The buffer of a file. If the user has none, it is left out of the buffer list.
---@param path string
---@return integer
function View.load(path)
  local source = vim.fn.bufadd(path)
  vim.fn.bufload(source)
  return source
end

--- Unloads a source that is loaded only for views, once the last of them has closed.
---@param source integer
local function release(source)
  local info = vim.fn.getbufinfo(source)[1]
  if info and info.hidden == 1 and info.listed == 0 and info.changed == 0 and #View.of(source) == 0 then
    vim.api.nvim_buf_delete(source, { unload = true })
  end
end

---@param source integer
---@param name string
---@param buf integer? an empty buffer to use
---@return glassc.View
function View.new(source, name, buf)
  local self = View.unseen(source, name, { line = 0, character = 0 })
  self.buf = buf or vim.api.nvim_create_buf(false, true)
  self.last_good = {}
  for option, value in pairs(BUFFER_OPTIONS) do
    vim.bo[self.buf][option] = value
  end
  self:take_name()

  View.by_buffer[self.buf] = self
  vim.api.nvim_create_autocmd('BufWipeout', {
    buffer = self.buf,
    callback = function()
      self:abandon_request()
      View.by_buffer[self.buf] = nil
      vim.schedule(function()
        release(self.source)
      end)
    end,
  })
  return self
end

--- Names the view after its source.
function View:take_name()
  self.path = vim.api.nvim_buf_get_name(self.source)
  local name = ('glassc-view://%d/%s.%s'):format(self.buf, vim.fs.basename(self.path), self.name)
  vim.api.nvim_buf_set_name(self.buf, name)
end

--- Loads the source again if its buffer has gone, and refreshes.
function View:reconnect()
  if not vim.api.nvim_buf_is_loaded(self.source) then
    if not vim.uv.fs_stat(self.path) then
      return self:accept({ problem = 'its source was closed, and is not on disk' })
    end
    self.source = View.load(self.path)
  end

  local is_served, problem = pcall(server.attach, self.source)
  if is_served then
    self:refresh()
  else
    self:accept({ problem = problem })
  end
end

--- The answer, unless it is stale: a stale one's ranges point at text that has moved.
---@return glassc.Result?
function View:current()
  return not self.problem and self.result or nil
end

--- Where a line of the view comes from.
---@param row integer counted from 0
---@return lsp.Range?
function View:origin(row)
  local range = self:current() and self.result.sources[row + 1]
  return type(range) == 'table' and range or nil
end

--- The call that a line of inlined code stands for.
---@param row integer counted from 0
---@return lsp.Range?
function View:call(row)
  local range = self:current() and self.result.calls and self.result.calls[row + 1]
  return type(range) == 'table' and range or nil
end

--- Where a line's code is written, if that is in a header.
---@param row integer counted from 0
---@return glassc.HeaderPlace?
function View:header(row)
  local place = self:current() and self.result.headers and self.result.headers[row + 1]
  return type(place) == 'table' and place or nil
end

---@return string?
function View:function_name()
  return vim.tbl_get(self, 'result', 'function', 'name')
end

---@param changes table?
---@return table
function View:params(changes)
  return vim.tbl_extend('force', {
    textDocument = { uri = vim.uri_from_bufnr(self.source) },
    view = self.name,
    position = self.subject == 'cursor' and self.position or nil,
    ['function'] = self.subject == 'pinned' and self.pinned or nil,
    input = self.takes_input and sample.text(self.source) or nil,
  }, self.options, changes or {})
end

--- Asks once for a variant of this view, leaving what is shown alone. Throws a message for the user.
---@param changes table
---@return glassc.Result
function View:fetch(changes)
  local result = server.ask(server.attach(self.source), 'glassc/view', self:params(changes), self.source)
  return result.problem and error(result.problem, 0) or result
end

---@param position lsp.Position
function View:follow(position)
  self.position = position
  local range = self:current() and vim.tbl_get(self.result, 'function', 'range')
  local inside = range and range.start.line < position.line and position.line < range['end'].line
  if self.subject == 'cursor' and (self.cancel or not inside or self.result.followsCursor) then
    self:refresh()
  end
end

---@param subject 'cursor'|'pinned'|'file'
function View:set_subject(subject)
  self.pinned = self:function_name()
  self.subject = subject == 'pinned' and not self.pinned and 'file' or subject
  -- The saved text is of the old subject.
  self.options.against = nil
end

---@private
function View:abandon_request()
  if self.cancel then
    self.cancel()
    self.cancel = nil
  end
end

function View:refresh()
  self:abandon_request()
  -- The source's buffer has just gone, and `reconnect` is on its way.
  if not vim.api.nvim_buf_is_loaded(self.source) then
    return
  end
  local client = server.client(self.source)
  if not client then
    return self:accept({ problem = 'the server is not running; try :Glassc restart' })
  end
  local abandoned = false
  local _, id = client:request('glassc/view', self:params(), function(failure, result)
    if abandoned then
      return
    end
    self.cancel = nil
    if not failure then
      self:accept(server.without_nulls(result))
    elseif failure.code == vim.lsp.protocol.ErrorCodes.ContentModified then
      self:refresh()
    elseif failure.code == vim.lsp.protocol.ErrorCodes.InvalidParams and (self.options.node or self.options.step) then
      -- After an edit, or in another function, the node or the step may not exist.
      vim.notify('glassc: ' .. failure.message)
      self.options.node, self.options.step = nil, nil
      self:refresh()
    else
      self:accept({ problem = failure.message })
    end
  end, self.source)
  self.cancel = function()
    abandoned = true
    if id and client.requests[id] then
      client:cancel_request(id)
    end
  end
end

---@private
---@param answer table
function View:accept(answer)
  local before = self:function_name()
  self.problem = answer.problem
  local name = vim.tbl_get(answer, 'function', 'name')
  if not answer.problem then
    self.result = answer
    self.last_good[name or ''] = answer
  elseif name then
    self.result = self.last_good[name]
  end
  self:draw()
  local data = { buf = self.buf, moved = self:function_name() ~= before }
  vim.api.nvim_exec_autocmds('User', { pattern = 'GlasscViewChanged', modeline = false, data = data })
end

---@private
function View:draw()
  local buf, result = self.buf, self.result
  local lines = vim.split((result and result.text or self.problem):gsub('\n$', ''), '\n')
  if not vim.deep_equal(lines, vim.api.nvim_buf_get_lines(buf, 0, -1, false)) then
    local scroll = {}
    for _, win in ipairs(vim.fn.win_findbuf(buf)) do
      scroll[win] = vim.api.nvim_win_call(win, vim.fn.winsaveview)
    end
    vim.bo[buf].modifiable = true
    vim.api.nvim_buf_set_lines(buf, 0, -1, false, lines)
    vim.bo[buf].modifiable = false
    for win, saved in pairs(scroll) do
      vim.api.nvim_win_call(win, function()
        vim.fn.winrestview(saved)
      end)
    end
  end
  local filetype = result and FILETYPES[result.language] or 'glassc_text'
  if vim.bo[buf].filetype ~= filetype then
    vim.bo[buf].filetype = filetype
  end
  vim.api.nvim_buf_clear_namespace(buf, stale_marks, 0, -1)
  if self.problem then
    vim.api.nvim_buf_set_extmark(buf, stale_marks, 0, 0, { end_row = #lines, hl_group = 'GlasscStale' })
  end
end

return View
