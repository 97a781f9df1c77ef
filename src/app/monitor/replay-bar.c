#include "app/monitor/replay-bar.h"

#include "config.h"

#include <glib/gi18n.h>
#include <math.h>

#include "plot/wording.h"

struct _TbReplayBar {
  TbPanel parent_instance;

  GtkButton *play;
  GtkMenuButton *speed;
  GtkRange *position;
  GtkLabel *time;
  GtkWidget *live;
  GtkLabel *counts;

  GSimpleAction *speed_action;
};

G_DEFINE_FINAL_TYPE (TbReplayBar, tb_replay_bar, TB_TYPE_PANEL)

static char *
dup_speed_text (double speed)
{
  return g_strdup_printf ("%.10g×", speed);
}

static void
add_speed_item (GMenu *menu, double speed)
{
  g_autofree char *factor = dup_speed_text (speed);
  g_autofree char *span = tb_dup_span_text (speed * TB_SECOND_NS);
  /* TRANSLATORS: a replay speed, such as "60× (1 min a second)". */
  g_autofree char *label = g_strdup_printf (_ ("%s (%s a second)"), factor, span);
  g_autoptr (GMenuItem) item = g_menu_item_new (speed >= 60 ? label : factor, NULL);

  g_menu_item_set_action_and_target (item, "bar.speed", "d", speed);
  g_menu_append_item (menu, item);
}

/* The usual speeds, and among them the one that the document came with. */
static GMenu *
new_speed_menu (double own)
{
  GMenu *menu = g_menu_new ();
  double previous = 0;

  for (const double *speed = tb_replay_speeds; *speed > 0; previous = *speed++) {
    if (previous < own && own < *speed)
      add_speed_item (menu, own);
    add_speed_item (menu, *speed);
  }
  return menu;
}

static void
on_speed_chosen (TbReplayBar *self, GVariant *speed)
{
  tb_document_set_speed (tb_panel_get_document (self), g_variant_get_double (speed));
}

static gboolean
on_position_moved (TbReplayBar *self, GtkScrollType scroll, double fraction)
{
  TbDocument *document = tb_panel_get_document (self);
  const TbExtent *extent = &tb_document_get_replay (document)->extent;

  if (fraction >= 1)
    tb_document_seek (document, TB_TIME_MAX);
  else if (extent->start_ns <= extent->last_ns)
    tb_document_seek (
        document, extent->start_ns +
                      (gint64) (MAX (fraction, 0) * (double) (extent->last_ns - extent->start_ns)));
  return GDK_EVENT_STOP;
}

static void
update_replay (TbPanel *panel)
{
  TbReplayBar *self = TB_REPLAY_BAR (panel);
  const TbReplay *replay = tb_document_get_replay (tb_panel_get_document (self));
  const TbExtent *extent = &replay->extent;
  const gboolean has_rows = extent->start_ns <= extent->last_ns;
  const double length_ns = has_rows ? (double) (extent->last_ns - extent->start_ns) : 0;
  const char *icon_name =
      replay->is_playing ? "media-playback-pause-symbolic" : "media-playback-start-symbolic";
  g_autofree char *speed = dup_speed_text (replay->speed);
  g_autofree char *time =
      has_rows ? tb_dup_time_text (replay->playhead_ns, extent->has_date,
                                   extent->is_live ? TB_SECOND_NS : (gint64) (length_ns / 100))
               : NULL;

  if (g_strcmp0 (gtk_button_get_icon_name (self->play), icon_name) != 0)
    gtk_button_set_icon_name (self->play, icon_name);
  tb_name_widget (self->play, replay->is_playing ? _ ("Pause") : _ ("Play"));
  if (g_strcmp0 (gtk_menu_button_get_label (self->speed), speed) != 0)
    gtk_menu_button_set_label (self->speed, speed);
  g_simple_action_set_state (self->speed_action, g_variant_new_double (replay->speed));
  gtk_range_set_value (self->position,
                       length_ns > 0 ? (double) (replay->playhead_ns - extent->start_ns) / length_ns
                                     : 0);
  gtk_label_set_text (self->time, time ? time : "");
  gtk_widget_set_visible (self->live, tb_replay_is_following (replay));
  gtk_widget_set_sensitive (GTK_WIDGET (self), has_rows);
}

/* Returns @count, so that the caller can sum what was lost. */
static guint64
append_count (GString *text, guint64 count, const char *words)
{
  if (count > 0)
    g_string_append_printf (text, " · %'.0f %s", (double) count, words);
  return count;
}

static void
update_counts (TbPanel *panel)
{
  TbReplayBar *self = TB_REPLAY_BAR (panel);
  TbDocument *document = tb_panel_get_document (self);
  const TbRunStatus *status = tb_document_get_status (document);
  const guint64 *counters = status->counters;
  g_autofree char *rows = g_strdup_printf ("%'.0f", (double) counters[TB_COUNTER_ROWS]);
  g_autoptr (GString) text = g_string_new (NULL);
  guint64 n_lost = 0;

  g_string_printf (text, ngettext ("%s row", "%s rows", (gulong) counters[TB_COUNTER_ROWS]), rows);
  if (!status->has_finished && isfinite (status->progress)) {
    g_autofree char *percent = tb_dup_percent_text (status->progress);
    g_string_append_printf (text, " (%s)", percent);
  }
  n_lost += append_count (text, counters[TB_COUNTER_SKIPPED], C_ ("rows", "skipped"));
  n_lost += append_count (text, counters[TB_COUNTER_LATE], C_ ("rows", "late"));
  n_lost += append_count (text, counters[TB_COUNTER_DROPPED], C_ ("rows", "dropped"));
  n_lost += append_count (text, counters[TB_COUNTER_REPEATED], C_ ("rows", "repeated"));
  n_lost += append_count (
      text,
      tb_history_count_forgotten (tb_results_get_history (tb_document_get_results (document))),
      C_ ("values", "forgotten"));
  append_count (text, counters[TB_COUNTER_REORDERED], C_ ("rows", "reordered"));
  if (n_lost == 0)
    g_string_append_printf (text, " · %s", C_ ("rows", "none dropped"));
  if (status->is_waiting)
    g_string_append_printf (text, " · %s", _ ("waiting for a channel"));
  gtk_label_set_text (self->counts, text->str);
  tb_set_css_class (self->counts, "warning", n_lost > 0);
  tb_set_css_class (self->counts, "dim-label", n_lost == 0);
}

static void
tb_replay_bar_attach (TbPanel *panel, TbDocument *document)
{
  TbReplayBar *self = TB_REPLAY_BAR (panel);
  g_autoptr (GMenu) menu = new_speed_menu (tb_document_get_replay (document)->speed);
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  g_autoptr (GSimpleAction) action =
      g_simple_action_new_stateful ("speed", G_VARIANT_TYPE_DOUBLE, g_variant_new_double (1));

  self->speed_action = action;
  g_signal_connect_swapped (action, "change-state", G_CALLBACK (on_speed_chosen), self);
  g_action_map_add_action (G_ACTION_MAP (actions), G_ACTION (action));
  gtk_widget_insert_action_group (GTK_WIDGET (self), "bar", G_ACTION_GROUP (actions));
  gtk_menu_button_set_menu_model (self->speed, G_MENU_MODEL (menu));
  g_signal_connect_swapped (self->position, "change-value", G_CALLBACK (on_position_moved), self);
  tb_panel_follow (panel, update_replay, TB_SIGNALS ("replay-changed"));
  tb_panel_follow (panel, update_counts, TB_SIGNALS ("results-changed"));
}

static void
tb_replay_bar_class_init (TbReplayBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TB_PANEL_CLASS (klass)->attach = tb_replay_bar_attach;
  gtk_widget_class_set_template_from_resource (widget_class, TB_RESOURCE_PATH "/replay-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, TbReplayBar, play);
  gtk_widget_class_bind_template_child (widget_class, TbReplayBar, speed);
  gtk_widget_class_bind_template_child (widget_class, TbReplayBar, position);
  gtk_widget_class_bind_template_child (widget_class, TbReplayBar, time);
  gtk_widget_class_bind_template_child (widget_class, TbReplayBar, live);
  gtk_widget_class_bind_template_child (widget_class, TbReplayBar, counts);
}

static void
tb_replay_bar_init (TbReplayBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
