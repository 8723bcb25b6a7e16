-- The standard features, through Neovim's own commands. It is run like story.lua.

local t = dofile(vim.fs.joinpath(vim.fs.dirname(arg[0]), 'harness.lua'))

local text = t.probe([[table.concat(vim.api.nvim_buf_get_lines(buf, 0, -1, false), '\n')]], 'primes')
local line = t.probe([[vim.fn.line('.')]])
local diagnostics = t.probe([[vim.iter(vim.diagnostic.get(buf)):map(function(it) return it.code end):join(' ')]])

---@param list string a Lua expression for a quickfix or location list
local function entries(list)
  return t.probe(list .. [[:map(function(it) return it.lnum .. ':' .. vim.trim(it.text) end):join('\n')]], 'primes')
end
local quickfix, locations = entries('vim.iter(vim.fn.getqflist())'), entries('vim.iter(vim.fn.getloclist(win))')

---@param name string
---@param steps fun()
local function story(name, steps)
  t.story(name, 'primes.sy', function()
    t.expect(diagnostics, 'uninitialized')
    steps()
  end)
end

---@param title string a part of the action's title
local function act(title)
  t.lua([[vim.lsp.buf.code_action({ apply = true, filter = (function(title)
    return function(action) return action.title:find(title, 1, true) ~= nil end
  end)(...) })]], title)
end

story('finds definitions, references, symbols and calls', function()
  t.type('24Gfc<C-]>')
  t.expect(line, '^5$')
  t.type(':lua vim.lsp.buf.incoming_calls()<CR>')
  t.expect(quickfix, '^24:main$')
  t.type('<C-w>t3G0fcgrr')
  t.expect(quickfix, '^3:.*\n9:.*\n13:[^\n]*$')
  t.type('<C-w>tgO')
  t.expect(locations, 'LIMIT.*composite.*count_primes.*main')
  t.type([[<C-w>t:lua vim.lsp.buf.workspace_symbol('cntpr')<CR>]])
  t.expect(quickfix, '^5:[^\n]*count_primes[^\n]*$')
end)

story('highlights, colours, folds and selects', function()
  local marks = [[vim.iter(vim.api.nvim_buf_get_extmarks(buf, -1, 0, -1, { details = true }))
    :map(function(it) return it[2] + 1 .. tostring(it[4].hl_group) end):join(' ')]]
  t.type('19Gfc:lua vim.lsp.buf.document_highlight()<CR>')
  t.expect(t.probe(marks), '10LspReferenceWrite.*19LspReferenceRead')
  t.expect(t.probe(marks), '5@lsp%.type%.parameter')
  t.type(':setlocal foldmethod=expr foldexpr=v:lua.vim.lsp.foldexpr() foldlevel=9<CR>')
  t.expect(t.probe('vim.fn.foldlevel(13)'), '^4$')
  t.type('11G$hh:lua vim.lsp.buf.selection_range(1)<CR>')
  t.expect(t.probe([[vim.fn.getregion(vim.fn.getpos('v'), vim.fn.getpos('.'))[1] ]]), '^i %+ i$')
end)

story('completes, and helps with a call', function()
  t.type(':set completeopt=menuone,noinsert<CR>24Goputar<C-x><C-o>')
  t.expect(t.probe('vim.fn.pumvisible()'), '1')
  t.type('<C-y>')
  t.expect(text, '\n *putarray')
  t.type('n, <C-s>')
  t.expect(t.screen, 'void putarray%(int')
end)

story('renames, and says why it will not', function()
  t.type([[6Gfc:lua vim.lsp.buf.rename('found')<CR>]])
  t.expect(text, 'found = found %+ 1.*return found')
  t.type([[:lua vim.lsp.buf.rename('j')<CR>]])
  t.expect(text, 'return j;')
  t.type([[:lua vim.lsp.buf.rename('while')<CR>]])
  t.expect(t.messages, 'keyword')
end)

story('fixes, refactors and formats', function()
  t.type('24Gf)h')
  t.expect(line, '24')
  act('Initialise')
  t.expect(text, 'int n = 0;')
  t.type('11G$hvF=ll')
  t.expect(t.probe('vim.fn.mode()'), 'v')
  act('Extract')
  t.expect(text, 'int (%w+) = i %+ i;%s+int j = %1;')
  t.type('<Esc>11G^w')
  t.expect(t.probe('vim.fn.mode() .. vim.fn.line(".")'), 'n11')
  act('Inline')
  t.expect(text, 'int j = i %+ i;')
  t.type('19Gccreturn(count)+0 ；<Esc>0')
  t.expect(diagnostics, 'bad%-character')
  t.type('$')
  t.expect(t.probe([[vim.fn.col('.') > 1]]), 'true')
  act('`;`')
  t.expect(diagnostics, '^$')
  t.type(':set expandtab shiftwidth=4<CR>:lua vim.lsp.buf.format()<CR>')
  t.expect(text, '\n    return %(count%) %+ 0;\n')
end)

t.finish()
