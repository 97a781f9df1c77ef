#include "formats/table-layout.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/error.h"
#include "core/schema.h"
#include "formats/heading.h"
#include "formats/number.h"
#include "formats/table-header.h"

/* What the numbers of a column say about their decimal mark. */
typedef struct {
  guint n_points, n_commas; /* cells that can be read in one way only */
  const char *ambiguous;    /* such as 1,234 */
} MarkEvidence;

void
tb_table_layout_free (TbTableLayout *layout)
{
  for (guint i = 0; i < layout->n_columns; i++) {
    g_free (layout->columns[i].heading);
    g_free (layout->columns[i].name);
    g_free (layout->columns[i].unit);
    g_free (layout->columns[i].near_number);
  }
  g_free (layout->columns);
  g_ptr_array_unref (layout->preamble);
  g_clear_pointer (&layout->sample, tb_table_sample_free);
  g_free (layout);
}

static char *
dup_cell (const TbTableSample *sample, int row, guint column)
{
  const char *cell =
      row < 0 ? "" : tb_sample_row_get_cell (tb_table_sample_get_row (sample, row), column);

  /* Separators of another kind are what a spreadsheet leaves of empty columns. */
  if (cell[strspn (cell, ",;")] == '\0')
    return g_strdup ("");
  return g_strdelimit (g_utf8_normalize (cell, -1, G_NORMALIZE_NFC), "\n\t", ' ');
}

static void
name_column (TbTableLayout *layout, const TbTableHeader *header, guint index)
{
  TbTableColumn *column = &layout->columns[index];
  g_autofree char *unit = dup_cell (layout->sample, header->units_row, index);
  const gsize length = strlen (unit);

  column->heading = dup_cell (layout->sample, header->names_row, index);
  if (*column->heading) {
    tb_heading_split (column->heading, &column->name, &column->unit);
  } else {
    /* Not translated: graph files refer to it. */
    column->name = g_strdup_printf ("column%u", index + 1);
    column->unit = g_strdup ("");
  }
  if (!*column->unit && length > 0 && !g_str_equal (unit, "-")) {
    const gboolean is_bracketed =
        length > 1 && strchr ("([", *unit) && strchr (")]", unit[length - 1]);
    g_free (column->unit);
    column->unit = is_bracketed ? g_strndup (unit + 1, length - 2) : g_steal_pointer (&unit);
  }
}

/* Columns that share a name get their whole headings back, and then a number. */
static void
make_names_unique (TbTableLayout *layout)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) shared = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < layout->n_columns; i++)
    if (!g_hash_table_add (seen, g_strdup (layout->columns[i].name)))
      g_hash_table_add (shared, g_strdup (layout->columns[i].name));
  g_hash_table_remove_all (seen);

  for (guint i = 0; i < layout->n_columns; i++) {
    TbTableColumn *column = &layout->columns[i];
    if (*column->heading && g_hash_table_contains (shared, column->name)) {
      g_free (column->name);
      column->name = g_strdup (column->heading);
    }
    while (!g_hash_table_add (seen, g_strdup (column->name))) {
      g_autofree char *taken = column->name;
      column->name = g_strdup_printf ("%s_%u", taken, i + 1);
    }
  }
}

static void
find_role (TbTableLayout *layout, guint index)
{
  TbTableColumn *column = &layout->columns[index];
  const guint n_rows = layout->sample->rows->len;
  guint counts[TB_N_FIELD_KINDS] = { 0 };
  guint n_like_numbers = 0;
  gboolean is_one_word = TRUE;
  const char *word = NULL;

  for (guint i = 0; i < n_rows; i++) {
    const TbSampleRow *row = tb_table_sample_get_row (layout->sample, i);
    const TbFieldKind kind = tb_sample_row_get_kind (row, index);
    counts[kind]++;
    if (kind == TB_FIELD_TEXT) {
      is_one_word &= !word || g_str_equal (word, row->cells[index]);
      word = row->cells[index];
      n_like_numbers += g_ascii_isdigit (word[strspn (word, "+-<>$ ")]) != 0;
    }
  }
  /* One word among numbers, however often, is a sensor's way of saying that it has none. */
  if (counts[TB_FIELD_TIME] > counts[TB_FIELD_NUMBER] &&
      counts[TB_FIELD_TIME] >= counts[TB_FIELD_TEXT])
    column->kind = TB_FIELD_TIME;
  else if (counts[TB_FIELD_NUMBER] > 0 &&
           (counts[TB_FIELD_NUMBER] >= counts[TB_FIELD_TEXT] || is_one_word))
    column->kind = TB_FIELD_NUMBER;
  else
    column->kind = word ? TB_FIELD_TEXT : TB_FIELD_MISSING;

  if (!*column->heading && (layout->header_line > 0 || index >= layout->min_fields) &&
      2 * counts[TB_FIELD_MISSING] >= n_rows && column->kind != TB_FIELD_NUMBER)
    column->role = TB_ROLE_NOTES;
  else
    column->role = column->kind <= TB_FIELD_NUMBER ? TB_ROLE_NUMBER : TB_ROLE_TEXT;

  if (column->kind == TB_FIELD_TEXT && word &&
      (2 * n_like_numbers > counts[TB_FIELD_TEXT] ||
       10 * counts[TB_FIELD_NUMBER] > counts[TB_FIELD_TEXT]))
    column->near_number = tb_field_dup_excerpt (word);
}

static MarkEvidence
weigh_marks (const TbTableSample *sample, guint column)
{
  MarkEvidence evidence = { 0 };

  for (guint i = 0; i < sample->rows->len; i++) {
    const TbSampleRow *row = tb_table_sample_get_row (sample, i);
    const char *cell = tb_sample_row_get_cell (row, column);
    double value;
    if (tb_sample_row_get_kind (row, column) != TB_FIELD_NUMBER || !strpbrk (cell, ".,"))
      continue;
    if (!tb_number_parse (cell, strlen (cell), ',', &value))
      evidence.n_points++;
    else if (!tb_number_parse (cell, strlen (cell), '.', &value))
      evidence.n_commas++;
    else
      evidence.ambiguous = cell;
  }
  return evidence;
}

/* A column's own numbers decide, then the rest of the table, then the separator. */
static void
find_decimal_marks (TbTableLayout *layout, char declared, TbTableReport *report)
{
  g_autofree MarkEvidence *evidence = g_new0 (MarkEvidence, layout->n_columns);
  MarkEvidence all = { 0 };
  gboolean has_warned = FALSE;

  for (guint i = 0; i < layout->n_columns && !declared; i++) {
    if (layout->columns[i].kind == TB_FIELD_NUMBER)
      evidence[i] = weigh_marks (layout->sample, i);
    all.n_points += evidence[i].n_points;
    all.n_commas += evidence[i].n_commas;
  }
  for (guint i = 0; i < layout->n_columns; i++) {
    TbTableColumn *column = &layout->columns[i];
    const gboolean has_own = evidence[i].n_points + evidence[i].n_commas > 0;
    const MarkEvidence *best = has_own ? &evidence[i] : &all;
    const gboolean is_evident = best->n_points + best->n_commas > 0;
    const char *example = evidence[i].ambiguous;
    gboolean is_doubtful;

    column->is_decimal_known = declared || is_evident || example;
    if (declared)
      column->decimal = declared;
    else if (is_evident)
      column->decimal = best->n_commas > best->n_points ? ',' : '.';
    else
      column->decimal = example && strchr (example, ',') && layout->separator != ',' ? ',' : '.';

    if (!example || has_own || has_warned)
      continue;
    is_doubtful = !strchr (example, column->decimal) ||
                  (!is_evident && (column->decimal == ',' || layout->separator == ';'));
    if (is_doubtful)
      tb_table_warn (report,
                     strchr (example, column->decimal)
                         ? _ ("“%s” in “%s” is taken to have decimals, not thousands; set "
                              "“decimal” if that is wrong")
                         : _ ("“%s” in “%s” is taken to have thousands, not decimals; set "
                              "“decimal” if that is wrong"),
                     example, column->name);
    has_warned = is_doubtful;
  }
}

/* Some writers leave out the empty fields at the end of a row. That shows in how many rows are
 * short; a few were cut off, perhaps in the middle of a number. */
static guint
find_min_fields (const TbTableSample *sample, guint width)
{
  guint n_short = 0, shortest = width;

  for (guint i = 0; i < sample->rows->len; i++) {
    const TbSampleRow *row = tb_table_sample_get_row (sample, i);
    if (row->n_cells < width && tb_sample_row_count_values (row) > 0) {
      n_short++;
      shortest = MIN (shortest, row->n_cells);
    }
  }
  return sample->separator != TB_SEPARATOR_SPACES && n_short >= 3 &&
                 n_short >= sample->rows->len / 10
             ? shortest
             : width;
}

static gboolean
take_header (TbTableLayout *layout, const TbTableHeader *header, GError **error)
{
  TbTableSample *sample = layout->sample;
  guint n_columns = header->width;

  if (header->names_row >= 0) {
    const TbSampleRow *names = tb_table_sample_get_row (sample, header->names_row);
    layout->header_line = names->line;
    n_columns = MAX (n_columns, names->n_filled);
  }
  if (n_columns > TB_MAX_CHANNELS)
    return tb_fail (error, TB_ERROR_LIMIT, _ ("the table has more than the limit of %d columns"),
                    TB_MAX_CHANNELS);
  layout->separator = sample->separator;
  layout->first_data_line = tb_table_sample_get_row (sample, header->first_data_row)->line;
  layout->n_columns = n_columns;
  layout->columns = g_new0 (TbTableColumn, n_columns);
  for (guint i = 0; i < n_columns; i++)
    name_column (layout, header, i);
  make_names_unique (layout);

  for (guint i = 0; i < header->first_data_row; i++)
    g_ptr_array_add (layout->preamble,
                     g_strjoinv (" ", tb_table_sample_get_row (sample, i)->cells));
  g_array_remove_range (sample->rows, 0, header->first_data_row);
  /* Comments, and the names again, say nothing about the data. */
  for (guint i = sample->rows->len; i-- > 1;) {
    const TbSampleRow *row = tb_table_sample_get_row (sample, i);
    if (tb_sample_row_count_values (row) == 0 ||
        (row->kinds[0] == TB_FIELD_TEXT && *row->cells[0] == '#'))
      g_array_remove_index (sample->rows, i);
  }
  layout->min_fields = find_min_fields (sample, header->width);
  return TRUE;
}

TbTableLayout *
tb_table_layout_new (TbLineReader *reader, const TbTableOptions *options, TbTableReport *report,
                     GError **error)
{
  g_autoptr (TbTableLayout) layout = g_new0 (TbTableLayout, 1);
  TbTableHeader header;

  layout->preamble = g_ptr_array_new_with_free_func (g_free);
  layout->sample = tb_table_sample_new (reader, options, error);
  if (!layout->sample || !tb_table_header_find (&header, layout->sample, options, report, error) ||
      !take_header (layout, &header, error))
    return NULL;

  for (guint i = 0; i < layout->n_columns; i++)
    find_role (layout, i);
  while (layout->min_fields > 1 && layout->columns[layout->min_fields - 1].role == TB_ROLE_NOTES)
    layout->min_fields--;
  find_decimal_marks (layout, options->decimal, report);
  return g_steal_pointer (&layout);
}
