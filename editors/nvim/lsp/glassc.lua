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
  on_exit = function(code, signal, client_id)
    require('glassc.server').exited(code, signal, client_id)
  end,
}
