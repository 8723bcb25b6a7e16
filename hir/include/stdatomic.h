#error glassc does not support atomics
