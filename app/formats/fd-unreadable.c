/* Kinds of file that we know and cannot read, each with advice. */

#include "formats/fd-unreadable.h"

#include "base/fd-error.h"
#include "formats/input/fd-bytes.h"

#include <glib/gi18n.h>

#define ETL_FIRST_EVENT_OFFSET 72
#define TAR_MAGIC_OFFSET 257

#define INSTRUMENTS N_ ("an Instruments trace, or a table of it without named samples")
#define INSTRUMENTS_ADVICE                                                                                   \
  N_ ("export it with “xctrace export --input FILE --xpath "                                               \
      "'/trace-toc/run[1]/data/table[@schema=\"time-profile\"]' --output out.xml”")
#define SPEEDSCOPE_ADVICE N_ ("open it in speedscope, and export it from there")
#define PPROF_ADVICE N_ ("convert it with “go tool pprof -proto -output out.pb.gz PROGRAM FILE”")
#define UNPACK_ADVICE N_ ("unpack it, and open the folder")
#define SOURCE_ADVICE N_ ("open the trace or the folded stacks that it was drawn from")

typedef struct {
  const char *name;
  const char *advice;
  FdSpan magic;
  const char *mark; /* Something else that the head must hold, or NULL. */
  gsize offset;     /* Of the magic. */
} Kind;

#define KIND(name_, advice_, magic_, ...)                                                                    \
  {                                                                                                          \
    .name = (name_), .advice = (advice_), .magic = FD_MAGIC (magic_), __VA_ARGS__                            \
  }

#define CTF_2(magic)                                                                                         \
  KIND (N_ ("a CTF 2 trace"), N_ ("record it again after “lttng create --trace-format=ctf-1.8”"), magic,     \
        .mark = "\"preamble\"")
#define STACKPROF(magic)                                                                                     \
  KIND (N_ ("a profile from Ruby’s stackprof"),                                                              \
        N_ ("record with “raw: true”, and run “stackprof --stackcollapse FILE > out.folded”"), magic,        \
        .mark = "missed_samples")
#define LEGACY_PPROF(magic) KIND (N_ ("a profile in pprof’s legacy text format"), PPROF_ADVICE, magic)
#define GPERFTOOLS(magic) KIND (N_ ("a gperftools CPU profile"), PPROF_ADVICE, magic)

/* These are tried before any reader, so each must be too exact to match a trace. */
static const Kind kinds[] = {
  KIND (INSTRUMENTS, INSTRUMENTS_ADVICE, "<?xml", .mark = "<trace-toc>"),
  STACKPROF ("\4\b{"),
  STACKPROF ("{\"version\":1."),
  STACKPROF ("{\n  \"version\": 1."),
  KIND (N_ ("a timeline recording from Safari"), SPEEDSCOPE_ADVICE, "{\"version\":1,\"recording\":"),
  KIND (N_ ("a JSON profile from GHC"), SPEEDSCOPE_ADVICE, "{", .mark = "\"cost_centres\":"),
  KIND (N_ ("a time report from GHC"),
        N_ ("run the program with “+RTS -p -l-au”, then “hs-speedscope PROGRAM.eventlog”"), "\t",
        .mark = "Time and Allocation Profiling Report"),
  KIND (N_ ("an event log from GHC"), N_ ("convert it with “hs-speedscope FILE”"), "hdrbhetb"),
  KIND (N_ ("a report from macOS’s sample"),
        N_ ("run FlameGraph’s “stackcollapse-sample.awk FILE > out.folded”"), "Analysis of sampling "),
  KIND (
      N_ ("a profile in samply’s binary container (.jslb)"),
      N_ ("have samply write JSON, as with “samply record --save-only --presymbolicate -o profile.json.gz PROGRAM”"),
      "\xdc\xdfJSLB"),
  CTF_2 ("\x1e"),
  CTF_2 ("\x57\x1d\xd1\x75"),
  CTF_2 ("\x75\xd1\x1d\x57"),
  KIND (N_ ("the result file of an Android benchmark"), N_ ("open the folder that it is in"), "{",
        .mark = "\"sustainedPerformanceModeEnabled\":"),
  KIND (N_ ("a PNG picture"), SOURCE_ADVICE, "\x89PNG"),
  KIND (N_ ("a PDF document"), SOURCE_ADVICE, "%PDF-"),
  KIND (N_ ("a flame graph from async-profiler"),
        N_ ("convert it with “jfrconv -o collapsed FILE out.collapsed”"), "<!DOCTYPE html>",
        .mark = "async-profiler"),
  GPERFTOOLS ("\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"),
  GPERFTOOLS ("\0\0\0\0\3\0\0\0\0\0\0\0"),
  LEGACY_PPROF ("heap profile: "),
  LEGACY_PPROF ("heap_v2/"),
  LEGACY_PPROF ("goroutine profile: "),
  LEGACY_PPROF ("--- contention"),
  LEGACY_PPROF ("--- mutex:"),
  KIND (N_ ("a Go execution trace"),
        N_ ("take a profile from it, as with “go tool trace -pprof=sched FILE > out.pprof”"), "go 1.",
        .mark = " trace"),
  KIND (N_ ("a V8 heap snapshot"), N_ ("sample allocations instead, as with “node --heap-prof”"),
        "{\"snapshot\":", .mark = "\"node_fields\""),
  KIND (N_ ("a V8 isolate log"), N_ ("record with “node --cpu-prof” instead of “node --prof”"),
        "v8-version,"),
  KIND (N_ ("a .NET trace"), N_ ("convert it with “dotnet-trace convert FILE --format speedscope”"),
        "Nettrace"),
  KIND (N_ ("a Windows event trace (ETL)"),
        N_ ("convert it on Windows with “samply import FILE --save-only -o out.json.gz”"), "\2\0\2\xc0",
        .offset = ETL_FIRST_EVENT_OFFSET),
  KIND (N_ ("a Java heap dump"), N_ ("record allocations with a profiler instead"), "JAVA PROFILE 1.0"),
  KIND (N_ ("a gprof profile (gmon.out)"),
        N_ ("it has no stacks, so run the program again under “flamediff record”"), "gmon\1\0\0\0"),
  KIND (N_ ("a heaptrack recording"),
        N_ ("convert it with “heaptrack_print --file FILE --print-flamegraph out.folded”"), "v 10",
        .mark = "\nX "),
  KIND (N_ ("a program or library (ELF)"),
        N_ ("profile it with “flamediff record”, or give it to --symbols to name a trace’s addresses"),
        "\177ELF"),
  KIND (N_ ("a tar archive"), UNPACK_ADVICE,
        "ustar\0"
        "00",
        .offset = TAR_MAGIC_OFFSET),
  KIND (N_ ("a tar archive"), UNPACK_ADVICE, "ustar  \0", .offset = TAR_MAGIC_OFFSET),
  KIND (N_ ("a 7-Zip archive"), UNPACK_ADVICE, "7z\xbc\xaf\x27\x1c"),
  KIND (N_ ("a RAR archive"), UNPACK_ADVICE, "Rar!\x1a\x07"),
  KIND (N_ ("an LZ4 file"), N_ ("unpack it with “lz4 -d FILE”"), "\x04\x22\x4d\x18"),
  KIND (N_ ("a Git LFS pointer"), N_ ("fetch the file itself with “git lfs pull”"),
        "version https://git-lfs."),
};

static gboolean
refuse (const char *name, const char *advice, GError **error)
{
  /* Translators: a kind of file, as in “a tar archive”, then what to do with it. */
  return fd_fail (error, FD_ERROR_FORMAT, _ ("this is %s, which Flamediff cannot read; %s"), _ (name),
                  _ (advice));
}

gboolean
fd_unreadable_check_content (FdSpan head, GError **error)
{
  for (const Kind *kind = kinds; kind < kinds + G_N_ELEMENTS (kinds); kind++)
    if (fd_magic_matches (kind->magic, fd_span_skip (head, kind->offset)) &&
        (kind->mark == NULL || fd_span_contains (head, kind->mark)))
      return refuse (kind->name, kind->advice, error);
  return TRUE;
}

gboolean
fd_unreadable_check_unknown (FdSpan head, GError **error)
{
  g_autofree char *text = fd_span_to_string (head);

  return !g_regex_match_simple ("^\\t[ 0-9a-f]{16} \\S", text, G_REGEX_RAW | G_REGEX_MULTILINE, 0) ||
         fd_unreadable_refuse_perf_fields (error);
}

gboolean
fd_unreadable_check_member (const char *name, GError **error)
{
  return !g_str_equal (name, "form.template") || fd_unreadable_refuse_instruments (error);
}

gboolean
fd_unreadable_refuse_instruments (GError **error)
{
  return refuse (INSTRUMENTS, INSTRUMENTS_ADVICE, error);
}

gboolean
fd_unreadable_refuse_perf_fields (GError **error)
{
  return refuse (N_ ("perf script text with too few fields"),
                 N_ ("print it without -F, or add the fields comm, tid and time"), error);
}
