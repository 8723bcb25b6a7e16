-- Run: starts the process that the server names in a terminal, and tells the server when it is over.

local server = require('glassc.server')

local M = {}

local HEIGHT = 12
local RESTARTED = 'glassc: the server stopped during this run, so there are no counts. Run the program again for them.'

--- The latest run. `job` is nil once it is over.
---@type { buf: integer, job: integer? }?
local latest

function M.stop()
  local run = latest
  if run and run.job then
    -- `jobstop` would close the terminal too, before the run has printed all that it has counted.
    vim.uv.kill(vim.fn.jobpid(run.job), 'sigterm')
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

--- The modified buffers that a run may need. The server may not be attached to them, or not have their last edits.
---@return { uri: string, text: string }[]
local function unsaved_buffers()
  local unsaved = {}
  for _, buffer in ipairs(vim.fn.getbufinfo({ bufmodified = 1, bufloaded = 1 })) do
    if buffer.name:match('%.in$') or buffer.name:match('%.[chsS]$') or buffer.name:match('%.asm$') then
      local buf = buffer.bufnr
      local newline = vim.bo[buf].fileformat == 'dos' and '\r\n' or '\n'
      local last = (vim.bo[buf].endofline or vim.bo[buf].fixendofline) and newline or ''
      local text = table.concat(vim.api.nvim_buf_get_lines(buf, 0, -1, true), newline) .. last
      table.insert(unsaved, { uri = vim.uri_from_bufnr(buf), text = text })
    end
  end
  return unsaved
end

--- What the run found comes back as diagnostics and hints, so the answer is of no use here.
---@param client vim.lsp.Client the one that prepared the run
---@param document { uri: string }
local function report_end(client, document)
  local params = { textDocument = document }
  local is_sent = not client:is_stopped() and client:request('glassc/runFinished', params, function() end)
  if not is_sent and vim.v.exiting == vim.NIL then
    vim.notify(RESTARTED, vim.log.levels.WARN)
  end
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

  local params = { textDocument = document, input = input, unsaved = unsaved_buffers() }
  local launch = server.ask(client, 'glassc/run', params, source)
  local run = { buf = vim.api.nvim_create_buf(false, true) }
  local win = show(run.buf)
  latest = run
  run.job = vim.api.nvim_win_call(win, function()
    return vim.fn.jobstart(launch.command, {
      term = true,
      cwd = launch.cwd,
      on_exit = function()
        run.job = nil
        report_end(client, document)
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
  local title = ('run · %s · input from %s'):format(table.concat(launch.files, ', '), from)
  vim.wo[win][0].winbar = ' ' .. require('glassc.window').literal(title)
  -- A terminal follows its output only while its cursor is on the last line.
  vim.api.nvim_win_set_cursor(win, { vim.api.nvim_buf_line_count(run.buf), 0 })
  if not launch.inputFile then
    vim.api.nvim_set_current_win(win)
    vim.cmd.startinsert()
  end
end

return M
