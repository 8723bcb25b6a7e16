vim.filetype.add({ extension = { sy = 'sysy', sysy = 'sysy' } })
