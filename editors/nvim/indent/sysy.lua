if vim.b.did_indent then
  return
end
vim.b.did_indent = true

vim.bo.cindent = true
vim.b.undo_indent = 'setlocal cindent<'
