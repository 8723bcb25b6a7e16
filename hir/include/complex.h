#error glassc does not support complex numbers
