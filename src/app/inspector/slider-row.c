#include "app/inspector/slider-row.h"

#include <math.h>

#include "app/panel.h"

#define SLIDER_STEPS 100
#define MAX_DIGITS 12

enum {
  GRABBED,
  MOVED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

struct _TbSliderRow {
  AdwBin parent_instance;

  GtkLabel *title;
  GtkSpinButton *field;
  GtkRange *slider;

  double value;
  int n_digits; /* of the slider's steps */
  gboolean is_whole;
  gboolean is_updating;
  gboolean is_dragged;
};

G_DEFINE_FINAL_TYPE (TbSliderRow, tb_slider_row, ADW_TYPE_BIN)

static double
round_to_digits (double value, int n_digits)
{
  return round (value * pow (10, n_digits)) / pow (10, n_digits);
}

static double
to_position (const TbSliderRow *self, double value)
{
  return self->is_whole ? log (value) : value;
}

/* The field is left alone while it is right, since the user may be typing in it. */
static void
show_value (TbSliderRow *self, double value, gboolean is_from_slider)
{
  int n_digits = self->n_digits;

  while (n_digits < MAX_DIGITS && round_to_digits (value, n_digits) != value)
    n_digits++;
  self->value = value;
  self->is_updating = TRUE;
  gtk_spin_button_set_digits (self->field, n_digits);
  if (gtk_spin_button_get_value (self->field) != value)
    gtk_spin_button_set_value (self->field, value);
  if (!is_from_slider)
    gtk_range_set_value (self->slider, to_position (self, value));
  self->is_updating = FALSE;
}

static void
take_value (TbSliderRow *self, double value, gboolean is_from_slider)
{
  if (self->is_updating || value == self->value)
    return;
  show_value (self, value, is_from_slider);
  g_signal_emit (self, signals[MOVED], 0, value);
}

static void
on_field_changed (TbSliderRow *self)
{
  take_value (self,
              round_to_digits (gtk_spin_button_get_value (self->field),
                               (int) gtk_spin_button_get_digits (self->field)),
              FALSE);
}

static void
on_slider_changed (TbSliderRow *self)
{
  const double position = gtk_range_get_value (self->slider);

  take_value (self, round_to_digits (self->is_whole ? exp (position) : position, self->n_digits),
              TRUE);
}

/* The slider claims its gestures, so only the raw events tell when a drag begins and ends. */
static gboolean
on_event (TbSliderRow *self, GdkEvent *event)
{
  const GdkEventType type = gdk_event_get_event_type (event);

  if (type == GDK_BUTTON_PRESS || type == GDK_TOUCH_BEGIN || type == GDK_KEY_PRESS) {
    self->is_dragged = type != GDK_KEY_PRESS;
    g_signal_emit (self, signals[GRABBED], 0);
  } else if (type == GDK_BUTTON_RELEASE || type == GDK_TOUCH_END || type == GDK_TOUCH_CANCEL) {
    self->is_dragged = FALSE;
  }
  return GDK_EVENT_PROPAGATE;
}

void
tb_slider_row_set_title (TbSliderRow *self, const char *title)
{
  if (g_str_equal (gtk_label_get_text (self->title), title))
    return;
  gtk_label_set_text (self->title, title);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->field), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  title, -1);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->slider), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  title, -1);
}

void
tb_slider_row_set_state (TbSliderRow *self, TbSliderState state)
{
  const double low = MIN (state.slider_min, state.value);
  const double high = MAX (state.slider_max, state.value);
  const double place = floor (log10 (MAX (high - low, 1e-300) / SLIDER_STEPS));
  const double step = state.is_whole ? 1 : pow (10, MAX (place, -MAX_DIGITS));

  if (self->is_dragged && (gtk_widget_get_state_flags (GTK_WIDGET (self)) & GTK_STATE_FLAG_ACTIVE))
    return;
  self->is_whole = state.is_whole;
  self->n_digits = state.is_whole ? 0 : (int) CLAMP (-place, 0, MAX_DIGITS);
  self->is_updating = TRUE;
  gtk_spin_button_set_range (self->field, state.min, state.max);
  gtk_spin_button_set_increments (self->field, step, 10 * step);
  gtk_range_set_range (self->slider, to_position (self, low), to_position (self, high));
  /* An arrow key must get past the next whole number. */
  gtk_range_set_increments (self->slider,
                            state.is_whole ? MAX (log1p (1 / state.value), 0.1) : step,
                            state.is_whole ? G_LN2 : 10 * step);
  show_value (self, state.value, FALSE);
}

static void
tb_slider_row_class_init (TbSliderRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  signals[GRABBED] = g_signal_new ("grabbed", TB_TYPE_SLIDER_ROW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 0);
  signals[MOVED] = g_signal_new ("moved", TB_TYPE_SLIDER_ROW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_DOUBLE);
  gtk_widget_class_set_template_from_resource (widget_class, TB_RESOURCE_PATH "/slider-row.ui");
  gtk_widget_class_bind_template_child (widget_class, TbSliderRow, title);
  gtk_widget_class_bind_template_child (widget_class, TbSliderRow, field);
  gtk_widget_class_bind_template_child (widget_class, TbSliderRow, slider);
}

static void
tb_slider_row_init (TbSliderRow *self)
{
  GtkEventController *events = gtk_event_controller_legacy_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_swapped (self->field, "value-changed", G_CALLBACK (on_field_changed), self);
  g_signal_connect_swapped (self->slider, "value-changed", G_CALLBACK (on_slider_changed), self);
  g_signal_connect_swapped (events, "event", G_CALLBACK (on_event), self);
  gtk_event_controller_set_propagation_phase (events, GTK_PHASE_CAPTURE);
  gtk_widget_add_controller (GTK_WIDGET (self), events);
}
