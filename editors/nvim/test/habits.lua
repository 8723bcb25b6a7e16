-- Everyday habits: unsaved headers, deleted and renamed buffers, sessions. It is run like story.lua.

local t = dofile(vim.fs.joinpath(vim.fs.dirname(arg[0]), 'harness.lua'))

local TEXT = [[table.concat(vim.api.nvim_buf_get_lines(buf, 0, -1, false), '\n')]]
local BAR = 'vim.wo[win].winbar'
local LINKED = [[vim.iter(vim.api.nvim_buf_get_extmarks(buf, vim.api.nvim_create_namespace('glassc.links'), 0, -1, {}))
  :map(function(mark) return vim.fn.getbufoneline(buf, mark[2] + 1) end):join('\n')]]

local text, asm, asm_bar = t.probe(TEXT), t.probe(TEXT, '%.asm$'), t.probe(BAR, '%.asm$')
local clients = t.probe([[#vim.lsp.get_clients({ name = 'glassc', bufnr = buf })]])
local errors = t.probe([[vim.iter(vim.diagnostic.get(nil, { severity = 1 })):map(function(error)
  return vim.fs.basename(vim.fn.bufname(error.bufnr)) .. ':' .. error.lnum + 1 .. ': ' .. error.message
end):join('\n')]])

---@param name string
---@param files table<string, string[]>
---@param first string the file to start in
---@param steps fun()
local function story(name, files, first, steps)
  t.story(name, 'foreign.c', function()
    for file, lines in pairs(files) do
      t.write(file, lines)
    end
    t.restart({ first })
    steps()
  end)
end

local ADD = {
  ['add/glassc.toml'] = {},
  ['add/add.h'] = { '#define STEP 1', 'int add(int a, int b);' },
  ['add/add.c'] = { '#include "add.h"', 'int add(int a, int b) { return a + b; }' },
  ['add/main.c'] = { '#include "add.h"', 'int main(void) {', '  return add(STEP, 2);', '}' },
}

story('serves a header, and renames through its unsaved text', ADD, 'add/add.h', function()
  t.expect(clients, '1')
  t.expect(t.probe('vim.bo.filetype'), '^cpp$')
  t.type('Gounknown_t x;<Esc>')
  t.expect(errors, '^add.h:3')
  t.type('dd:split add/main.c<CR>')
  t.expect(t.screen, 'add%(a: STEP')
  t.type([[<C-w>jggo#define LIMIT 100<Esc><C-w>k3G0fa:lua vim.lsp.buf.rename('plus')<CR>]])
  t.expect(t.probe(TEXT, 'add%.h$'), '^#define STEP 1\n#define LIMIT 100\nint plus%(int a, int b%);$')
  t.type(':edit add/add.c<CR>')
  t.expect(text, 'int plus%(')
  t.expect(errors, '^$')
end)

story('goes from a header to its source, and from inlined code to the header', {
  ['bell/glassc.toml'] = { 'opt = 2' },
  ['bell/bell.h'] = { 'void emit(int);', 'static inline void ring(void) {', '  emit(7);', '}' },
  ['bell/bell.c'] = { '#include "bell.h"', 'int main(void) {', '  ring();', '}' },
}, 'bell/bell.h', function()
  t.expect(clients, '1')
  t.type(':Glassc alternate<CR>')
  t.expect(text, 'int main')
  t.type('3G:Glassc asm<CR>')
  t.expect(asm, 'emit')
  t.type(':Glassc jump<CR><CR>')
  t.expect(t.probe([[vim.fn.expand('%:t') .. ':' .. vim.fn.line('.')]]), '^bell%.h:3$')
end)

story('shows the unsaved text of any included file in a view', {
  ['app/glassc.toml'] = { 'includePaths = ["../shared"]' },
  ['app/main.c'] = { '#include "step.h"', 'int main(void) {', '  return STEP +', '#include "more.def"', ';}' },
  ['app/more.def'] = { '100' },
  ['shared/step.h'] = { '#define STEP 1' },
}, 'app/main.c', function()
  t.type('3G:Glassc asm<CR>')
  t.expect(asm, 'a0, 101')
  t.type(':split shared/step.h<CR>$r7')
  t.expect(asm, 'a0, 107')
  t.type(':split app/more.def<CR>r3')
  t.expect(asm, 'a0, 307')
  t.type(':bdelete!<CR>')
  t.expect(asm, 'a0, 107')
end)

story('serves the open headers of a folder that a command adopts', {
  ['loose/a.h'] = { 'unknown_t x;' },
  ['loose/a.c'] = { 'int f(void) { return 1; }' },
  ['loose/b.cpp'] = { 'class b {};' },
}, 'loose/a.h', function()
  t.type(':split loose/a.c<CR>:Glassc asm<CR>')
  t.expect(errors, '^a.h:1')
  t.type(':split loose/b.cpp<CR>:sleep 200m<CR>')
  t.expect(text, 'class')
  t.expect(clients, '0')
end)

story('notices an include folder that goes and comes back', {
  ['app/glassc.toml'] = { 'includePaths = ["include"]' },
  ['app/main.c'] = { '#include "step.h"', 'int main(void) { int n = STEP; return n; }' },
  ['app/include/step.h'] = { '#define STEP 1' },
}, 'app/main.c', function()
  t.expect(t.screen, 'instructions')
  t.type([[:call rename('app/include', 'app/gone')<CR>]])
  t.expect(errors, 'step.h')
  t.type([[:call rename('app/gone', 'app/include')<CR>]])
  t.expect(errors, '^$')
end)

story('reads a .c file as SysY if that is the dialect', {
  ['a.c'] = { 'int main() { putint(1); return x; }' },
}, 'a.c', function()
  t.restart({ '--cmd', [[lua vim.lsp.config('glassc', { settings = { glassc = { dialect = 'sysy' } } })]], 'a.c' })
  t.expect(errors, '^a.c:1: [^\n]*`x`[^\n]*$')
end)

for _, command in ipairs({ 'bdelete', 'bwipeout' }) do
  t.story('keeps a view after :' .. command, 'sum.sy', function()
    t.type('7G:Glassc asm<CR>')
    t.expect(asm, 'addiw')
    t.type((':Glassc pin<CR>:edit primes.sy<CR>:%s sum.sy<CR>:Glassc rv32<CR>'):format(command))
    t.expect(asm_bar, 'sum_to, pinned · %-O1 rv32')
    t.expect(asm_bar, 'stale', true)
    t.expect(t.probe([[vim.fn.execute('ls')]]), 'sum.sy', true)
    t.type(':edit sum.sy<CR>7G$i23<Esc>')
    t.expect(asm, '%-123')
  end)
end

for _, command in ipairs({ 'saveas', 'file' }) do
  t.story('follows :' .. command, 'sum.sy', function()
    t.type('7G:Glassc asm<CR>')
    t.expect(asm, 'sum_to:')
    t.type((':%s total.sy<CR>$i23<Esc>'):format(command))
    t.expect(t.probe(TEXT, 'total%.sy%.asm$'), '%-123')
    t.expect(asm_bar, 'stale', true)
    t.type('ax<Esc>')
    t.expect(errors, '^total.sy:7: [^\n]*$')
  end)
end

t.story('keeps the last good content of each function', 'sum.sy', function()
  t.type('7G:Glassc asm<CR>')
  t.expect(asm, 'sum_to:')
  t.type('$i +<Esc>')
  t.expect(asm_bar, 'stale: `sum_to` has errors')
  t.type('13G')
  t.expect(asm, 'main:')
  t.type('7G')
  t.expect(asm, 'sum_to:')
  t.expect(asm_bar, 'stale')
end)

t.story('brings views and switches back with a session', 'sum.sy', function()
  t.type('7G:Glassc asm source<CR>')
  t.expect(asm, 'sum_to:')
  t.type(':Glassc pin<CR>:Glassc O0 rv32<CR>:Glassc registers 4<CR>13G:Glassc cfg overlay=live<CR>')
  t.type(':mksession<CR>')
  t.expect(t.probe([[vim.fn.filereadable('Session.vim')]]), '1')

  t.restart({ '-S', 'Session.vim' })
  t.expect(asm_bar, 'sum_to, pinned · %-O0 rv32 · 4 registers')
  t.expect(asm, '# 7: ')
  t.expect(t.probe(BAR, '%.cfg$'), 'main.*overlay=live')
  t.expect(t.probe('#vim.api.nvim_list_wins()'), '^3$')
  t.type('7G$i23<Esc>')
  t.expect(asm, '123')
  t.type('<C-w>l<CR>')
  t.expect(t.probe('vim.fn.bufname()'), '^sum.sy$')
end)

story('has one register limit for every view and hint', {
  ['power.sy'] = {
    'int power(int x, int n, int m) {',
    '  int p = 1;',
    '  while (n) { p = p * x; n = n - 1; }',
    '  return p % m;',
    '}',
  },
}, 'power.sy', function()
  local frame = t.probe(TEXT, '%.frame$')
  t.type(':Glassc frame<CR>:Glassc regalloc registers=3<CR>')
  t.expect(t.probe(TEXT, '%.regalloc$'), 'K = 3')
  t.expect(frame, 'spilled: int m')
  t.expect(t.screen, 'int m → spilled to sp')
  t.type(':Glassc registers 1<CR>')
  t.expect(t.messages, '2 or more')
  t.type(':Glassc registers<CR>')
  t.expect(frame, 'no frame')
  t.expect(t.screen, 'spilled to', true)
end)

story('lights the code of an inlined call', {
  ['calls.sy'] = { 'void emit(int c) { putch(c); }', 'int main() {', '  putint(1);', '  emit(65);', '}' },
}, 'calls.sy', function()
  t.type('4G:Glassc O2<CR>:Glassc asm<CR>')
  t.expect(t.probe(LINKED, '%.asm$'), 'putch')
  t.expect(t.probe(LINKED, '%.asm$'), 'putint', true)
end)

story('shows a changed jump in a diff, and explains both sides', {
  ['loop.sy'] = { 'int f(int n) {', '  while (n) {', '    if (getint()) break;', '    n = n - 1;', '} return n; }' },
}, 'loop.sy', function()
  t.type('3G:Glassc O0<CR>:Glassc diff<CR>fbcwcontinue<Esc>')
  t.expect(asm, '\n%- +[bj][^\n]*\n%+ +[bj]')
  t.type('<C-w>l/^-<CR>wK')
  t.expect(t.screen, 'Goes to')
end)

t.story('completes without doubling what is typed next', 'sum.sy', function()
  t.expect(clients, '1')
  t.type('14Goputin<C-x><C-o>')
  t.expect(text, '\n%s*putint%(\n')
  t.type('7);<CR>ret<C-x><C-o>')
  t.expect(text, '\n%s*return ?\n')
  t.type('(1);<CR>int cou<C-x><C-o><Esc>')
  t.expect(text, '\n%s*putint%(7%);\n%s*return ?%(1%);\n%s*int cou\n')
end)

t.story('offers to mend a misspelt keyword', 'sum.sy', function()
  t.expect(clients, '1')
  t.type('9G^cwretrun<Esc>')
  t.expect(errors, '^sum.sy:9: [^\n]*$')
  t.lua([[vim.lsp.buf.code_action({ apply = true, filter = function(action)
    return action.title == 'Change to `return`'
  end })]])
  t.expect(text, 'return total;')
end)

t.finish()
