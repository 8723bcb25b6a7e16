-- :checkhealth glassc

local server = require('glassc.server')

local M = {}

local function check_binary()
  local binary = server.binary()
  if not binary then
    return vim.health.info('`cmd` is a function, so there is no binary to check')
  elseif vim.fn.executable(binary) == 0 then
    return vim.health.error(('`%s` was not found'):format(binary), server.INSTALL_ADVICE)
  end
  local done = vim.system({ binary, '--version' }, { text = true }):wait(10000)
  if done.code == 0 then
    vim.health.ok(('%s, at %s'):format(vim.trim(done.stdout), vim.fn.exepath(binary)))
  else
    vim.health.error(('`%s --version` failed: %s'):format(binary, done.stderr), server.INSTALL_ADVICE)
  end
end

local function check_buffers()
  local programs = vim.tbl_filter(server.is_program, vim.api.nvim_list_bufs())
  if #programs == 0 then
    vim.health.info('No SysY, C or assembly buffer, grammar or lexer is open')
  end
  for _, buf in ipairs(programs) do
    local name = vim.fn.bufname(buf)
    if server.client(buf) then
      vim.health.ok(name .. ' is served')
    elseif server.wants(buf) then
      vim.health.warn(name .. ' has no server', 'Run :Glassc restart, and see :Glassc log')
    else
      vim.health.info(name .. ' is left to other tools; see :help glassc-c')
    end
  end
end

function M.check()
  vim.health.start('Server')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('glassc needs Neovim 0.11 or later')
  end
  check_binary()
  vim.health.info('Log: ' .. vim.lsp.log.get_filename())
  vim.health.start('Buffers')
  check_buffers()
end

return M
