-- Run: starts the process that the server names in a terminal, and tells the server when it is over.

local server = require('glassc.server')

local M = {}

local HEIGHT = 12

--- The latest run. `job` is nil once it is over.
---@type { buf: integer, job: integer? }?
local latest

function M.stop()
  local run = latest
  if run and run.job then
    vim.fn.jobstop(run.job)
    vim.wait(server.TIMEOUT_MS, function()
      return run.job == nil
    end, 10)
  end
end

--- Shows a buffer where the previous run was, or else at the bottom.
---@param buf integer
---@return integer win
local function show(buf)
  local previous = latest and vim.api.nvim_buf_is_valid(latest.buf) and latest.buf
  local win = previous and vim.fn.bufwinid(previous) or -1
  if win == -1 then
    win = vim.api.nvim_open_win(buf, false, { split = 'below', win = -1, height = HEIGHT })
  else
    vim.api.nvim_win_set_buf(win, buf)
  end
  if previous and vim.api.nvim_buf_is_valid(previous) then
    vim.api.nvim_buf_delete(previous, { force = true })
  end
  return win
end

--- Without a choice of input, the server takes the `.in` file if there is one.
---@param source integer
---@param input 'terminal'|'file'|nil
function M.start(source, input)
  if input and input ~= 'terminal' and input ~= 'file' then
    error('the input of a run is `terminal` or `file`', 0)
  end
  local client, document = server.attach(source), { uri = vim.uri_from_bufnr(source) }
  M.stop()
  local launch = server.ask(client, 'glassc/run', { textDocument = document, input = input }, source)
  local run = { buf = vim.api.nvim_create_buf(false, true) }
  local win = show(run.buf)
  latest = run
  run.job = vim.api.nvim_win_call(win, function()
    return vim.fn.jobstart(launch.command, {
      term = true,
      cwd = launch.cwd,
      on_exit = function()
        run.job = nil
        -- What the run found comes back as diagnostics and hints, so the answer is of no use here.
        client:request('glassc/runFinished', { textDocument = document }, function() end)
        -- In Terminal mode the next key would close the output.
        if vim.api.nvim_get_current_buf() == run.buf then
          vim.cmd.stopinsert()
        end
      end,
    })
  end)
  vim.b[run.buf].glassc_source = source
  vim.bo[run.buf].bufhidden = 'wipe'
  vim.keymap.set('n', 'q', '<Cmd>quit<CR>', { buffer = run.buf, nowait = true, desc = 'Close the run' })

  local from = launch.inputFile and vim.fs.basename(launch.inputFile) or 'the terminal; CTRL-D ends it'
  local title = ('run · %s · input from %s'):format(vim.fs.basename(vim.api.nvim_buf_get_name(source)), from)
  vim.wo[win][0].winbar = ' ' .. require('glassc.window').literal(title)
  -- A terminal follows its output only while its cursor is on the last line.
  vim.api.nvim_win_set_cursor(win, { vim.api.nvim_buf_line_count(run.buf), 0 })
  if not launch.inputFile then
    vim.api.nvim_set_current_win(win)
    vim.cmd.startinsert()
  end
end

return M
