%%
(a|b)*abb    return 1;
c+           return 2;
