vim.filetype.add({ extension = { grammar = 'grammar' } })
