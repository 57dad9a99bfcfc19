#include "export/fd-export-functions.h"

#include "export/fd-csv.h"

char *
fd_function_list_to_csv (const FdFunctionList *list, guint n_rows, FdRedactor *redactor)
{
  FdQuantity n_quantities = list->table->has_calls ? FD_N_QUANTITIES : FD_QUANTITY_CALLS;
  FdReading reading = fd_main_reading (list->analysis);
  GString *csv = g_string_new ("function,library,file,");

  for (FdQuantity quantity = 0; quantity < n_quantities; quantity++)
    fd_csv_add_headings (csv, list->analysis, quantity, reading);
  fd_csv_end_record (csv);

  for (guint i = 0; i < MIN (n_rows, list->order->len); i++) {
    const FdFunction *function = fd_function_list_get_function (list, i);

    fd_csv_add_text (csv, fd_redact_text (redactor, function->name));
    fd_csv_add_text (csv, fd_redact_path (redactor, function->library));
    fd_csv_add_text (csv, fd_redact_path (redactor, function->file));
    for (FdQuantity quantity = 0; quantity < n_quantities; quantity++)
      fd_csv_add_values (csv, list->analysis, quantity, reading,
                         fd_function_row_get_values (fd_function_list_get_row (list, i), quantity));
    fd_csv_end_record (csv);
  }
  return g_string_free (csv, FALSE);
}

gboolean
fd_export_functions (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out, GError **error)
{
  g_autoptr (FdFunctionList) list =
      fd_function_list_new (graph->analysis, NULL, fd_function_sorting_default (graph->analysis), NULL, NULL);
  g_autoptr (FdRedactor) redactor = fd_redactor_new ();
  g_autofree char *csv = fd_function_list_to_csv (list, G_MAXUINT, redactor);

  return g_output_stream_write_all (out, csv, strlen (csv), NULL, NULL, error);
}
