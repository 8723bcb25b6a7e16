---@param word string a word of :Glassc
---@return fun(command: lsp.Command, context: { bufnr: integer })
local function lens(word)
  return function(command, context)
    local position = vim.tbl_get(command, 'arguments', 1, 'position')
    if position and context.bufnr == vim.api.nvim_get_current_buf() then
      require('glassc.links').move_cursor(0, context.bufnr, position)
    end
    require('glassc.command').execute({ word })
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

---@type vim.lsp.Config
return {
  cmd = { 'glassc', 'lsp' },
  filetypes = { 'sysy', 'c' },
  root_dir = function(buf, start)
    local server = require('glassc.server')
    if server.wants(buf) then
      start(server.root(buf))
    end
  end,
  init_options = { clientCommands = true, libraryUris = true },
  before_init = function(params, config)
    local settings = require('glassc.server').with_switches(config.settings)
    params.initializationOptions = vim.tbl_extend('keep', config.init_options, settings.glassc)
  end,
  settings = { glassc = vim.empty_dict() },
  -- Neovim would watch a whole tree, and only under a root; the server checks just the files that it has read.
  capabilities = { workspace = { didChangeWatchedFiles = { dynamicRegistration = false } } },
  flags = { debounce_text_changes = 20 },
  commands = {
    ['glassc.showAssembly'] = lens('asm'),
    ['glassc.showCfg'] = lens('cfg'),
    ['glassc.run'] = lens('run'),
  },
  handlers = { ['workspace/inlayHint/refresh'] = refresh_hints },
  on_exit = function(code, signal, client_id)
    require('glassc.server').exited(code, signal, client_id)
  end,
}
