-- Recognises a RISC-V project by the file in which its build lists the compiler's flags.

local M = {}

--- What the server looks for in each folder, in this order.
local NAMES = { 'compile_commands.json', 'build/compile_commands.json', 'compile_flags.txt' }

--- A compiler such as `riscv64-unknown-elf-gcc`, `-march=rv32imac`, or clang's `--target=riscv32`.
local RISCV_PATTERNS = { 'riscv%d*%-[%w_.-]*gcc', 'riscv%d*%-[%w_.-]*clang', '%-march=rv', '%-target[=%s",]+riscv' }

--- A database can be large, so it is read again only when it has changed.
---@type table<string, { version: string, is_riscv: boolean }>
local known = {}

---@param path string
---@return boolean
local function names_riscv(path)
  local file = io.open(path, 'rb')
  if not file then
    return false
  end
  local text = file:read('*a') or ''
  file:close()

  return vim.iter(RISCV_PATTERNS):any(function(pattern)
    return text:find(pattern) ~= nil
  end)
end

---@param path string
---@param stat uv.fs_stat.result
---@return boolean
local function is_riscv(path, stat)
  local version = ('%d %d %d'):format(stat.size, stat.mtime.sec, stat.mtime.nsec)
  if not known[path] or known[path].version ~= version then
    known[path] = { version = version, is_riscv = names_riscv(path) }
  end
  return known[path].is_riscv
end

--- The project's folder, if the nearest such file above the buffer names RISC-V.
---@param buf integer
---@return string?
function M.riscv_root(buf)
  for folder in vim.fs.parents(vim.api.nvim_buf_get_name(buf)) do
    for _, name in ipairs(NAMES) do
      local path = vim.fs.joinpath(folder, name)
      local stat = vim.uv.fs_stat(path)
      if stat and stat.type == 'file' then
        return is_riscv(path, stat) and folder or nil
      end
    end
  end
end

return M
