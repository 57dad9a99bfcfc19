#!/bin/sh
# Runs a Go test binary, given with its flags, under its own profiler.
#
# A benchmark that runs for a set time costs the same however fast it is. So it runs FLAMEDIFF_ITERATIONS times
# instead; or, while that is 0, leaves its results for Flamediff to choose the number by.

binary=$1 output=$FLAMEDIFF_PROFILES/$$ has_benchmarks='' length='' previous=''
shift

for word; do
  shift
  case $previous$word in
    -test.benchtime) previous=$word= && continue ;;
    -test.benchtime=*) length=${word#*=} previous='' && continue ;;
    -test.bench | -test.bench=*) has_benchmarks=yes ;;
  esac
  set -- "$@" "$word"
done

# The user's own -test.run comes later, and wins.
set -- "-test.cpuprofile=$output.pprof" ${has_benchmarks:+'-test.run=^$'} "$@"
case $has_benchmarks,$length,$FLAMEDIFF_ITERATIONS in
  ,* | *x,*) exec "$binary" ${length:+"-test.benchtime=$length"} "$@" ;;
  *,0) ;;
  *) : >"$FLAMEDIFF_PROFILES/counted.txt" && exec "$binary" "-test.benchtime=${FLAMEDIFF_ITERATIONS}x" "$@" ;;
esac

"$binary" ${length:+"-test.benchtime=$length"} "$@" >"$output.txt"
status=$?
tee -a "$FLAMEDIFF_PROFILES/results.txt" <"$output.txt"
exit $status
