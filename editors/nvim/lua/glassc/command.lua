-- :Glassc. Its first word is an action or the name of a view; further words are the view's options.

local graph = require('glassc.graph')
local links = require('glassc.links')
local sample = require('glassc.sample')
local server = require('glassc.server')
local View = require('glassc.view')
local window = require('glassc.window')

local M = {}

local BUILDS = {
  O0 = { opt = 0 },
  O1 = { opt = 1 },
  O2 = { opt = 2 },
  O3 = { opt = 3 },
  Os = { opt = 's' },
  rv64 = { target = 'rv64' },
  rv32 = { target = 'rv32' },
  rv32i = { target = 'rv32i' },
  rv32im = { target = 'rv32im' },
  rv32imac = { target = 'rv32imac' },
  rv64imac = { target = 'rv64imac' },
}
--- RISC-V has this many of each class, so a higher limit means the same.
local MOST_REGISTERS = 32
local FLAGS = { 'source', 'nosource', 'rounds', 'norounds' }
local OVERLAYS = { 'live', 'reaching', 'available', 'copies', 'constants' }

--- The program in the current window, or behind the view or run in it.
---@return integer
local function source()
  local buf = vim.api.nvim_get_current_buf()
  return View.by_buffer[buf] and View.by_buffer[buf].source or vim.b[buf].glassc_source or buf
end

--- The view that has the cursor, or else the first one beside the source.
---@return glassc.View?
local function nearest_view()
  return View.by_buffer[vim.api.nvim_get_current_buf()] or window.visible(source())[1]
end

---@return glassc.View
local function view()
  return nearest_view() or error('open a view first, such as :Glassc asm', 0)
end

--- An entry of the answer to `glassc/views`.
---@class glassc.ViewInfo
---@field name string
---@field graph boolean
---@field takesInput boolean
---@field methods string[]

--- The views that fit the source.
---@return glassc.ViewInfo[]
local function available_views()
  local params = { textDocument = { uri = vim.uri_from_bufnr(source()) } }
  return server.ask(server.attach(source()), 'glassc/views', params, source())
end

---@return string[]
local function view_names()
  return vim.tbl_map(function(info)
    return info.name
  end, available_views())
end

---@param name string
---@return glassc.ViewInfo?
local function view_called(name)
  return vim.iter(available_views()):find(function(info)
    return info.name == name
  end)
end

--- The assembly, or else the first view that the source has.
---@return string
local function usual_view()
  return view_called('asm') and 'asm' or view_names()[1] or error('this file has no views', 0)
end

--- The flow graph, or else the picture of a view beside the source, or else the source's first picture.
---@return glassc.View
local function usual_picture()
  local graphs = vim.tbl_filter(function(info)
    return info.graph
  end, available_views())
  local beside = vim.iter(window.visible(source())):find(function(open)
    return view_called(open.name).graph
  end)

  if beside and not view_called('cfg') then
    return beside
  end
  local info = view_called('cfg') or graphs[1] or error('this file has no pictures', 0)
  return View.unseen(source(), info.name, links.cursor(0, source()))
end

--- A level or a target. The server judges an ISA string such as `rv32imc_zbb`.
---@param word string
---@return { opt: glassc.Level?, target: string? }?
local function build_named(word)
  local is_isa_string = word:match('^rv32[ig]') or word:match('^rv64[ig]')
  return BUILDS[word:gsub('^%-', '')] or is_isa_string and { target = word } or nil
end

---@param words string[]
---@return { opt: glassc.Level?, target: string? }
local function parse_build(words)
  local build = {}
  for _, word in ipairs(words) do
    local part = build_named(word) or error(('`%s` is not a level or a target'):format(word), 0)
    build = vim.tbl_extend('force', build, part)
  end
  return build
end

---@param words string[]
local function diff(words)
  local build = words[1] ~= 'off' and parse_build(words)
  local shown = nearest_view() or window.open(source(), usual_view())
  shown.options.compare, shown.options.against = nil, nil
  if build and next(build) then
    shown.options.compare = build
  elseif build then
    -- A diff from another function would mean nothing, so the view is pinned.
    shown.result = shown:fetch({})
    shown:set_subject('pinned')
    shown.options.against = shown.result.text
  end
  shown:refresh()
end

local function explain()
  local shown = View.by_buffer[vim.api.nvim_get_current_buf()]
  if not shown or shown.name ~= 'asm' or not shown:current() then
    error('put the cursor on an instruction in :Glassc asm', 0)
  end
  local params = shown:params(links.cursor(0, shown.source))
  local answer = server.ask(server.attach(shown.source), 'glassc/explain', params, shown.source)
  if not answer then
    return vim.notify('glassc: there is no instruction or register here')
  end
  vim.lsp.util.open_floating_preview(vim.split(answer.markdown, '\n'), 'markdown', { focus_id = 'glassc' })
end

--- Sets an option of a view to the next of its values, or with `by = -1` to the previous one.
---@param shown glassc.View
---@param option string
---@param values string[]
---@param by integer
local function step(shown, option, values, by)
  local at = vim.fn.index(values, shown.options[option] or '')
  shown.options[option] = values[((at < 0 and by < 0 and 0 or at) + by) % #values + 1]
  shown:refresh()
end

--- The passes that change the view's code, in order. The pass that it shows is among them, to step on from.
---@param shown glassc.View
---@param passes string[]
---@return string[]
local function passes_worth_seeing(shown, passes)
  local all = shown:fetch({ view = 'passes', pass = vim.NIL, compare = vim.NIL, against = vim.NIL })
  return vim.tbl_filter(function(pass)
    return pass == shown.options.pass or vim.list_contains(all.changedBy or {}, pass)
  end, passes)
end

---@param by integer
local function step_pass(by)
  local shown = view()
  local passes = shown.result and shown.result.passes or {}
  if #passes == 0 then
    error(('`%s` has no passes; try :Glassc ir'):format(shown.name), 0)
  end
  step(shown, 'pass', passes_worth_seeing(shown, passes), by)
end

--- The view that has the cursor, or else the first beside the source that fits.
---@param fits fun(view: glassc.View): any
---@return glassc.View?
local function nearest_that(fits)
  local own = View.by_buffer[vim.api.nvim_get_current_buf()]
  return own and fits(own) and own or vim.iter(window.visible(source())):find(fits)
end

---@param by integer
local function step_method(by)
  local shown = nearest_that(function(open)
    return open.result and open.result.methods
  end) or error('open a view that has methods, such as :Glassc parse', 0)
  step(shown, 'method', shown.result.methods, by)
end

--- Before the first step, the view lists them all.
---@param by integer
local function step_allocator(by)
  local shown = nearest_that(function(open)
    return open.result and open.result.steps
  end) or error('open :Glassc regalloc on one function', 0)

  local number = math.min((shown.options.step or 0) + by, shown.result.steps)
  shown.options.step = number > 0 and number or nil
  shown:refresh()
end

--- Picks out the node with this name, or else the one on the cursor's line. Picking it again shows all.
---@param name string?
local function pick_node(name)
  local shown = nearest_that(function(open)
    return open.result and open.result.nodeNames
  end) or error('open :Glassc interference on one function', 0)

  name = name or graph.name_at_cursor(shown)
  shown.options.node = name ~= shown.options.node and name or nil
  shown:refresh()
end

--- Moves to the box for the sample, or takes the sample from a file.
---@param path string?
local function edit_input(path)
  local shown = nearest_that(function(open)
    return open.takes_input
  end) or error('open a view that takes an input, such as :Glassc parse', 0)

  if path then
    return sample.take_from(shown.source, path)
  end
  sample.leave_file(shown.source)
  vim.api.nvim_set_current_win(sample.show(shown.source, links.window(shown.buf)))
  vim.cmd.startinsert({ bang = true })
end

---@param subject 'cursor'|'pinned'|'file'
local function show(subject)
  return function()
    local shown = view()
    shown:set_subject(subject)
    shown:refresh()
  end
end

--- Sets the one limit that every view and hint follows.
---@param count string? without it, the settings decide
local function limit_registers(count)
  local is_given = count and count ~= ''
  if is_given and not (count:match('^%d+$') and tonumber(count) >= 2) then
    error('the register limit is a whole number, 2 or more', 0)
  end
  server.switch({ registers = is_given and math.min(tonumber(count), MOST_REGISTERS) or false })
end

--- Opens the header of a source file, or the source file of a header.
local function alternate()
  local buf = vim.api.nvim_get_current_buf()
  local document = vim.lsp.util.make_text_document_params(buf)
  local found = server.ask(server.attach(buf), 'textDocument/switchSourceHeader', document, buf)
  if not found then
    error('no header or source file belongs with this one', 0)
  end
  vim.cmd.edit({ vim.uri_to_fname(found), magic = { file = false } })
end

---@type table<string, fun(words: string[])>
local ACTIONS = {
  follow = show('cursor'),
  pin = show('pinned'),
  file = show('file'),
  diff = diff,
  explain = explain,
  alternate = alternate,
  restart = server.restart,
  registers = function(words)
    server.attach(source())
    limit_registers(words[1])
  end,
  default = function()
    server.switch(nil)
  end,
  jump = function()
    links.jump(view())
  end,
  edge = function()
    graph.follow_edge(view())
  end,
  svg = function(words)
    graph.picture(View.by_buffer[vim.api.nvim_get_current_buf()] or usual_picture(), words[1])
  end,
  ['next-pass'] = function()
    step_pass(1)
  end,
  ['previous-pass'] = function()
    step_pass(-1)
  end,
  ['next-step'] = function()
    step_allocator(1)
  end,
  ['previous-step'] = function()
    step_allocator(-1)
  end,
  node = function(words)
    pick_node(words[1])
  end,
  ['next-method'] = function()
    step_method(1)
  end,
  ['previous-method'] = function()
    step_method(-1)
  end,
  input = function(words)
    edit_input(words[1])
  end,
  run = function(words)
    require('glassc.run').start(source(), words[1])
  end,
  stop = function()
    require('glassc.run').stop()
  end,
  log = function()
    vim.cmd.tabedit({ vim.lsp.log.get_filename(), magic = { file = false } })
    vim.cmd('normal! G')
  end,
}

--- A value of `false` clears the option.
---@param words string[]
---@return table<string, string|integer|boolean>
local function parse_options(words)
  local options = {}
  for _, word in ipairs(words) do
    local key, value = word:match('^(%l+)=(.*)$')
    if vim.list_contains(FLAGS, word) then
      options[word:gsub('^no', '')] = not vim.startswith(word, 'no')
    elseif key == 'pass' or key == 'overlay' or key == 'method' or key == 'node' then
      options[key] = value ~= '' and value
    elseif key == 'step' and value:match('^%d*$') then
      options[key] = tonumber(value) or false
    elseif key == 'registers' then
      options[key] = value
    else
      error(('`%s` is not an option of a view; see :help glassc-options'):format(word), 0)
    end
  end
  return options
end

---@param words string[]
---@param modifiers table?
local function dispatch(words, modifiers)
  local first, rest = words[1] or usual_view(), vim.list_slice(words, 2)
  if ACTIONS[first] then
    return ACTIONS[first](rest)
  end
  server.attach(source())
  if build_named(first) then
    return server.switch(parse_build(words))
  end

  local info = view_called(first)
  if not info then
    local names = table.concat(view_names(), ', ')
    error(('there is no view or action `%s`; the views of this file are %s'):format(first, names), 0)
  end
  local builds = vim.tbl_filter(build_named, rest)
  local options = parse_options(vim.tbl_filter(function(word)
    return not build_named(word)
  end, rest))
  if #builds > 0 then
    server.switch(parse_build(builds))
  end
  if options.registers then
    limit_registers(options.registers)
    options.registers = nil
  end
  local current = View.by_buffer[vim.api.nvim_get_current_buf()]
  local shown = current and current.name == first and current or window.open(source(), first, modifiers)
  for key, value in pairs(options) do
    shown.options[key] = value or nil
  end

  shown.takes_input = info.takesInput
  if info.takesInput and not sample.text(shown.source) then
    sample.show(shown.source, links.window(shown.buf))
  end
  shown:refresh()
end

---@param words string[]
---@param modifiers table?
function M.execute(words, modifiers)
  local ok, message = pcall(dispatch, words, modifiers)
  if not ok then
    vim.notify('glassc: ' .. message, vim.log.levels.ERROR)
  end
end

---@param map table<string, any>
---@return string[]
local function sorted_keys(map)
  return vim.fn.sort(vim.tbl_keys(map))
end

--- The options of a view.
---@param name string
---@return string[]
local function option_candidates(name)
  local _, probe = pcall(function()
    return server.wants(source()) and View.unseen(source(), name, links.cursor(0, source())):fetch({})
  end)
  local result = type(probe) == 'table' and probe or nil

  local of_programs = vim.iter({ { 'registers=' }, FLAGS, sorted_keys(BUILDS) }):flatten():totable()
  local words = (not result or result.opt) and of_programs or {}
  local function add(option, values)
    for _, value in ipairs(values or {}) do
      table.insert(words, ('%s=%s'):format(option, value))
    end
  end

  add('overlay', name == 'cfg' and OVERLAYS)
  add('pass', result and result.passes)
  add('method', result and result.methods)
  add('node', result and result.nodeNames)
  add('step', result and result.steps and { '' })
  return words
end

---@param first string? the command's first word, once it is complete
---@param lead string
---@return string[]
local function candidates(first, lead)
  local builds = sorted_keys(BUILDS)
  if not first then
    -- Completing a word must not start the server on a C file, which would adopt it.
    local ok, names = pcall(function()
      return server.wants(source()) and view_names()
    end)
    return vim.iter({ ok and names or { 'asm', 'cfg', 'ir' }, sorted_keys(ACTIONS), builds }):flatten():totable()
  elseif build_named(first) then
    return builds
  elseif first == 'diff' then
    return vim.list_extend(builds, { 'off' })
  elseif first == 'svg' or first == 'input' then
    return vim.fn.getcompletion(lead, 'file')
  elseif first == 'node' then
    return vim.tbl_get(nearest_view() or {}, 'result', 'nodeNames') or {}
  elseif first == 'run' then
    return { 'terminal', 'file' }
  elseif ACTIONS[first] then
    return {}
  end
  return option_candidates(first)
end

---@param lead string the word being typed
---@param line string the command line up to the cursor
---@return string[]
function M.complete(lead, line)
  return vim.tbl_filter(function(word)
    return vim.startswith(word, lead)
  end, candidates(line:match('Gl%l*%s+(%S+)%s'), lead))
end

return M
