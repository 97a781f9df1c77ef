/* spectrum: cuts a channel into groups of readings, and gives each one's amplitudes and phases. */
#include <glib/gi18n.h>

#include "ops/fourier.h"
#include "ops/ops.h"
#include "ops/spectrum-rows.h"
#include "ops/time-series.h"

/* About how many rows are made before they are sent on. */
#define CHUNK_ROWS 4096

static const char *const taper_names[] = { "none", "hann", NULL };
static const char *const bins_names[] = { "all", "peak", NULL };

/* A text is passed on where it is the same throughout the group. */
typedef struct {
  TbColumn latest; /* one row */
  gint64 since_ns;
} Text;

typedef struct {
  TbSpectrumDesign design;
  TbSpectrumRows *rows;
  TbReadings *readings;
  guint channel;
  GArray *texts;

  /* Positions among the readings. */
  gint64 group_start;
  gint64 used_end;
  guint64 n_unused; /* of groups that could not be finished */
} Spectrum;

static void
text_clear (gpointer data)
{
  tb_column_clear (&((Text *) data)->latest);
}

static gboolean
start (TbNode *node, GError **error)
{
  Spectrum *spectrum = tb_node_get_state (node);
  const TbSettings *settings = tb_node_get_settings (node);

  spectrum->design = (TbSpectrumDesign){
    .length = (guint) tb_settings_get_integer (settings, "length"),
    .step = (guint) tb_settings_get_integer (
        settings, tb_settings_has (settings, "step") ? "step" : "length"),
    .is_tapered = tb_settings_get_choice (settings, "taper") > 0,
    .is_peak_only = tb_settings_get_choice (settings, "bins") > 0,
    .quality = tb_node_get_quality (node),
  };
  spectrum->rows = tb_spectrum_rows_new (&spectrum->design);
  spectrum->texts = g_array_new (FALSE, FALSE, sizeof (Text));
  g_array_set_clear_func (spectrum->texts, text_clear);
  return TRUE;
}

static TbSchema *
configure (TbNode *node, const TbSchema *const *inputs, GError **error)
{
  Spectrum *spectrum = tb_node_get_state (node);
  const int channel = tb_node_find_channel (node, inputs[0], "channel", error);
  const TbChannelInfo *input;
  TbSchema *schema;

  if (channel < 0 || !tb_require_time_series (inputs[0], error))
    return NULL;
  spectrum->channel = channel;
  input = tb_schema_get_channel (inputs[0], channel);
  if (input->interval_ns == 0 && !inputs[0]->is_live && !spectrum->readings)
    tb_node_warn (node,
                  _ ("“%s” has no regular interval, but its readings are taken as evenly spaced. "
                     "Resample it first"),
                  input->name);
  if (!spectrum->readings)
    spectrum->readings = tb_readings_new (input, spectrum->design.quality);
  tb_readings_describe (spectrum->readings, input,
                        tb_settings_get_length (tb_node_get_settings (node), "max_gap"),
                        TB_TIME_LIMIT_NS);
  while (spectrum->texts->len < inputs[0]->texts->len)
    g_array_append_vals (spectrum->texts, &(Text){ { .is_text = TRUE, .length = 1 }, TB_TIME_MIN },
                         1);

  schema = tb_schema_dup (inputs[0]);
  schema->has_end = TRUE;
  schema->shares_times = !spectrum->design.is_peak_only;
  schema->interval_ns = 0;
  if (spectrum->design.is_peak_only)
    schema->interval_ns = MIN (input->interval_ns, TB_TIME_LIMIT_NS / 2 / spectrum->design.step) *
                          spectrum->design.step;
  g_ptr_array_set_size (schema->channels, 0);
  tb_spectrum_rows_describe (&spectrum->design, input, schema);
  return schema;
}

static void
follow_texts (Spectrum *spectrum, const TbBatch *batch, guint row)
{
  for (guint i = 0; i < spectrum->texts->len; i++) {
    Text *text = &g_array_index (spectrum->texts, Text, i);

    if (g_strcmp0 (tb_column_text (&text->latest, 0), tb_column_text (&batch->texts[i], row)) !=
        0) {
      tb_column_set_constant (&text->latest, tb_column_get (&batch->texts[i], row), 1);
      text->since_ns = tb_batch_time (batch, row);
    }
  }
}

static void
append_group (Spectrum *spectrum, guint first, TbBatch *output)
{
  if (!tb_spectrum_rows_append (spectrum->rows, spectrum->readings, first, output))
    spectrum->n_unused += MIN (spectrum->design.length, spectrum->design.step);
  for (guint i = 0; i < spectrum->texts->len; i++) {
    const Text *text = &g_array_index (spectrum->texts, Text, i);
    const gboolean is_same = text->since_ns <= tb_column_whole (&spectrum->readings->time, first);

    tb_column_repeat (&output->texts[i],
                      is_same ? tb_column_get (&text->latest, 0) : TB_TEXT (NULL),
                      tb_batch_count_rows (output) - output->texts[i].length);
  }
  spectrum->used_end = spectrum->group_start + spectrum->design.length;
  spectrum->group_start += spectrum->design.step;
}

/* Gives up the open group, and begins the next at @position. */
static void
restart (Spectrum *spectrum, gint64 position)
{
  spectrum->n_unused += MAX (0, position - MAX (spectrum->group_start, spectrum->used_end));
  spectrum->group_start = position;
}

static void
append_full_groups (Spectrum *spectrum, TbBatch *output)
{
  TbReadings *readings = spectrum->readings;
  guint first, end;

  tb_readings_find_stretch (readings, readings->time.length - 1, &first, &end);
  if (end - first == 1)
    restart (spectrum, readings->n_forgotten + first);
  while (spectrum->group_start + spectrum->design.length <= readings->n_forgotten + end)
    append_group (spectrum, (guint) (spectrum->group_start - readings->n_forgotten), output);
  tb_readings_forget (readings, (guint) (spectrum->group_start - readings->n_forgotten));
}

static gboolean
push (TbNode *node, guint port, const TbBatch *batch, GError **error)
{
  Spectrum *spectrum = tb_node_get_state (node);
  const TbColumn *time = &spectrum->readings->time;
  TbBatch *output = tb_batch_new (tb_node_get_schema (node));

  for (guint row = 0; row < tb_batch_count_rows (batch); row++) {
    if (!tb_readings_push (spectrum->readings, batch, spectrum->channel, row))
      continue;
    follow_texts (spectrum, batch, row);
    append_full_groups (spectrum, output);
    if (tb_batch_count_rows (output) >= CHUNK_ROWS) {
      tb_node_emit (node, output);
      output = tb_batch_new (tb_node_get_schema (node));
    }
  }
  tb_readings_pass_time (spectrum->readings, batch->watermark_ns);
  output->watermark_ns =
      spectrum->readings->is_open ? tb_column_whole (time, 0) : batch->watermark_ns;
  tb_node_emit (node, output);
  return TRUE;
}

static void
finish (TbNode *node, guint port)
{
  Spectrum *spectrum = tb_node_get_state (node);

  restart (spectrum, spectrum->readings->n_forgotten + spectrum->readings->time.length);
  if (spectrum->n_unused > 0)
    tb_node_warn (
        node,
        ngettext (
            "%lu reading is in no spectrum: a long gap or the end came before its group was full",
            "%lu readings are in no spectrum: a long gap or the end came before their group was "
            "full",
            spectrum->n_unused),
        (unsigned long) spectrum->n_unused);
}

static void
clear (TbNode *node)
{
  Spectrum *spectrum = tb_node_get_state (node);

  tb_spectrum_rows_free (spectrum->rows);
  tb_readings_free (spectrum->readings);
  g_clear_pointer (&spectrum->texts, g_array_unref);
}

static const TbParameter parameters[] = {
  { "channel", TB_PARAMETER_CHANNEL, N_ ("Channel"), N_ ("The channel to analyse."),
    .flags = TB_PARAMETER_REQUIRED },
  { "length", TB_PARAMETER_INTEGER, N_ ("Length"),
    N_ ("The readings in a group. More give finer frequencies."), .flags = TB_PARAMETER_REQUIRED,
    .min = TB_MIN_FOURIER_LENGTH, .max = TB_MAX_FOURIER_LENGTH, .slider_min = 8,
    .slider_max = 1024 },
  { "step", TB_PARAMETER_INTEGER, N_ ("Step"),
    N_ ("How many readings apart groups start. Without it, the length."), .min = 1,
    .max = G_MAXINT32, .slider_min = 1, .slider_max = 1024 },
  { "taper", TB_PARAMETER_CHOICE, N_ ("Taper"),
    N_ ("hann keeps a strong frequency from leaking into distant bins, and spreads it over the "
        "next ones."),
    .fallback = "'none'", .choices = taper_names },
  { "bins", TB_PARAMETER_CHOICE, N_ ("Bins"),
    N_ ("all gives a row for each frequency, and peak only the strongest one above 0."),
    .fallback = "'all'", .choices = bins_names },
  TB_MAX_GAP_PARAMETER,
  { 0 },
};

const TbOperator tb_spectrum_operator = {
  .id = "spectrum",
  .title = N_ ("Spectrum"),
  .help = N_ ("Gives the frequency, amplitude and phase of the waves in each group of readings."),
  .operator_class = TB_CLASS_MERGING,
  .min_inputs = 1,
  .max_inputs = 1,
  .parameters = parameters,
  .state_size = sizeof (Spectrum),
  .start = start,
  .configure = configure,
  .push = push,
  .finish = finish,
  .clear = clear,
};
