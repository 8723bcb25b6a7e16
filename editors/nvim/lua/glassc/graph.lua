-- Graph views: walking their edges in the text form, and opening them as pictures.

local M = {}

--- Moves to the end of an edge of the box under the cursor: the edge on this line, the only one, or one picked.
---@param view glassc.View
function M.follow_edge(view)
  local nodes = view.result and view.result.nodes
  if not nodes or vim.api.nvim_get_current_buf() ~= view.buf then
    error('put the cursor in a graph view, such as :Glassc cfg', 0)
  end
  local row, win = vim.fn.line('.') - 1, vim.api.nvim_get_current_win()
  local by_id, here = {}, nil
  for _, node in ipairs(nodes) do
    by_id[node.id] = node
    if node.line <= row and (not here or here.line < node.line) then
      here = node
    end
  end
  if not here or #here.edges == 0 then
    error('no edge leaves this block', 0)
  end

  local function go(edge)
    if edge then
      vim.api.nvim_win_call(win, function()
        vim.cmd(('normal! %dG'):format(by_id[edge.to].line + 1))
      end)
    end
  end

  -- The box is followed by one line with an arrow for each edge, in order. In a grammar, arrows are in the rules.
  local arrows = vim.tbl_filter(function(line)
    return line:find('→', 1, true)
  end, vim.api.nvim_buf_get_lines(view.buf, here.line, row + 1, true))
  local on_arrow = view.result.opt and vim.api.nvim_get_current_line():find('→', 1, true)
  local edge = #here.edges == 1 and here.edges[1] or on_arrow and here.edges[#arrows]
  if edge then
    return go(edge)
  end
  vim.ui.select(here.edges, {
    prompt = 'Follow which edge?',
    format_item = function(choice)
      local line = by_id[choice.to].line
      local heading = vim.api.nvim_buf_get_lines(view.buf, line, line + 1, true)[1]
      return vim.trim(('%s → %s'):format(choice.label, heading:match('[%w_.#]+') or choice.to))
    end,
  }, go)
end

--- The name of the node on the cursor's line, if the cursor is in this view.
---@param view glassc.View
---@return string?
function M.name_at_cursor(view)
  local node = vim.api.nvim_get_current_buf() == view.buf
    and vim.iter(view.result.nodes or {}):find(function(candidate)
      return candidate.line == vim.fn.line('.') - 1
    end)
  return node and node.name or nil
end

--- Writes the picture to `path`, as DOT if that is its ending. Without a path, opens it in the system's viewer.
---@param view glassc.View
---@param path string?
function M.picture(view, path)
  local format = path and vim.endswith(path, '.dot') and 'dot' or 'svg'
  local result = view:fetch({ format = format })
  if result.language ~= format then
    error(result.notice or ('`%s` is not a graph'):format(view.name), 0)
  end
  local file = vim.fs.abspath(vim.fs.normalize(path or ('%s-%s.svg'):format(vim.fn.tempname(), view.name)))
  vim.fn.writefile(vim.split(result.text, '\n', { trimempty = true }), file)

  local has_no_viewer = not path and not vim.ui.open(file)
  vim.notify(('glassc: wrote %s%s'):format(file, has_no_viewer and ', and found no program to open it' or ''))
end

return M
