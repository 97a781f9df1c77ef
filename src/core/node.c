#include "core/node.h"

#include <glib/gi18n.h>
#include <math.h>

/* Rows that one input may queue while another has not yet said what it holds. */
#define MAX_EARLY_ROWS (1 << 20)

typedef struct {
  TbSchema *schema;
  TbBatch *early;
  gboolean has_ended;
  gboolean is_told_ended;
} Port;

struct TbNode {
  const TbOperator *op;
  char *id;
  GStrv input_ids;
  TbSettings settings;
  TbNodeHost host;
  gpointer state;

  guint n_ports;
  Port *ports;
  TbSchema *schema;
  gboolean needs_configuring;
  GError *awaited; /* why it cannot be configured yet */
  gboolean has_told_waiting;
  TbChannelInfo *watched;

  gboolean has_ended;
  GError *error;
  guint64 counters[TB_N_COUNTERS];
  double progress;
};

TbNode *
tb_node_new (const TbGraphNode *spec, const TbNodeHost *host)
{
  TbNode *node = g_new0 (TbNode, 1);

  node->op = spec->op;
  node->id = g_strdup (spec->id);
  node->input_ids = g_strdupv (spec->inputs);
  node->settings = tb_operator_get_settings (spec->op, g_variant_ref (spec->values));
  node->host = *host;
  node->host.folder = g_strdup (host->folder);
  node->host.cancellable =
      host->cancellable ? g_object_ref (host->cancellable) : g_cancellable_new ();
  node->state = g_malloc0 (spec->op->state_size);
  node->n_ports = g_strv_length (spec->inputs);
  node->ports = g_new0 (Port, node->n_ports);
  node->progress = NAN;
  return node;
}

void
tb_node_free (TbNode *node)
{
  if (!node)
    return;
  if (node->op->clear)
    node->op->clear (node);
  for (guint i = 0; i < node->n_ports; i++) {
    g_clear_pointer (&node->ports[i].schema, tb_schema_unref);
    tb_batch_free (node->ports[i].early);
  }
  g_clear_pointer (&node->schema, tb_schema_unref);
  g_clear_pointer (&node->watched, tb_channel_info_unref);
  g_clear_error (&node->awaited);
  g_clear_error (&node->error);
  g_variant_unref (node->settings.values);
  g_object_unref (node->host.cancellable);
  g_free ((char *) node->host.folder);
  g_strfreev (node->input_ids);
  g_free (node->ports);
  g_free (node->state);
  g_free (node->id);
  g_free (node);
}

void
tb_node_end (TbNode *node, const GError *error)
{
  if (node->has_ended)
    return;
  node->has_ended = TRUE;
  if (error && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    node->error = g_error_copy (error);
  if (node->host.ended)
    node->host.ended (node->host.user_data);
}

void
tb_node_start (TbNode *node)
{
  g_autoptr (GError) error = NULL;

  if (node->op->start && !node->op->start (node, &error))
    tb_node_end (node, error);
}

void
tb_node_read (TbNode *node, guint max_rows)
{
  g_autoptr (GError) error = NULL;

  if (!node->has_ended && !node->op->read (node, max_rows, &error))
    tb_node_end (node, error);
}

void
tb_node_stop (TbNode *node)
{
  if (!node->has_ended && node->op->finish)
    node->op->finish (node, 0);
  tb_node_end (node, NULL);
}

static void
configure (TbNode *node)
{
  g_autofree const TbSchema **inputs = g_new (const TbSchema *, node->n_ports);
  g_autoptr (GError) error = NULL;
  gboolean is_live = FALSE;
  TbSchema *schema;

  for (guint i = 0; i < node->n_ports; i++) {
    inputs[i] = node->ports[i].schema;
    if (!inputs[i])
      return;
    is_live |= inputs[i]->is_live;
  }

  node->needs_configuring = FALSE;
  g_clear_error (&node->awaited);
  schema = node->op->configure (node, inputs, &error);
  if (schema) {
    g_clear_pointer (&node->schema, tb_schema_unref);
    node->schema = schema;
    if (!node->op->judge)
      tb_node_emit (node, tb_batch_new (schema));
  } else if (is_live && !node->schema &&
             g_error_matches (error, TB_ERROR, TB_ERROR_UNKNOWN_CHANNEL)) {
    if (!node->has_told_waiting && inputs[0]->channels->len > 0) {
      tb_node_warn (node, _ ("waiting for its live input: %s"), error->message);
      node->has_told_waiting = TRUE;
    }
    node->awaited = g_steal_pointer (&error);
  } else {
    tb_node_end (node, error);
  }
}

/* Returns whether the operator can take @batch now. */
static gboolean
prepare (TbNode *node, Port *port, const TbBatch *batch)
{
  if (port->schema != batch->schema) {
    g_clear_pointer (&port->schema, tb_schema_unref);
    port->schema = tb_schema_ref (batch->schema);
    node->needs_configuring = TRUE;
  }
  if (node->needs_configuring && !node->has_ended)
    configure (node);
  return node->schema && !node->has_ended;
}

static void
deliver (TbNode *node, guint port, const TbBatch *batch)
{
  g_autoptr (GError) error = NULL;

  if (!node->has_ended && !node->op->push (node, port, batch, &error))
    tb_node_end (node, error);
}

static void
hold_early_rows (TbNode *node, Port *port, const TbBatch *batch)
{
  guint excess;

  if (!port->early)
    port->early = tb_batch_new (batch->schema);
  tb_batch_extend (port->early, batch);
  excess = MAX (tb_batch_count_rows (port->early), MAX_EARLY_ROWS) - MAX_EARLY_ROWS;
  if (excess > 0 && node->counters[TB_COUNTER_DROPPED] == 0)
    tb_node_warn (node,
                  _ ("another input has sent nothing yet, so the oldest waiting rows are dropped"));
  tb_batch_drop_front (port->early, excess);
  tb_node_count (node, TB_COUNTER_DROPPED, excess);
}

/* Gives a configured operator what happened on its inputs before. */
static void
catch_up (TbNode *node)
{
  for (guint i = 0; i < node->n_ports; i++) {
    Port *port = &node->ports[i];
    g_autoptr (TbBatch) early = g_steal_pointer (&port->early);

    if (early) {
      tb_batch_widen (early, port->schema);
      deliver (node, i, early);
    }
    if (port->has_ended && !port->is_told_ended && !node->has_ended) {
      port->is_told_ended = TRUE;
      if (node->op->finish)
        node->op->finish (node, i);
    }
  }
}

void
tb_node_push (TbNode *node, guint port, const TbBatch *batch)
{
  if (prepare (node, &node->ports[port], batch)) {
    catch_up (node);
    deliver (node, port, batch);
  } else if (node->awaited) {
    tb_node_count (node, TB_COUNTER_SKIPPED, tb_batch_count_rows (batch));
  } else if (!node->has_ended) {
    hold_early_rows (node, &node->ports[port], batch);
  }
}

void
tb_node_judge (TbNode *node, const TbBatch *batch, TbColumn *sizes)
{
  if (prepare (node, &node->ports[0], batch))
    node->op->judge (node, batch, sizes);
  tb_node_count (node, TB_COUNTER_ROWS, tb_batch_count_rows (batch));
}

void
tb_node_finish (TbNode *node, guint port)
{
  node->ports[port].has_ended = TRUE;
  if (node->schema)
    catch_up (node);

  /* An input that ends without ever naming its channels has failed, and has said why. */
  for (guint i = 0; node->ports[port].schema && i < node->n_ports; i++)
    if (!node->ports[i].has_ended)
      return;
  tb_node_end (node, node->awaited);
}

gboolean
tb_node_has_ended (const TbNode *node)
{
  return node->has_ended;
}

gboolean
tb_node_is_waiting (const TbNode *node)
{
  return node->awaited && !node->has_ended;
}

const GError *
tb_node_get_error (const TbNode *node)
{
  return node->error;
}

guint64
tb_node_get_count (const TbNode *node, TbCounter counter)
{
  return node->counters[counter];
}

double
tb_node_get_progress (const TbNode *node)
{
  return node->progress;
}

const TbChannelInfo *
tb_node_get_watched (const TbNode *node)
{
  return node->watched;
}

gpointer
tb_node_get_state (TbNode *node)
{
  return node->state;
}

const char *
tb_node_get_id (TbNode *node)
{
  return node->id;
}

const TbSettings *
tb_node_get_settings (TbNode *node)
{
  return &node->settings;
}

const TbQuality *
tb_node_get_quality (TbNode *node)
{
  return node->host.quality;
}

guint
tb_node_count_inputs (TbNode *node)
{
  return node->n_ports;
}

const char *
tb_node_get_input_id (TbNode *node, guint port)
{
  return node->input_ids[port];
}

const TbSchema *
tb_node_get_schema (TbNode *node)
{
  return node->schema;
}

TbClock *
tb_node_get_clock (TbNode *node)
{
  return node->host.clock;
}

GCancellable *
tb_node_get_cancellable (TbNode *node)
{
  return node->host.cancellable;
}

int
tb_node_find_channel (TbNode *node, const TbSchema *schema, const char *name, GError **error)
{
  g_autofree char *channel = tb_settings_dup_text (&node->settings, name);

  return tb_schema_require_channel (schema, channel, error);
}

GArray *
tb_node_find_channels (TbNode *node, const TbSchema *schema, const char *name, GError **error)
{
  g_auto (GStrv) names = tb_settings_dup_list (&node->settings, name);
  g_autoptr (GArray) indexes = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; !names && i < schema->channels->len; i++)
    g_array_append_val (indexes, i);
  for (guint i = 0; names && names[i]; i++) {
    const int index = tb_schema_require_channel (schema, names[i], error);

    if (index < 0)
      return NULL;
    if (g_strv_contains ((const char *const *) names + i + 1, names[i])) {
      tb_fail (error, TB_ERROR_GRAPH, _ ("%s: “%s” is listed twice"), name, names[i]);
      return NULL;
    }
    g_array_append_val (indexes, index);
  }
  return g_steal_pointer (&indexes);
}

char *
tb_node_dup_path (TbNode *node, const char *name)
{
  g_autofree char *path = tb_settings_dup_text (&node->settings, name);

  return path ? tb_dup_resolved_path (node->host.folder, path) : NULL;
}

void
tb_node_emit (TbNode *node, TbBatch *batch)
{
  tb_node_count (node, TB_COUNTER_ROWS, tb_batch_count_rows (batch));
  node->host.emit (batch, node->host.user_data);
}

void
tb_node_warn (TbNode *node, const char *format, ...)
{
  g_autofree char *message = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  node->host.warn (message, node->host.user_data);
}

void
tb_node_count (TbNode *node, TbCounter counter, guint64 count)
{
  node->counters[counter] += count;
}

void
tb_node_set_progress (TbNode *node, double fraction)
{
  node->progress = fraction;
}

void
tb_node_watch (TbNode *node, const TbChannelInfo *channel)
{
  g_clear_pointer (&node->watched, tb_channel_info_unref);
  node->watched = tb_channel_info_ref (channel);
}
