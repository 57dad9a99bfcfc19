# Programs that a bench_TOPIC.py runs. `./dev bench` builds them through the `bench` target.
bench_programs = []
foreach name : ['bench-open', 'bench-views']
  bench_programs += executable(name, name + '.c', dependencies: core_dep, build_by_default: false)
endforeach
if has_gui
  foreach name : ['window-history', 'window-memory', 'window-stalls']
    bench_programs += executable(name, name + '.c', dependencies: ui_support_dep, build_by_default: false)
  endforeach
endif

alias_target('bench', flamediff, bench_programs)
