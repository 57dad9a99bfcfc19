core_sources += files('fd-statistics.c')
