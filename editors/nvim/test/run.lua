-- Run in real Neovim: nvim --clean --headless -n -l test/run.lua [PART OF A STORY'S NAME]

local t = dofile(vim.fs.joinpath(vim.fs.dirname(arg[0]), 'harness.lua'))

local terminal = t.probe([[table.concat(vim.api.nvim_buf_get_lines(buf, 0, -1, false), '\n')]], '^term:')
local mode = t.probe('vim.fn.mode()')
local errors = t.probe([[vim.iter(vim.diagnostic.get(buf, { severity = 1 }))
  :map(function(error) return error.lnum + 1 .. ': ' .. error.message end):join('\n')]])

local ECHO = {
  '#include <stdio.h>',
  'int main(void) {',
  '    char line[400];',
  '    while (printf("say: "), fgets(line, sizeof line, stdin))',
  '        printf("got %s", line);',
  '}',
}

t.story('edits typed input with the arrow keys, Home, End and Delete', 'sum.sy', function()
  t.write('echo.c', ECHO)
  t.type(':edit echo.c<CR>:Glassc run<CR>')
  t.expect(mode, '^t$')
  t.expect(terminal, 'say:')
  t.type('x24<Left>3<Home><Del>1<Right><End>5你好<BS><CR>')
  t.expect(terminal, '^say: 12345你\ngot 12345你\n')
  t.type('<Up><BS>6<CR>')
  t.expect(terminal, '\nsay: 123456\ngot 123456\n')

  t.type(('b'):rep(250) .. '<Home>a<CR>')
  t.expect(terminal, '\nsay: ab+\nb+\ngot ab')
  t.type('<C-d>')
  t.expect(terminal, 'exit status 0')
end)

t.story('counts exactly when it is stopped while it waits', 'sum.sy', function()
  t.write('echo.c', ECHO)
  t.type(':edit echo.c<CR>:Glassc run<CR>')
  t.expect(terminal, 'say:')
  t.type('a<CR>')
  t.expect(terminal, 'got a\nsay:')
  t.type('<C-c>')
  t.expect(t.screen, 'stdin%)%) 2×.*line%); 1×')
end)

t.story('runs unsaved files and input, and places a fault in its file', 'sum.sy', function()
  t.write('share.h', { 'int share(int parts);' })
  t.write('share.c', { 'int share(int parts) {', '    int each = 6 / parts;', '    return each;', '}' })
  t.write('two.c', {
    '#include <stdio.h>',
    '#include "share.h"',
    'int main(void) {',
    '    for (int n; scanf("%d", &n) == 1;) printf("%d", share(n));',
    '}',
  })
  t.write('two.in', { '1' })
  t.type(':edit two.in<CR>A 2 0<Esc>:edit share.c<CR>2Gf6r8:edit two.c<CR>:Glassc run<CR>')
  t.expect(terminal, '^84\nerror.division.*share.c:2.*two.c:4')
  t.expect(t.screen, 'two.c, share.c')

  t.type(':edit share.c<CR>:Glassc asm<CR>')
  t.expect(t.screen, 'parts; 3×.*return each; 2×')
  t.type(':only<CR>')
  t.expect(errors, '^2: division by zero$')
end)

t.story('says plainly that the server was restarted during a run', 'endless.sy', function()
  t.type(':Glassc run<CR>')
  t.expect(terminal, 'spinning')
  t.type(':Glassc restart<CR>:Glassc stop<CR>')
  t.expect(t.messages, 'the server stopped during this run')
end)

t.finish()
