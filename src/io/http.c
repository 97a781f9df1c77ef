/* The `http` source: one response that goes on, with a JSON object on each line. */
#include <glib/gi18n.h>
#include <libsoup/soup.h>
#include <string.h>

#include "formats/json-payload.h"
#include "formats/message-lines.h"
#include "io/live.h"
#include "io/sources.h"

#define READ_BYTES (64 << 10)

/* One call into libsoup is always under way, and this belongs to it: it outlives a node that is
 * cleared, until that call returns cancelled. */
typedef struct {
  TbNode *node; /* NULL once it has let go */
  SoupSession *session;
  SoupMessage *request;
  GCancellable *cancellable;
  GInputStream *body;
  gboolean is_waiting;       /* this read found too little to return at once */
  guint64 n_received_before; /* bytes of the body, framing included, before it waited */
  char buffer[READ_BYTES];
} Connection;

typedef struct {
  Connection *connection;
  char *shown_url;
  TbMessageLines *lines;
  TbMessage *message;
  TbLive *live;
  gboolean has_decoded, has_skipped;
} Http;

static const TbParameter parameters[] = {
  { "url", TB_PARAMETER_TEXT, N_ ("URL"),
    N_ ("An http or https address whose response has one JSON object on each line."),
    .flags = TB_PARAMETER_REQUIRED },
  TB_LIVE_PARAMETERS,
  { 0 },
};

/* By pattern and not by parsing, since a URL that does not parse has secrets too. */
static char *
dup_without_secrets (const char *url)
{
  g_autoptr (GRegex) user = g_regex_new ("^([A-Za-z]+:/+)?.*@", G_REGEX_DOTALL, 0, NULL);
  g_autoptr (GUri) uri = g_uri_parse (url, SOUP_HTTP_URI_FLAGS, NULL);
  g_autofree char *text =
      uri && g_uri_get_host (uri)
          ? g_uri_to_string_partial (uri, G_URI_HIDE_USERINFO | G_URI_HIDE_QUERY)
          : g_utf8_make_valid (url, -1);
  char *shown = g_regex_replace (user, text, -1, 0, "\\1", 0, NULL);

  shown[strcspn (shown, "?#")] = '\0';
  return shown;
}

static GUri *
parse_url (const TbSettings *settings, GError **error)
{
  g_autofree char *url = tb_settings_dup_text (settings, "url");
  g_autoptr (GUri) uri = g_uri_parse (url, SOUP_HTTP_URI_FLAGS, NULL);
  g_autofree char *shown = NULL;

  if (uri && g_uri_get_host (uri) && *g_uri_get_host (uri) &&
      (g_str_equal (g_uri_get_scheme (uri), "http") ||
       g_str_equal (g_uri_get_scheme (uri), "https")))
    return g_steal_pointer (&uri);
  shown = dup_without_secrets (url);
  tb_fail (error, TB_ERROR_GRAPH, _ ("“%s” is not a URL such as http://host:8080/path"), shown);
  return NULL;
}

static gboolean
http_check (const TbSettings *settings, GError **error)
{
  g_autoptr (GUri) uri = parse_url (settings, error);

  return uri && tb_live_check (settings, error);
}

static void
connection_free (Connection *connection)
{
  /* Closing an endless body would otherwise read on to its end. */
  g_cancellable_cancel (connection->cancellable);
  if (connection->body)
    g_input_stream_close (connection->body, connection->cancellable, NULL);
  g_clear_object (&connection->body);
  soup_session_abort (connection->session);
  g_object_unref (connection->request);
  g_object_unref (connection->session);
  g_object_unref (connection->cancellable);
  g_free (connection);
}

static void
let_go (Http *http)
{
  Connection *connection = g_steal_pointer (&http->connection);

  if (connection) {
    connection->node = NULL;
    g_cancellable_cancel (connection->cancellable);
  }
}

static void
on_line (const char *text, gsize length, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  Http *http = user_data;

  if (!text)
    tb_fail (&error, TB_ERROR_LIMIT, _ ("it is longer than the limit of %d MB"),
             TB_MAX_MESSAGE_BYTES >> 20);
  else if (tb_json_payload_decode (http->message, text, length, &error))
    tb_live_take (http->live, http->message);
  if (error)
    tb_live_skip (http->live, error->message);
  http->has_skipped |= error != NULL;
  http->has_decoded |= error == NULL;
}

/* @cause is NULL for a clean end. Frees @connection. */
static void
end (Connection *connection, const char *cause)
{
  g_autoptr (GError) error = NULL;
  TbNode *node = connection->node;
  Http *http;

  connection_free (connection);
  if (!node)
    return;
  http = tb_node_get_state (node);
  http->connection = NULL;
  tb_message_lines_finish (http->lines);
  tb_live_finish (http->live);

  if (cause)
    tb_fail (&error, TB_ERROR_CONNECTION, "%s: %s", http->shown_url, cause);
  else if (http->has_skipped && !http->has_decoded)
    tb_fail (&error, TB_ERROR_INPUT, _ ("%s: no line of the response is a JSON object"),
             http->shown_url);
  else if (!http->has_decoded)
    tb_node_warn (node, _ ("%s: the response is empty"), http->shown_url);
  tb_node_end (node, error);
}

static guint64
count_received (const Connection *connection)
{
  return soup_message_metrics_get_response_body_bytes_received (
      soup_message_get_metrics (connection->request));
}

/* libsoup 3.2 reports a connection that dies between two chunks as a clean end. That is certain if
 * the last read had to wait, and then nothing came. If it did not wait, the closing chunk may have
 * been read ahead with the data, and the sender gets the benefit of the doubt. */
static gboolean
lacks_last_chunk (const Connection *connection)
{
  SoupMessageHeaders *headers = soup_message_get_response_headers (connection->request);

  return soup_message_headers_get_encoding (headers) == SOUP_ENCODING_CHUNKED &&
         connection->is_waiting && count_received (connection) == connection->n_received_before;
}

static void read_more (Connection *connection);

static void
on_read (GObject *body, GAsyncResult *result, gpointer user_data)
{
  Connection *connection = user_data;
  g_autoptr (GError) error = NULL;
  const gssize length = connection->is_waiting
                            ? g_input_stream_read_finish (G_INPUT_STREAM (body), result, &error)
                            : g_task_propagate_int (G_TASK (result), &error);

  if (length > 0 && connection->node) {
    const Http *http = tb_node_get_state (connection->node);
    tb_message_lines_feed (http->lines, connection->buffer, length);
    tb_live_flush (http->live);
    read_more (connection);
  } else if (error || lacks_last_chunk (connection)) {
    g_autofree char *cause = g_strdup_printf (
        _ ("the stream broke off: %s"), error ? error->message : _ ("the connection was closed"));
    end (connection, cause);
  } else {
    end (connection, NULL);
  }
}

/* FALSE if the read would have to wait. The result comes through the main loop all the same, so
 * that a fast sender does not starve it. */
static gboolean
read_at_once (Connection *connection)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GTask) task = NULL;
  const gssize length = g_pollable_stream_read (connection->body, connection->buffer, READ_BYTES,
                                                FALSE, connection->cancellable, &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK))
    return FALSE;
  task = g_task_new (connection->body, connection->cancellable, on_read, connection);
  if (error)
    g_task_return_error (task, g_steal_pointer (&error));
  else
    g_task_return_int (task, length);
  return TRUE;
}

static void
read_more (Connection *connection)
{
  connection->is_waiting = !read_at_once (connection);
  if (!connection->is_waiting)
    return;
  connection->n_received_before = count_received (connection);
  g_input_stream_read_async (connection->body, connection->buffer, READ_BYTES, G_PRIORITY_DEFAULT,
                             connection->cancellable, on_read, connection);
}

static void
on_response (GObject *session, GAsyncResult *result, gpointer user_data)
{
  Connection *connection = user_data;
  const guint status = soup_message_get_status (connection->request);
  g_autoptr (GError) error = NULL;

  connection->body = soup_session_send_finish (SOUP_SESSION (session), result, &error);
  if (!connection->body) {
    end (connection, error->message);
  } else if (connection->node && SOUP_STATUS_IS_SUCCESSFUL (status)) {
    read_more (connection);
  } else {
    g_autofree char *cause =
        g_strdup_printf (_ ("the server answered %u %s"), status, soup_status_get_phrase (status));
    end (connection, cause);
  }
}

static gboolean
http_start (TbNode *node, GError **error)
{
  g_autofree char *url = tb_settings_dup_text (tb_node_get_settings (node), "url");
  g_autoptr (GUri) uri = parse_url (tb_node_get_settings (node), error);
  Http *http = tb_node_get_state (node);
  Connection *connection;

  http->live = uri ? tb_live_new (node, error) : NULL;
  if (!http->live)
    return FALSE;
  http->shown_url = dup_without_secrets (url);
  http->lines = tb_message_lines_new (on_line, http);
  http->message = tb_message_new ();

  /* A session of its own, since a shared one makes a third stream from one host wait; and with no
   * timeout, since a quiet sensor is not an error. */
  connection = http->connection = g_new0 (Connection, 1);
  connection->node = node;
  connection->session =
      soup_session_new_with_options ("timeout", 0, "user-agent", "Trueband", NULL);
  connection->request = soup_message_new_from_uri (SOUP_METHOD_GET, uri);
  connection->cancellable = g_cancellable_new ();
  soup_message_add_flags (connection->request, SOUP_MESSAGE_COLLECT_METRICS);
  soup_message_headers_append (soup_message_get_request_headers (connection->request), "Accept",
                               "application/x-ndjson, application/jsonl, */*;q=0.5");
  soup_session_send_async (connection->session, connection->request, G_PRIORITY_DEFAULT,
                           connection->cancellable, on_response, connection);
  return TRUE;
}

static void
http_finish (TbNode *node, guint port)
{
  Http *http = tb_node_get_state (node);

  let_go (http);
  tb_live_finish (http->live);
}

static void
http_clear (TbNode *node)
{
  Http *http = tb_node_get_state (node);

  let_go (http);
  g_clear_pointer (&http->live, tb_live_free);
  g_clear_pointer (&http->message, tb_message_free);
  g_clear_pointer (&http->lines, tb_message_lines_free);
  g_clear_pointer (&http->shown_url, g_free);
}

const TbOperator tb_http_operator = {
  .id = "http",
  .title = N_ ("HTTP stream"),
  .help = N_ ("Reads live JSON Lines from an HTTP response. Each numeric field becomes a channel."),
  .operator_class = TB_CLASS_SOURCE,
  .parameters = parameters,
  .state_size = sizeof (Http),
  .check = http_check,
  .start = http_start,
  .finish = http_finish,
  .clear = http_clear,
};
