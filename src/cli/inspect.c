/* `inspect`: says how a recording reads, before repeats are dropped or gaps marked. */
#include <errno.h>
#include <glib/gi18n.h>
#include <math.h>
#include <stdio.h>

#include "cli/commands.h"
#include "core/cadence.h"
#include "formats/json-writer.h"
#include "formats/table.h"
#include "io/file.h"
#include "io/sources.h"

#define MAX_STEPS 100000 /* from which the interval is found */

typedef struct {
  gsize n_valid;
  double min, max;
  long double sum;
} Figures;

typedef struct {
  TbTable *table;
  gsize n_rows;
  gint64 start_ns, end_ns;
  GArray *steps_ns;
  gint64 interval_ns;
  Figures *figures;
} Summary;

static void
summary_clear (Summary *summary)
{
  g_clear_pointer (&summary->table, tb_table_free);
  g_clear_pointer (&summary->steps_ns, g_array_unref);
  g_free (summary->figures);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Summary, summary_clear)

static void
add_values (Figures *figures, const TbColumn *values)
{
  Figures own = *figures;

  for (guint row = 0; row < values->length; row++) {
    const double value = tb_column_number (values, row);
    if (isnan (value))
      continue;
    own.min = own.n_valid > 0 ? MIN (own.min, value) : value;
    own.max = own.n_valid > 0 ? MAX (own.max, value) : value;
    own.sum += value;
    own.n_valid++;
  }
  *figures = own;
}

static void
add_batch (Summary *summary, const TbBatch *batch)
{
  const guint n_rows = tb_batch_count_rows (batch);

  if (summary->n_rows == 0)
    summary->start_ns = summary->end_ns = tb_batch_time (batch, 0);
  for (guint row = 0; row < n_rows && summary->steps_ns->len < MAX_STEPS; row++) {
    const gint64 step_ns = tb_batch_time (batch, row) - summary->end_ns;
    if (step_ns > 0)
      g_array_append_val (summary->steps_ns, step_ns);
    summary->end_ns += step_ns;
  }
  summary->end_ns = tb_batch_time (batch, n_rows - 1);
  summary->n_rows += n_rows;
  for (guint i = 0; i < tb_batch_count_channels (batch); i++)
    add_values (&summary->figures[i], &batch->channels[i].lanes[TB_LANE_VALUE]);
}

static gboolean
summarise (Summary *summary, const char *path, const TbTableOptions *options, GError **error)
{
  GError *failure = NULL;
  TbBatch *batch;
  guint n_channels;

  summary->table = tb_table_open (path, options, NULL, error);
  if (!summary->table)
    return FALSE;
  n_channels = tb_table_get_schema (summary->table)->channels->len;
  summary->steps_ns = g_array_new (FALSE, FALSE, sizeof (gint64));
  summary->figures = g_new (Figures, n_channels);
  for (guint i = 0; i < n_channels; i++)
    summary->figures[i] = (Figures){ .min = NAN, .max = NAN };

  while ((batch = tb_table_read (summary->table, TB_DEFAULT_BATCH_ROWS, &failure)) != NULL) {
    add_batch (summary, batch);
    tb_batch_free (batch);
  }
  summary->interval_ns = tb_survey_steps (summary->steps_ns).interval_ns;
  if (failure)
    g_propagate_error (error, failure);
  return failure == NULL;
}

static double
get_mean (const Figures *figures)
{
  return figures->n_valid > 0 ? (double) (figures->sum / figures->n_valid) : NAN;
}

static GPtrArray *
list_time_columns (const TbTableLayout *layout)
{
  GPtrArray *names = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  for (guint i = 0; i < layout->n_columns; i++)
    if (layout->columns[i].role == TB_ROLE_TIME)
      g_ptr_array_add (names, layout->columns[i].name);
  return names;
}

static char
get_decimal (const TbTableLayout *layout)
{
  for (guint i = 0; i < layout->n_columns; i++)
    if (layout->columns[i].role == TB_ROLE_NUMBER && layout->columns[i].decimal == ',')
      return ',';
  return '.';
}

/* As the `separator` parameter takes it. */
static char *
dup_separator_name (char separator)
{
  if (separator == TB_SEPARATOR_SPACES || separator == TB_SEPARATOR_NONE)
    return g_strdup (separator == TB_SEPARATOR_NONE ? "none" : "spaces");
  return separator == '\t' ? g_strdup ("tab") : g_strndup (&separator, 1);
}

static void
append_text (GString *out, const char *before, const char *text)
{
  g_string_append (out, before);
  tb_json_append_string (out, text);
}

static void
append_number (GString *out, const char *before, double value)
{
  g_string_append (out, before);
  tb_json_append_number (out, value);
}

static void
append_texts (GString *out, const char *before, const GPtrArray *texts)
{
  g_string_append_printf (out, "%s[", before);
  for (guint i = 0; i < texts->len; i++)
    append_text (out, i > 0 ? ", " : "", texts->pdata[i]);
  g_string_append_c (out, ']');
}

/* A time without a date is a number of seconds. */
static void
append_time (GString *out, const char *before, gint64 time_ns, gboolean has_date)
{
  const char *quote = has_date ? "\"" : "";
  char text[TB_TIME_TEXT_SIZE];

  tb_time_format (text, time_ns, has_date);
  g_string_append_printf (out, "%s%s%s%s", before, quote, text, quote);
}

static void
write_json (GString *out, const Summary *summary)
{
  const TbSchema *schema = tb_table_get_schema (summary->table);
  const TbTableLayout *layout = tb_table_get_layout (summary->table);
  const TbTableReport *report = tb_table_get_report (summary->table);
  g_autoptr (GPtrArray) time_columns = list_time_columns (layout);
  g_autofree char *separator = dup_separator_name (layout->separator);

  g_string_append_printf (out, "{\"format\": \"csv\", \"rows\": %zu", summary->n_rows);
  append_time (out, ", \"start\": ", summary->start_ns, schema->has_date);
  append_time (out, ", \"end\": ", summary->end_ns, schema->has_date);
  append_number (out, ",\n \"interval\": ",
                 summary->interval_ns > 0 ? (double) summary->interval_ns / TB_SECOND_NS : NAN);
  append_text (out, ", \"encoding\": ", tb_table_get_encoding (summary->table));
  append_text (out, ", \"separator\": ", separator);
  append_text (out, ", \"decimal\": ", get_decimal (layout) == ',' ? "comma" : "point");
  g_string_append_printf (out, ", \"header_line\": %zu", layout->header_line);
  append_texts (out, ",\n \"time_column\": ", time_columns);
  append_texts (out, ", \"texts\": ", schema->texts);
  g_string_append_printf (out, ", \"skipped\": %zu, \"reordered\": %zu", report->n_skipped,
                          report->n_reordered);
  append_texts (out, ",\n \"warnings\": ", report->warnings);

  g_string_append (out, ",\n \"channels\": [");
  for (guint i = 0; i < schema->channels->len; i++) {
    const Figures *figures = &summary->figures[i];
    append_text (out, i > 0 ? ",\n  {\"name\": " : "\n  {\"name\": ",
                 tb_schema_get_channel (schema, i)->name);
    append_text (out, ", \"unit\": ", tb_schema_get_channel (schema, i)->unit);
    g_string_append_printf (out, ", \"valid\": %zu, \"missing\": %zu", figures->n_valid,
                            summary->n_rows - figures->n_valid);
    append_number (out, ", \"min\": ", figures->min);
    append_number (out, ", \"max\": ", figures->max);
    append_number (out, ", \"mean\": ", get_mean (figures));
    g_string_append_c (out, '}');
  }
  g_string_append (out, "]}\n");
}

static GPtrArray *
new_cells (void)
{
  return g_ptr_array_new_with_free_func (g_free);
}

/* Columns from @first_number on are aligned to the right. */
static void
write_aligned (GString *out, const GPtrArray *cells, guint n_columns, guint first_number)
{
  g_autofree int *widths = g_new0 (int, n_columns);

  for (guint i = 0; i < cells->len; i++)
    widths[i % n_columns] = MAX (widths[i % n_columns], g_utf8_strlen (cells->pdata[i], -1));
  for (guint i = 0; i < cells->len; i++) {
    const guint column = i % n_columns;
    const int padding = widths[column] - (int) g_utf8_strlen (cells->pdata[i], -1);
    const gboolean is_number = column >= first_number;
    g_string_append_printf (out, "%*s%s", is_number ? padding : 0, "", (char *) cells->pdata[i]);
    if (column + 1 < n_columns)
      g_string_append_printf (out, "%*s", is_number ? 2 : padding + 2, "");
    else
      g_string_append_c (out, '\n');
  }
}

static void
take_fact (GPtrArray *cells, const char *label, char *value)
{
  g_ptr_array_add (cells, g_strdup (label));
  g_ptr_array_add (cells, value);
}

static char *
dup_time_description (const Summary *summary)
{
  static const char *const forms[] = {
    [TB_TIME_FORM_ROWS] = N_ ("row numbers"),
    [TB_TIME_FORM_TEXT] = N_ ("as written"),
    [TB_TIME_FORM_DIGITS] = N_ ("dates in digits"),
    [TB_TIME_FORM_SERIAL] = N_ ("spreadsheet dates"),
    [TB_TIME_FORM_YEAR] = N_ ("dates in parts"),
    [TB_TIME_FORM_EPOCH] = N_ ("counted from 1970"),
    [TB_TIME_FORM_ELAPSED] = N_ ("elapsed"),
  };
  const TbRowTime *time = tb_table_get_time (summary->table);
  g_autoptr (GPtrArray) columns = list_time_columns (tb_table_get_layout (summary->table));
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < columns->len; i++)
    g_string_append_printf (text,
                            i + 1 < columns->len ? "%s, " : "%s: ", (char *) columns->pdata[i]);
  g_string_append (text, _ (forms[time->form]));
  if (time->form == TB_TIME_FORM_EPOCH || time->form == TB_TIME_FORM_ELAPSED) {
    g_autofree char *unit = tb_dup_duration_text (time->unit_ns);
    g_string_append_printf (text, _ (", in units of %s"), unit);
  } else if (time->has_date && !time->has_own_zone) {
    g_string_append_printf (text, _ (", in the zone %s"),
                            time->zone ? g_time_zone_get_identifier (time->zone) : "UTC");
  }
  return g_string_free (text, FALSE);
}

static void
write_facts (GString *out, const Summary *summary)
{
  const TbSchema *schema = tb_table_get_schema (summary->table);
  const TbTableLayout *layout = tb_table_get_layout (summary->table);
  g_autofree char *separator = dup_separator_name (layout->separator);
  g_autoptr (GPtrArray) cells = new_cells ();
  char start[TB_TIME_TEXT_SIZE], end[TB_TIME_TEXT_SIZE];

  tb_time_format (start, summary->start_ns, schema->has_date);
  tb_time_format (end, summary->end_ns, schema->has_date);
  take_fact (cells, _ ("Format"),
             g_strdup_printf (_ ("delimited text in %s, separator “%s”, decimal mark “%c”"),
                              tb_table_get_encoding (summary->table), separator,
                              get_decimal (layout)));
  take_fact (cells, _ ("Header"),
             layout->header_line > 0 ? g_strdup_printf (_ ("line %zu"), layout->header_line)
                                     : g_strdup (_ ("none")));
  take_fact (cells, _ ("Time"), dup_time_description (summary));
  take_fact (cells, _ ("Rows"),
             g_strdup_printf (_ ("%zu, from %s to %s"), summary->n_rows, start, end));
  if (summary->interval_ns > 0)
    take_fact (cells, _ ("Interval"), tb_dup_duration_text (summary->interval_ns));
  for (guint i = 0; i < schema->texts->len; i++)
    take_fact (cells, i == 0 ? _ ("Text columns") : "", g_strdup (schema->texts->pdata[i]));
  write_aligned (out, cells, 2, 2);
}

static char *
dup_figure (double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  return g_strdup (isnan (value) ? "-" : g_ascii_formatd (text, sizeof text, "%.7g", value));
}

static void
write_plain (GString *out, const Summary *summary)
{
  static const char *const headings[] = { N_ ("Channel"), N_ ("Unit"), N_ ("Valid"), N_ ("Missing"),
                                          N_ ("Min"),     N_ ("Max"),  N_ ("Mean") };
  const TbSchema *schema = tb_table_get_schema (summary->table);
  const GPtrArray *warnings = tb_table_get_report (summary->table)->warnings;
  g_autoptr (GPtrArray) cells = new_cells ();

  write_facts (out, summary);
  g_string_append_c (out, '\n');
  for (guint i = 0; i < G_N_ELEMENTS (headings); i++)
    g_ptr_array_add (cells, g_strdup (_ (headings[i])));
  for (guint i = 0; i < schema->channels->len; i++) {
    const Figures *figures = &summary->figures[i];
    g_ptr_array_add (cells, g_strdup (tb_schema_get_channel (schema, i)->name));
    g_ptr_array_add (cells, g_strdup (tb_schema_get_channel (schema, i)->unit));
    g_ptr_array_add (cells, g_strdup_printf ("%zu", figures->n_valid));
    g_ptr_array_add (cells, g_strdup_printf ("%zu", summary->n_rows - figures->n_valid));
    g_ptr_array_add (cells, dup_figure (figures->min));
    g_ptr_array_add (cells, dup_figure (figures->max));
    g_ptr_array_add (cells, dup_figure (get_mean (figures)));
  }
  write_aligned (out, cells, G_N_ELEMENTS (headings), 2);

  if (warnings->len > 0)
    g_string_append_printf (out, "\n%s\n", _ ("Warnings"));
  for (guint i = 0; i < warnings->len; i++)
    g_string_append_printf (out, "- %s\n", (char *) warnings->pdata[i]);

  /* A name from a file must not be able to steer the terminal. */
  for (char *p = out->str; *p; p++)
    if (g_ascii_iscntrl (*p) && *p != '\n')
      *p = ' ';
}

static gboolean
read_options (TbFileOptions *options, const char *path, GStrv assignments, GError **error)
{
  g_autoptr (TbGraph) graph = tb_cli_open_graph (path, (const char *const *) assignments, error);
  const TbGraphNode *node = graph && graph->nodes->len == 1 ? graph->nodes->pdata[0] : NULL;
  TbSettings settings;

  if (!graph)
    return FALSE;
  if (!node || node->op != &tb_file_operator)
    return tb_fail (error, TB_ERROR_INPUT, _ ("%s is not a recording"), path);
  settings = tb_graph_node_get_settings (node);
  return tb_file_options_init (options, &settings, error);
}

int
tb_command_inspect (GStrv arguments)
{
  g_auto (GStrv) assignments = NULL;
  gboolean wants_json = FALSE;
  const GOptionEntry entries[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &wants_json, N_ ("Write JSON"), NULL },
    { "set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &assignments, N_ ("Override how the file is read"),
      N_ ("file.PARAM=VALUE") },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GString) out = g_string_new (NULL);
  g_auto (TbFileOptions) options = { 0 };
  g_auto (Summary) summary = { 0 };
  g_autoptr (GError) error = NULL;
  g_autofree char *path = NULL;

  if (!tb_cli_parse (arguments, _ ("FILE"), _ ("Says how a recording reads."), entries, 1, &path,
                     &error) ||
      (assignments && !read_options (&options, path, assignments, &error)))
    return tb_cli_report (error);
  options.table.keeps_repeats = TRUE;
  if (!summarise (&summary, path, &options.table, &error)) {
    g_autofree char *name = tb_table_dup_display_name (path);
    g_prefix_error (&error, "%s: ", name);
    return tb_cli_report (error);
  }

  (wants_json ? write_json : write_plain) (out, &summary);
  if (fwrite (out->str, 1, out->len, stdout) == out->len && fflush (stdout) == 0)
    return 0;
  tb_fail (&error, TB_ERROR_INPUT, _ ("cannot write to standard output: %s"), g_strerror (errno));
  return tb_cli_report (error);
}
