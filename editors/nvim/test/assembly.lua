-- Assembly in real Neovim: nvim --clean --headless -n -l test/assembly.lua [PART OF A STORY'S NAME]

local t = dofile(vim.fs.joinpath(vim.fs.dirname(arg[0]), 'harness.lua'))

local TEXT = [[table.concat(vim.api.nvim_buf_get_lines(buf, 0, -1, false), '\n')]]
local CODES = [[vim.iter(vim.diagnostic.get(buf)):map(function(found) return found.code end):join(' ')]]

local clients = t.probe([[#vim.lsp.get_clients({ name = 'glassc', bufnr = buf })]])

t.story('explains an instruction, goes to a label and follows an edit', 'board/total.s', function()
  local live = t.probe(TEXT, '%.live$')
  t.expect(clients, '1')
  t.type('18G^K')
  t.expect(t.screen, 'Goes to .?done.? if')
  t.type('21G$<C-]>')
  t.expect(t.probe([[vim.fn.getline('.')]]), '^again:')

  t.type(':Glassc live<CR>')
  t.expect(live, 'add t0, t0, a0 +{ra, t0, a0}')
  t.type('19G$hrt')
  t.expect(live, 'add t0, t0, t0')

  t.type('^rx')
  t.expect(t.probe(CODES), 'unknown%-instruction')
end)

t.story('draws the flow graph, and runs the unsaved text', 'board/total.s', function()
  t.type('19G:Glassc<CR>')
  t.expect(t.probe(TEXT, '%.cfg$'), 'B1 %(loop header%)  again:')
  t.type('6G$x:Glassc run<CR>')
  t.expect(t.probe(TEXT, '^term:'), '^55\n')
end)

t.story('serves a file outside a project only after a command', 'sum.sy', function()
  t.write('loose/slip.s', { 'main:', '    addi a0, a0, 4096' })
  t.type(':edit loose/slip.s<CR>')
  t.expect(t.probe(TEXT), '4096')
  t.expect(t.probe([[require('glassc.server').wants(buf)]]), 'false')

  t.type(':Glassc<CR>')
  t.expect(t.probe(CODES, 'slip%.s$'), 'immediate%-range')
end)

t.finish()
