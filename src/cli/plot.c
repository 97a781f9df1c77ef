/* trueband-cli plot: runs a graph, and draws it as the window would. */
#include "config.h"

#include <glib/gi18n.h>
#include <stdio.h>

#include "cli/commands.h"
#include "document/channels.h"
#include "document/open.h"
#include "document/view-key.h"
#include "formats/graph-file.h"
#include "plot/picture.h"
#include "plot/viewport.h"
#include "plot/wording.h"

#define DEFAULT_WIDTH_PX 1280
#define DEFAULT_PLOT_HEIGHT_PX 220
#define MIN_SIDE_PX 320
#define MAX_SIDE_PX 16000
#define MAX_CHOSEN_PLOTS 8
#define MAX_LISTED_CHANGES 20

typedef struct {
  char *location;
  char *output;
  char *node_id;
  GStrv settings;
  GStrv channels;
  int width, height;
  gboolean is_dark, is_example, has_summary;
} Options;

static void
options_clear (Options *options)
{
  g_free (options->location);
  g_free (options->output);
  g_free (options->node_id);
  g_strfreev (options->settings);
  g_strfreev (options->channels);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Options, options_clear)

static gboolean
parse_options (GStrv arguments, Options *options, GError **error)
{
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output,
      _ ("The picture to write: .png, .svg or .pdf"), _ ("FILE") },
    { "set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->settings,
      _ ("Change a parameter or a top-level key"), _ ("ID.PARAM=VALUE") },
    { "node", 0, 0, G_OPTION_ARG_FILENAME, &options->node_id,
      _ ("Plot the channels that leave this node"), _ ("ID") },
    { "channel", 'c', 0, G_OPTION_ARG_FILENAME_ARRAY, &options->channels,
      _ ("Plot this channel; may be repeated"), _ ("[ID.]NAME") },
    { "width", 0, 0, G_OPTION_ARG_INT, &options->width, _ ("Width of the picture"), _ ("PIXELS") },
    { "height", 0, 0, G_OPTION_ARG_INT, &options->height, _ ("Height of the picture"),
      _ ("PIXELS") },
    { "dark", 0, 0, G_OPTION_ARG_NONE, &options->is_dark, _ ("Draw on a dark background") },
    { "summary", 0, 0, G_OPTION_ARG_NONE, &options->has_summary,
      _ ("Print each channel’s last value and its alarms’ changes") },
    { "example", 0, 0, G_OPTION_ARG_NONE, &options->is_example, _ ("Plot the built-in example") },
    { NULL },
  };

  options->width = DEFAULT_WIDTH_PX;
  if (!tb_cli_parse (arguments, _ ("GRAPH|RECORDING --output FILE"),
                     _ ("Draws values with their bands and their completeness."), entries, 0,
                     &options->location, error))
    return FALSE;
  if (options->is_example == (options->location != NULL))
    return tb_fail (error, TB_ERROR_INPUT, _ ("plot needs a graph or a recording, or --example"));
  if (!options->output)
    return tb_fail (error, TB_ERROR_INPUT, _ ("plot needs --output FILE"));
  if (options->width < MIN_SIDE_PX || options->width > MAX_SIDE_PX || options->height < 0 ||
      options->height > MAX_SIDE_PX)
    return tb_fail (error, TB_ERROR_LIMIT,
                    _ ("--width must be from %d to %d, and --height no more than that"),
                    MIN_SIDE_PX, MAX_SIDE_PX);
  return TRUE;
}

static TbGraph *
open_graph (const Options *options, GError **error)
{
  g_autoptr (TbGraph) graph = NULL;

  if (!options->is_example)
    return tb_cli_open_graph (options->location, (const char *const *) options->settings, error);
  graph = tb_open_example (error);
  for (guint i = 0; graph && options->settings && options->settings[i]; i++)
    if (!tb_graph_file_apply_setting (graph, options->settings[i], error))
      return NULL;
  return g_steal_pointer (&graph);
}

/* Of several channels of one name, a bare name means the last. */
static gboolean
add_named_channel (GArray *ids, const GPtrArray *all, const char *wanted, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autofree char *suggestion = NULL;

  for (guint i = all->len; i-- > 0;) {
    const TbChannelId id = tb_channel_id_of (all->pdata[i]);
    g_autofree char *full_name = g_strconcat (id.node_id, ".", id.name, NULL);

    if (g_str_equal (wanted, id.name) || g_str_equal (wanted, full_name)) {
      g_array_append_val (ids, id);
      return TRUE;
    }
    if (!g_ptr_array_find (names, id.name, NULL))
      g_ptr_array_insert (names, 0, (gpointer) id.name);
  }
  g_ptr_array_add (names, NULL);
  suggestion = tb_dup_suggestion (wanted, (const char *const *) names->pdata);
  return tb_fail (error, TB_ERROR_UNKNOWN_CHANNEL, _ ("unknown channel “%s”. %s"), wanted,
                  suggestion);
}

static GPtrArray *
dup_plots_of (const TbResults *results, const GArray *ids)
{
  GPtrArray *plots = g_ptr_array_new_with_free_func ((GDestroyNotify) tb_plot_free);

  for (guint i = 0; i < ids->len; i++) {
    TbPlot *plot = tb_results_new_plot (results, g_array_index (ids, TbChannelId, i));
    if (plot)
      g_ptr_array_add (plots, plot);
  }
  return plots;
}

/* Those named, else those of the graph's view, else those worth seeing. */
static GPtrArray *
choose_plots (const TbResults *results, const Options *options, GError **error)
{
  g_autoptr (GPtrArray) all = tb_results_dup_series (results, options->node_id);
  g_autoptr (GArray) ids = tb_view_dup_plots (
      options->channels || options->node_id ? NULL : tb_results_get_graph (results)->view);
  g_autoptr (GArray) chosen = NULL;
  g_autoptr (GPtrArray) plots = NULL;

  for (guint i = 0; options->channels && options->channels[i]; i++)
    if (!add_named_channel (ids, all, options->channels[i], error))
      return NULL;
  plots = dup_plots_of (results, ids);
  if (plots->len > 0)
    return g_steal_pointer (&plots);

  chosen = tb_results_choose_channels (results, options->node_id, MAX_CHOSEN_PLOTS);
  if (chosen->len == 0) {
    tb_fail (error, TB_ERROR_INPUT, _ ("there is nothing to plot: no channel has a value"));
    return NULL;
  }
  if (chosen->len < all->len) {
    g_autofree char *message =
        g_strdup_printf (ngettext ("plotting %u of %u channel; --channel picks others",
                                   "plotting %u of %u channels; --channel picks others", all->len),
                         chosen->len, all->len);
    tb_cli_print_message (message);
  }
  return dup_plots_of (results, chosen);
}

static void
append_alarm_changes (GString *text, const TbPlotAlarm *alarm, const TbScene *scene)
{
  g_autoptr (GArray) changes = tb_alarm_log_dup_changes (alarm->log, scene->playhead_ns);
  const guint first = changes->len - MIN (changes->len, MAX_LISTED_CHANGES);

  if (first > 0) {
    g_string_append (text, "  ");
    g_string_append_printf (text,
                            ngettext ("%s: %u earlier change", "%s: %u earlier changes", first),
                            alarm->name, first);
    g_string_append_c (text, '\n');
  }
  for (guint i = first; i < changes->len; i++) {
    const TbAlarmChange *change = &g_array_index (changes, TbAlarmChange, i);
    g_autofree char *time =
        tb_dup_time_text (change->time_ns, scene->axis.has_date, scene->axis.column_ns);
    g_string_append_printf (text, "  %s  %s: %s\n", time, alarm->name,
                            tb_alarm_state_get_text (change->state, alarm->above, alarm->below));
  }
}

static void
append_summary (GString *text, const TbPlot *plot, const TbScene *scene)
{
  const TbSeriesTotals totals = tb_series_get_totals (plot->series);
  g_autofree char *last = tb_plot_dup_description (plot, scene->playhead_ns, "\n  ");
  g_autofree char *percent = tb_dup_percent_text (totals.completeness);

  g_string_append_printf (text, "%s.%s: %s\n", tb_series_get_node_id (plot->series),
                          tb_series_get_name (plot->series), last);
  if (totals.n_values > 0 && tb_series_get_propagation (plot->series) != TB_PROPAGATION_OFF) {
    g_string_append (text, "  ");
    g_string_append_printf (text,
                            ngettext ("in all %.0f value, %s complete, mean window size %.3g",
                                      "in all %.0f values, %s complete, mean window size %.3g",
                                      (gulong) totals.n_values),
                            (double) totals.n_values, percent, totals.window_size);
    g_string_append_c (text, '\n');
  }
  for (guint i = 0; i < plot->alarms->len; i++)
    append_alarm_changes (text, &g_array_index (plot->alarms, TbPlotAlarm, i), scene);
}

static void
print_summary (const GPtrArray *plots, const TbScene *scene)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < plots->len; i++)
    append_summary (text, plots->pdata[i], scene);
  fputs (text->str, stdout);
}

static void
report_forgotten (TbHistory *history)
{
  const guint64 count = tb_history_count_forgotten (history);
  g_autofree char *message = g_strdup_printf (
      ngettext ("the oldest %.0f value did not fit in memory and is not drawn",
                "the oldest %.0f values did not fit in memory and are not drawn", (gulong) count),
      (double) count);

  if (count > 0)
    tb_cli_print_message (message);
}

static gboolean
draw_results (TbResults *results, const Options *options, TbPictureFormat format, GError **error)
{
  g_autoptr (GPtrArray) plots = choose_plots (results, options, error);
  g_autoptr (GFile) file = g_file_new_for_path (options->output);
  g_autoptr (GBytes) picture = NULL;
  const TbExtent extent = tb_history_get_extent (tb_results_get_history (results));
  TbScene scene = { .playhead_ns = extent.last_ns, .now_ns = extent.last_ns };
  gint64 start_ns, last_ns;

  if (!plots)
    return FALSE;
  tb_viewport_get_span (&(TbViewport){ 0 }, &extent, &start_ns, &last_ns);
  scene.axis = tb_time_axis_make (start_ns, last_ns, options->width, extent.has_date);
  scene.cursor_ns = TB_NO_TIME;
  picture =
      tb_picture_render (plots, &scene,
                         options->height > 0 ? options->height
                                             : TB_FOOTER_HEIGHT_PX + DEFAULT_PLOT_HEIGHT_PX *
                                                                         (int) MAX (plots->len, 2),
                         options->is_dark, format, error);
  if (!picture ||
      !g_file_replace_contents (file, g_bytes_get_data (picture, NULL), g_bytes_get_size (picture),
                                NULL, FALSE, G_FILE_CREATE_NONE, NULL, NULL, error))
    return FALSE;
  report_forgotten (tb_results_get_history (results));
  if (options->has_summary)
    print_summary (plots, &scene);
  return TRUE;
}

int
tb_command_plot (GStrv arguments)
{
  g_auto (Options) options = { 0 };
  g_autoptr (GError) error = NULL;
  g_autoptr (TbGraph) graph = NULL;
  g_autoptr (TbResults) results = NULL;
  TbPictureFormat format;

  if (!parse_options (arguments, &options, &error) ||
      !tb_picture_find_format (options.output, &format, &error))
    return tb_cli_report (error);
  graph = open_graph (&options, &error);
  if (!graph || (options.node_id && !tb_graph_find_node (graph, options.node_id, &error)) ||
      !tb_cli_check_output (options.output, options.location, graph, &error))
    return tb_cli_report (error);

  results = tb_results_new (graph, TB_DEFAULT_HISTORY_BYTES);
  if (!tb_cli_run_graph (graph, 0, &tb_results_observer, results, &error) ||
      !draw_results (results, &options, format, &error))
    return tb_cli_report (error);
  return 0;
}
