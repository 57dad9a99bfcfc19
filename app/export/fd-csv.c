/* Writes tables as CSV that is safe to open in a spreadsheet. */

#include "export/fd-csv.h"

#include "base/fd-text.h"

/* Spreadsheets skip spaces before they guess, and those for Chinese and Japanese take wide signs too. */
static gboolean
would_be_evaluated (const char *text)
{
  while (g_unichar_isspace (g_utf8_get_char (text)))
    text = g_utf8_next_char (text);

  gunichar first = g_utf8_get_char (text);
  return first != 0 && (g_unichar_isdigit (first) || g_utf8_strchr ("=+-@'＝＋－＠", -1, first) != NULL);
}

/* Always quoted, since some spreadsheets split at semicolons, which could start a formula within a name. */
void
fd_csv_add_text (GString *csv, const char *text)
{
  g_autofree char *printable = fd_text_printable (text);

  g_string_append (csv, would_be_evaluated (printable) ? "\"'" : "\"");
  for (const char *c = printable; *c; c++) {
    if (*c == '"')
      g_string_append_c (csv, '"');
    g_string_append_c (csv, *c);
  }
  g_string_append (csv, "\",");
}

void
fd_csv_add_number (GString *csv, double number)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_c (g_string_append (csv, g_ascii_formatd (text, sizeof text, "%.15g", number)), ',');
}

static FdReading
first_reading (FdReading last)
{
  return last == FD_READING_CHANGE ? FD_READING_BEFORE : last;
}

void
fd_csv_add_headings (GString *csv, const FdAnalysis *analysis, FdQuantity quantity, FdReading last)
{
  for (FdReading reading = first_reading (last); reading <= last; reading++) {
    FdUnit unit = fd_value_column_unit ((FdValueColumn){ quantity, reading }, analysis);

    g_string_append (csv, fd_quantity_id (quantity));
    if (fd_analysis_is_comparison (analysis))
      g_string_append_printf (csv, "_%s", fd_reading_id (reading));
    if (unit != FD_UNIT_COUNT)
      g_string_append_printf (csv, "_%s", fd_unit_id (unit));
    g_string_append_c (csv, ',');
  }
}

void
fd_csv_add_values (GString *csv, const FdAnalysis *analysis, FdQuantity quantity, FdReading last,
                   const double values[FD_N_SIDES])
{
  for (FdReading reading = first_reading (last); reading <= last; reading++)
    fd_csv_add_number (csv, fd_value_column_read ((FdValueColumn){ quantity, reading }, analysis, values));
}

/* Every field is written with a comma after it. */
void
fd_csv_end_record (GString *csv)
{
  csv->str[csv->len - 1] = '\n';
}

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
