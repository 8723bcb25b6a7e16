-- Grammars and lexers in real Neovim: nvim --clean --headless -n -l test/grammars.lua [PART OF A STORY'S NAME]

local t = dofile(vim.fs.joinpath(vim.fs.dirname(arg[0]), 'harness.lua'))

local TEXT = [[table.concat(vim.api.nvim_buf_get_lines(buf, 0, -1, false), '\n')]]
local LINKED = [[vim.iter(vim.api.nvim_buf_get_extmarks(buf, vim.api.nvim_create_namespace('glassc.links'), 0, -1, {}))
  :map(function(mark) return vim.fn.getbufoneline(buf, mark[2] + 1) end):join('\n')]]
local CODES = [[vim.iter(vim.diagnostic.get(buf)):map(function(found) return found.code end):join(' ')]]
local BAR = 'vim.wo[win].winbar'

local cursor = t.probe([[vim.fn.expand('%:t') .. ':' .. vim.fn.line('.')]])
local clients = t.probe([[#vim.lsp.get_clients({ name = 'glassc', bufnr = buf })]])
local parse, translate = t.probe(TEXT, '%.parse$'), t.probe(TEXT, '%.translate$')

t.story('lists the views of a grammar, and links them to its rules', 'expression.grammar', function()
  local views = t.probe([[' ' .. table.concat(vim.fn.getcompletion('Glassc ', 'cmdline'), ' ')]])
  t.expect(views, ' lalr ')
  t.expect(views, ' asm ', true)
  t.type(':Glassc asm<CR>')
  t.expect(t.messages, 'the views of this file are .*lalr')

  t.type('4G:Glassc grammar<CR>')
  t.expect(t.probe(LINKED, '%.grammar%.grammar$'), 'F +→ id')
  t.type('<Plug>(glassc-jump)gg/T \\* F<CR><CR>')
  t.expect(cursor, '^expression.grammar:3$')

  t.type('gcc')
  t.expect(t.probe(TEXT), '\n// T →')
end)

t.story('follows a transition of an automaton', 'expression.grammar', function()
  t.type(':Glassc slr<CR>')
  t.expect(t.probe(TEXT, '%.slr$'), 'I11')
  t.lua([[rawset(vim.ui, 'select', function(edges, _, go)
    go(vim.iter(edges):find(function(edge) return edge.label == 'id' end))
  end) and true]])

  t.type('<C-W>l/E → • T<CR>gd')
  t.expect(t.probe([[vim.fn.getline('.')]]), '^I5')
end)

t.story('opens a view from the lens', 'expression.grammar', function()
  t.expect(clients, '1')
  t.lua('(vim.lsp.codelens.enable or vim.lsp.codelens.refresh)()')
  t.expect(t.screen, 'SLR')

  t.lua([[(function()
    local client = require('glassc.server').client(0)
    local params = { textDocument = vim.lsp.util.make_text_document_params() }
    local buf = vim.api.nvim_get_current_buf()
    client:exec_cmd(client:request_sync('textDocument/codeLens', params, 30000, buf).result[1].command, { bufnr = buf })
  end)()]])
  t.expect(t.probe(TEXT, '^glassc%-view:'), 'E')
end)

t.story("follows a lexer's rule, and saves its picture", 'abb.l', function()
  local bar = t.probe(BAR, '%.dfa$')
  t.type('2G:Glassc dfa<CR>')
  t.expect(bar, 'abb')
  t.type(':Glassc svg dfa.svg<CR>')
  t.expect(t.probe([[vim.fn.filereadable('dfa.svg') == 1 and vim.fn.readfile('dfa.svg')[1] ]]), '<svg')

  t.type('j')
  t.expect(bar, 'c%+')
  t.type('gg')
  t.expect(bar, 'whole file')
end)

t.story('parses a sample as it is typed, and keeps it in a session', 'expression.grammar', function()
  t.type(':Glassc parse<CR>:Glassc input<CR>id * id')
  t.expect(parse, 'id %* id %$')
  t.type(' + id')
  t.expect(parse, 'id %* id %+ id %$')

  t.type('<Esc>:Glassc parse method=lr1<CR>')
  t.expect(t.probe(BAR, '%.parse$'), 'method=lr1')
  t.type(':Glassc previous-method<CR>')
  t.expect(t.probe(BAR, '%.parse$'), 'method=slr')

  t.type(':mksession<CR>')
  t.expect(t.probe([[vim.fn.filereadable('Session.vim')]]), '1')
  t.restart({ '-S' })
  t.expect(parse, 'id %* id %+ id %$')
  t.type(':Glassc input<CR> + id')
  t.expect(parse, 'id %* id %+ id %+ id %$')
end)

t.story('takes a sample from a file, and follows the unsaved lexer', 'calculator/parser.y', function()
  t.write('sample.txt', { '20 *', '(30 + 7)' })
  t.type(':Glassc translate<CR>:Glassc input sample.txt<CR>')
  t.expect(translate, '740')
  t.type(':split sample.txt<CR>r3')
  t.expect(translate, '1110')

  t.type(':split calculator/scanner.l<CR>:%s/0-9/0-5/<CR>')
  t.expect(translate, '1110', true)
  t.type(':%s/NUMBER/NUMERAL/<CR>')
  t.expect(t.probe(CODES, 'scanner.l$'), 'unknown%-token')
end)

t.story('leaves grammars alone if the user says so', 'sum.sy', function()
  t.expect(clients, '1')
  t.type(':let g:glassc_serve_grammars = 0<CR>:edit abb.l<CR>')
  t.expect(cursor, '^abb.l')
  t.expect(t.probe([[require('glassc.server').wants(buf)]]), 'false')
  t.type(':Glassc<CR>')
  t.expect(t.probe(TEXT, '%.nfa$'), 'ε')
end)

t.finish()
