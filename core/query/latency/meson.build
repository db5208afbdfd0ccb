core_sources += files('account.c', 'explanation.c', 'holders.c', 'phrase.c', 'ranking.c', 'waits.c')
