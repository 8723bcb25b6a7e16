---@param word string? a word of :Glassc; without it, the view that the command names
---@return fun(command: lsp.Command, context: { bufnr: integer })
local function lens(word)
  return function(command, context)
    local position = vim.tbl_get(command, 'arguments', 1, 'position')
    if position and context.bufnr == vim.api.nvim_get_current_buf() then
      require('glassc.links').move_cursor(0, context.bufnr, position)
    end
    require('glassc.command').execute({ word or vim.tbl_get(command, 'arguments', 1, 'view') })
  end
end

--- Neovim's own handler keeps the old hints if it redraws before the new ones arrive, as it does after a run.
---@type lsp.Handler
local function refresh_hints(_, _, context)
  for buf in pairs(vim.lsp.get_client_by_id(context.client_id).attached_buffers) do
    if vim.lsp.inlay_hint.is_enabled({ bufnr = buf }) then
      vim.lsp.inlay_hint.enable(true, { bufnr = buf })
    end
  end
  return vim.NIL
end

--- The last hints from each client for each buffer.
---@type table<string, { version: integer, hints: lsp.InlayHint[]? }>
local last_hints = {}

--- Neovim draws hints once for each version of a buffer, but a switch of level changes them without an edit.
---@type lsp.Handler
local function receive_hints(failure, hints, context)
  local buf = context.bufnr
  if not failure and vim.api.nvim_buf_is_loaded(buf) and vim.lsp.inlay_hint.is_enabled({ bufnr = buf }) then
    local key = ('%d %d'):format(context.client_id, buf)
    local last = last_hints[key]
    last_hints[key] = { version = context.version, hints = vim.deepcopy(hints) }
    if last and last.version == context.version and not vim.deep_equal(last.hints, hints) then
      vim.lsp.inlay_hint.enable(true, { bufnr = buf })
    end
  end
  return vim.lsp.handlers['textDocument/inlayHint'](failure, hints, context)
end

---@type vim.lsp.Config
return {
  cmd = { 'glassc', 'lsp' },
  -- Neovim takes a header for C++, and other plugins have their own names for grammars and lexers.
  filetypes = { 'sysy', 'c', 'cpp', 'yacc', 'lex', 'grammar', 'bison', 'flex', 'bnf', 'ebnf', 'asm', 'riscv' },
  root_dir = function(buf, start)
    local server = require('glassc.server')
    if server.wants(buf) then
      start(server.root(buf))
    end
  end,
  init_options = { clientCommands = true, libraryUris = true, includeNotifications = true },
  before_init = function(params, config)
    local settings = require('glassc.server').with_switches(config.settings)
    params.initializationOptions = vim.tbl_extend('keep', config.init_options, settings.glassc)
  end,
  settings = { glassc = vim.empty_dict() },
  capabilities = {
    workspace = {
      -- Neovim would watch a whole tree, and only under a root; the server checks just the files that it has read.
      didChangeWatchedFiles = { dynamicRegistration = false },
      -- Neovim checks the version that an edit was made for, but does not say so.
      workspaceEdit = { documentChanges = true },
    },
  },
  flags = { debounce_text_changes = 20 },
  commands = {
    ['glassc.showAssembly'] = lens('asm'),
    ['glassc.showCfg'] = lens('cfg'),
    ['glassc.showView'] = lens(nil),
    ['glassc.run'] = lens('run'),
  },
  handlers = {
    ['workspace/inlayHint/refresh'] = refresh_hints,
    ['textDocument/inlayHint'] = receive_hints,
    ['glassc/includes'] = function(_, params, context)
      require('glassc.includes').record(params, context.client_id)
    end,
  },
  on_init = function(client)
    require('glassc.server').send_switches(client)
  end,
  on_exit = function(code, signal, client_id)
    require('glassc.server').exited(code, signal, client_id)
  end,
}
