#error glassc does not support threads
