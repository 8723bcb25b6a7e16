-- Runs at startup, so it loads nothing until it is used.

if vim.g.loaded_glassc then
  return
end
vim.g.loaded_glassc = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('glassc needs Neovim 0.11 or later', vim.log.levels.ERROR)
  return
end

vim.lsp.enable('glassc')

vim.api.nvim_create_user_command('Glassc', function(call)
  require('glassc.command').execute(call.fargs, call.smods)
end, {
  nargs = '*',
  bar = true,
  desc = 'Show what the compiler makes of this program',
  complete = function(lead, line, column)
    return require('glassc.command').complete(lead, line:sub(1, column))
  end,
})

local MAPPED = 'asm cfg jump edge explain follow pin file diff svg input run stop O0 O1 O2 O3 Os rv64 rv32'
for name in MAPPED:gmatch('%S+') do
  vim.keymap.set('n', ('<Plug>(glassc-%s)'):format(name), ('<Cmd>Glassc %s<CR>'):format(name))
end

for group, link in pairs({ GlasscLinked = 'Visual', GlasscOrigin = 'Search', GlasscStale = 'Comment' }) do
  vim.api.nvim_set_hl(0, group, { link = link, default = true })
end

local group = vim.api.nvim_create_augroup('glassc', {})

vim.api.nvim_create_autocmd('FileType', {
  group = group,
  pattern = { 'sysy', 'c', 'asm', 'yacc', 'lex', 'grammar' },
  desc = 'Say so if the glassc server is missing',
  callback = function(event)
    require('glassc.server').report_if_missing(event.buf)
  end,
})

vim.api.nvim_create_autocmd('LspAttach', {
  group = group,
  desc = 'Show where variables live, and how often lines ran',
  callback = function(event)
    local unwanted = vim.g.glassc_inlay_hints == false or vim.g.glassc_inlay_hints == 0
    if not unwanted and vim.lsp.get_client_by_id(event.data.client_id).name == 'glassc' then
      vim.lsp.inlay_hint.enable(true, { bufnr = event.buf })
    end
  end,
})

--- Calls a function of a module on each such event, once the module is in use.
---@param events string|string[]
---@param module string
---@param desc string
---@param handle fun(module: table, buf: integer)
local function once_in_use(events, module, desc, handle)
  vim.api.nvim_create_autocmd(events, {
    group = group,
    desc = desc,
    callback = function(event)
      if package.loaded[module] then
        handle(package.loaded[module], event.buf)
      end
    end,
  })
end

once_in_use('BufReadPost', 'glassc.includes', 'Share an included file with the glassc server', function(includes, buf)
  -- By then the buffer has its filetype.
  vim.schedule(function()
    includes.share(buf)
  end)
end)

once_in_use('BufLeave', 'glassc.server', 'Send the last edits to the glassc server', function(server, buf)
  server.flush(buf)
end)

once_in_use('BufFilePre', 'glassc.server', 'Close the old name in the glassc server', function(server, buf)
  server.before_rename(buf)
end)

once_in_use('BufFilePost', 'glassc.server', 'Open the new name in the glassc server', function(server, buf)
  server.after_rename(buf)
end)

once_in_use('SessionWritePost', 'glassc.server', "Keep glassc's views in the session", function()
  require('glassc.session').save(vim.v.this_session)
end)

vim.api.nvim_create_autocmd('BufReadCmd', {
  group = group,
  pattern = 'glassc://*',
  desc = 'Read a library declaration from the glassc server',
  callback = function(event)
    require('glassc.library').read(event.buf, event.match)
  end,
})

vim.api.nvim_create_autocmd('BufWritePost', {
  group = group,
  pattern = { '*.h', 'glassc.toml', 'compile_commands.json', 'compile_flags.txt' },
  desc = 'Tell the glassc server at once of a changed header or project',
  callback = function(event)
    require('glassc.server').file_written(event.match)
  end,
})
