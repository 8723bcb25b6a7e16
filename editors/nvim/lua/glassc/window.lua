-- The window of a view: opening it, its bar and keys, and the events that keep it current.

local links = require('glassc.links')
local server = require('glassc.server')
local View = require('glassc.view')

local M = {}

local KEYS = {
  { '<CR>', 'jump', 'Jump to the source' },
  { 'K', 'explain', 'Explain the instruction or register' },
  { 'gd', 'edge', 'Follow an edge of the graph' },
  { 'gx', 'svg', 'Open the graph as a picture' },
  { ']p', 'next-pass', 'Show the IR after the next pass that changes it' },
  { '[p', 'previous-pass', 'Show the IR after the previous pass that changes it' },
  { ']s', 'next-step', "Show the allocator's next step" },
  { '[s', 'previous-step', "Show the allocator's previous step" },
  { 'gn', 'node', 'Pick out this node with its neighbours, or show all again' },
  { 'i', 'input', 'Type the input to scan or parse' },
  { ']m', 'next-method', 'Use the next method' },
  { '[m', 'previous-method', 'Use the previous method' },
}

local WINDOW_OPTIONS = {
  number = false,
  relativenumber = false,
  signcolumn = 'no',
  colorcolumn = '',
  foldenable = false,
  list = false,
  spell = false,
  wrap = false,
}

---@param build { opt: glassc.Level?, target: string? }
---@return string
local function build_label(build)
  return vim.trim(('%s %s'):format(build.opt and '-O' .. build.opt or '', build.target or ''))
end

--- Such as `asm · main, pinned · -O1 rv64`.
---@param view glassc.View
---@return string
local function title(view)
  local options, parts = view.options, { view.name }
  if view.result then
    table.insert(parts, (view:function_name() or 'whole file') .. (view.subject == 'pinned' and ', pinned' or ''))
    if view.result.opt then
      table.insert(parts, build_label(view.result))
    end
    if view.result.registers then
      table.insert(parts, view.result.registers .. ' registers')
    end
  end
  for _, key in ipairs({ 'pass', 'overlay', 'method', 'node', 'step' }) do
    if options[key] then
      table.insert(parts, ('%s=%s'):format(key, options[key]))
    end
  end
  if options.compare or options.against then
    table.insert(parts, 'diff from ' .. (options.compare and build_label(options.compare) or 'the saved version'))
  end
  return table.concat(parts, ' · ')
end

--- Text that a 'winbar' shows as it is.
---@param text string
---@return string
function M.literal(text)
  return (text:gsub('%%', '%%%%'):gsub('%c', ' '))
end

---@param view glassc.View
local function draw_bar(view)
  local remark = view.result and (view.problem and 'stale: ' .. view.problem or view.result.notice) or ''
  local bar = (' %s %%#WarningMsg#%s%%<%%*'):format(M.literal(title(view)), M.literal(remark))
  for _, win in ipairs(vim.fn.win_findbuf(view.buf)) do
    vim.wo[win][0].winbar = bar
  end
end

local function listen()
  local group = vim.api.nvim_create_augroup('glassc.views', {})
  -- The server publishes diagnostics after every edit, new setting and changed header.
  vim.api.nvim_create_autocmd({ 'DiagnosticChanged', 'LspDetach' }, {
    group = group,
    callback = vim.schedule_wrap(function(event)
      vim.iter(View.of(event.buf)):each(View.refresh)
    end),
  })
  vim.api.nvim_create_autocmd({ 'CursorMoved', 'CursorMovedI', 'BufEnter' }, {
    group = group,
    callback = function(event)
      if event.buf == vim.api.nvim_get_current_buf() then
        for _, view in ipairs(View.of(event.buf)) do
          view:follow(links.cursor(0, event.buf))
        end
        links.update(true)
      end
    end,
  })
  vim.api.nvim_create_autocmd('User', {
    group = group,
    pattern = 'GlasscViewChanged',
    callback = function(event)
      draw_bar(View.by_buffer[event.data.buf])
      links.update(event.data.moved)
    end,
  })
  vim.api.nvim_create_autocmd('User', {
    group = group,
    pattern = 'GlasscSampleChanged',
    callback = function(event)
      for _, view in ipairs(View.of(event.data.source)) do
        if view.takes_input then
          view:refresh()
        end
      end
    end,
  })
  vim.api.nvim_create_autocmd('BufUnload', {
    group = group,
    callback = vim.schedule_wrap(function(event)
      if vim.v.exiting == vim.NIL then
        vim.iter(View.of(event.buf)):each(View.reconnect)
      end
    end),
  })
  vim.api.nvim_create_autocmd('BufFilePost', {
    group = group,
    callback = vim.schedule_wrap(function(event)
      if vim.api.nvim_buf_is_loaded(event.buf) then
        vim.iter(View.of(event.buf)):each(View.take_name)
      end
    end),
  })
end

--- Gives a view's buffer its keys, and its windows their options.
---@param view glassc.View
function M.furnish(view)
  listen()
  for _, win in ipairs(vim.fn.win_findbuf(view.buf)) do
    for option, value in pairs(WINDOW_OPTIONS) do
      vim.wo[win][0][option] = value
    end
  end
  for _, key in ipairs(KEYS) do
    vim.keymap.set('n', key[1], ('<Cmd>Glassc %s<CR>'):format(key[2]), { buffer = view.buf, desc = key[3] })
  end
  vim.keymap.set('n', 'q', '<Cmd>quit<CR>', { buffer = view.buf, nowait = true, desc = 'Close the view' })
  vim.keymap.set('n', 'g?', '<Cmd>help glassc-keys<CR>', { buffer = view.buf, desc = 'List the keys' })
end

--- The views of a source that this tab page shows.
---@param source integer
---@return glassc.View[]
function M.visible(source)
  return vim.tbl_filter(function(view)
    return links.window(view.buf) ~= nil
  end, View.of(source))
end

--- The first view goes to the right of the source, and further ones below it.
---@param view glassc.View
---@param modifiers table? those of the command, such as :horizontal
local function split(view, modifiers)
  local others = M.visible(view.source)
  local place = { split = 'right', win = links.window(view.source) or 0 }
  if modifiers and modifiers.horizontal then
    place.split = 'below'
  elseif #others > 0 and not (modifiers and modifiers.vertical) then
    place = { split = 'below', win = links.window(others[#others].buf) }
  end
  vim.api.nvim_open_win(view.buf, false, place)
  M.furnish(view)
end

--- Reuses a view that follows the cursor. A pinned one is left as it is, and a second window opens.
---@param source integer
---@param name string
---@param modifiers table?
---@return glassc.View
function M.open(source, name, modifiers)
  server.attach(source)
  local view = vim.iter(M.visible(source)):find(function(open)
    return open.name == name and open.subject == 'cursor'
  end)
  if not view then
    view = View.new(source, name)
    split(view, modifiers)
  end
  local win = vim.api.nvim_get_current_buf() == source and 0 or links.window(source)
  view.position = win and links.cursor(win, source) or view.position
  return view
end

return M
