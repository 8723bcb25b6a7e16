-- The files that served programs include. The server needs their unsaved text, whatever their filetype or folder.

local M = {}

--- For each client, and each of its documents' URIs, the files that the document includes.
---@type table<integer, table<string, string[]>>
local included = {}

--- Gives a buffer to each client that has read its file.
---@param buf integer
function M.share(buf)
  if not vim.api.nvim_buf_is_loaded(buf) or vim.bo[buf].buftype ~= '' then
    return
  end
  local path = vim.uv.fs_realpath(vim.api.nvim_buf_get_name(buf)) or vim.api.nvim_buf_get_name(buf)
  for client_id, documents in pairs(included) do
    local client = vim.lsp.get_client_by_id(client_id)
    if not client or client:is_stopped() then
      included[client_id] = nil
    elseif vim.iter(vim.tbl_values(documents)):flatten():find(path) then
      vim.lsp.buf_attach_client(buf, client_id)
    end
  end
end

---@param uri string
---@return string
local function real_path(uri)
  local path = vim.uri_to_fname(uri)
  return vim.uv.fs_realpath(path) or path
end

--- Handles the notification `glassc/includes`.
---@param params { uri: string, includes: string[] }
---@param client_id integer
function M.record(params, client_id)
  included[client_id] = included[client_id] or {}
  included[client_id][params.uri] = vim.tbl_map(real_path, params.includes)
  for _, buf in ipairs(vim.api.nvim_list_bufs()) do
    M.share(buf)
  end
end

return M
