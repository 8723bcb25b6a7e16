-- Views for a lecture in real Neovim: nvim --clean --headless -n -l test/teaching.lua [PART OF A STORY'S NAME]

local t = dofile(vim.fs.joinpath(vim.fs.dirname(arg[0]), 'harness.lua'))

local TEXT = [[table.concat(vim.api.nvim_buf_get_lines(buf, 0, -1, false), '\n')]]

---@param name string
---@return fun(): string text, fun(): string bar
local function view(name)
  local pattern = '%.' .. name .. '$'
  return t.probe(TEXT, pattern), t.probe('vim.wo[win].winbar', pattern)
end

t.story('takes a level after the name of a view', 'sum.sy', function()
  local live, bar = view('live')
  t.type('5G:Glassc live O0 rounds<CR>')
  t.expect(bar, 'sum_to · %-O0')
  t.expect(live, 'round 1:')
end)

t.story('says where it wrote a picture', 'sum.sy', function()
  t.lua('(function() vim.ui.open = function(file) _G.opened = file return {} end end)()')
  t.type('5G:Glassc svg<CR>')
  t.expect(t.messages, 'wrote /[^\n]*%-cfg%.svg')
  t.expect(t.probe('_G.opened and vim.fn.readfile(_G.opened)[1]'), '^<svg')

  t.type(':Glassc svg here.svg<CR>')
  t.expect(t.messages, 'wrote /[^\n]*/here%.svg')
end)

t.story('steps only to the passes that change something', 'sum.sy', function()
  local ir, bar = view('ir')
  t.write('dead.sy', { 'int f(int n) {', '    int m = n;', '    return m;', '    putint(7);', '}' })
  t.type(':edit dead.sy<CR>2G:Glassc ir<CR>')
  t.expect(ir, 'return n')

  t.type('<C-w>l]p')
  t.expect(ir, 'putint')
  t.type(']p')
  t.expect(bar, 'pass=dead%-blocks')
  t.expect(ir, 'putint', true)
  t.type(']p')
  t.expect(bar, 'pass=copy%-propagation')
  t.type('[p')
  t.expect(bar, 'pass=dead%-blocks')

  local passes = view('passes')
  t.type(':Glassc passes pass=dead-code<CR>')
  t.expect(passes, '^=== dead%-code')
  t.type('<C-w>j]p')
  t.expect(passes, '^=== select')
end)

t.story('picks out a node of the interference graph', 'primes.sy', function()
  local graph, bar = view('interference')
  t.type('6G:Glassc interference<CR>')
  t.expect(graph, 'live ranges +n +count')

  t.type('<C-w>l/^  j <CR>gn')
  t.expect(bar, 'node=j')
  t.expect(graph, 'j and its neighbours.*live ranges +j +n')

  t.type('<C-w>h23G')
  t.expect(graph, '^main: interference graph')
  t.expect(t.messages, 'has no node `j`')
end)

t.story('steps through the allocation', 'sum.sy', function()
  local steps, bar = view('regalloc')
  t.type('5G:Glassc regalloc registers=2<CR>')
  t.expect(steps, 'round 1: steps')

  t.type('<C-w>l]s]s')
  t.expect(bar, 'step=2')
  t.expect(steps, 'step 2 of %d+\n.*stack')
  t.type('[s[s')
  t.expect(steps, 'round 1: steps')
end)

t.story('shows the meet of constants, and compares two graphs', 'sum.sy', function()
  t.type('5G:Glassc constants<CR>')
  t.expect(view('constants'), 'meet total: 0 %(B0%) ∧ NAC')

  local cfg = view('cfg')
  t.type(':only<CR>:Glassc cfg<CR>')
  t.expect(cfg, 'B0')
  t.type(':Glassc diff<CR>5Gf>a=<Esc>')
  t.expect(cfg, '\n  +┌─ B1[^\n]*\n%-[^\n]*n > 0[^\n]*\n%+[^\n]*n >= 0')
end)

t.finish()
