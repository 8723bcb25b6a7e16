-- Buffers for `glassc://` URIs: the SysY library and the built-in headers, which exist only in the server.

local server = require('glassc.server')

local M = {}

---@param buf integer
---@param uri string
function M.read(buf, uri)
  vim.bo[buf].buftype = 'nofile'
  vim.bo[buf].swapfile = false
  local client = vim.lsp.get_clients({ name = 'glassc' })[1]
  local text = '// Open a program first: this file comes from the glassc server.'
  if client then
    local ok, answer = pcall(server.ask, client, 'glassc/libraryText', { uri = uri }, buf)
    text = ok and answer.text or '// ' .. answer
  end
  vim.bo[buf].modifiable = true
  vim.api.nvim_buf_set_lines(buf, 0, -1, false, vim.split(text:gsub('\n$', ''), '\n'))
  vim.bo[buf].modifiable = false
  vim.bo[buf].filetype = 'c'
end

return M
