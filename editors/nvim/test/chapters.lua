-- The middle chapters in real Neovim: nvim --clean --headless -n -l test/chapters.lua [PART OF A STORY'S NAME]

local t = dofile(vim.fs.joinpath(vim.fs.dirname(arg[0]), 'harness.lua'))

local TEXT = [[table.concat(vim.api.nvim_buf_get_lines(buf, 0, -1, false), '\n')]]
local LINKED = [[vim.iter(vim.api.nvim_buf_get_extmarks(buf, vim.api.nvim_create_namespace('glassc.links'), 0, -1, {}))
  :map(function(mark) return vim.fn.getbufoneline(buf, mark[2] + 1) end):join('\n')]]

local function open_program()
  t.write('hide.sy', {
    'int n;',
    'int twice(int n) {',
    '    {',
    '        float n = 1;',
    '        putfloat(n);',
    '    }',
    '    return n + n;',
    '}',
  })
  t.type(':edit hide.sy<CR>')
end

t.story('follows the cursor from scope to scope', 'hide.sy', function()
  local scopes = t.probe(TEXT, '%.scopes$')
  open_program()
  t.type('5G^:Glassc scopes<CR>')
  t.expect(scopes, 'depth 2: block[^\n]*\n[^\n]*float +automatic +n of line 2')

  t.type('7G')
  t.expect(scopes, 'depth 2', true)
  t.expect(scopes, 'depth 1: function twice')
end)

t.story('links each kind of tree to the source', 'hide.sy', function()
  open_program()
  for view, linked in pairs({ ast = '%+', tree = 'PLUS', canonical = 'PLUS', traces = 'PLUS', tiles = 'PLUS' }) do
    t.type(('7Gf+:Glassc %s<CR>'):format(view))
    t.expect(t.probe(LINKED, '%.' .. view .. '$'), linked)
    t.type(':only<CR>')
  end
end)

t.finish()
