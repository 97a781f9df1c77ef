#include "support/stream-server.h"

#include <libsoup/soup.h>
#include <string.h>

#define STATUS_PATH "/status/"

/* Defined only under the leak checker, where it exempts the calling thread. */
__attribute__ ((weak)) void __lsan_disable (void);
__attribute__ ((weak)) void __lsan_enable (void);

typedef enum {
  STEP_SEND,
  STEP_END,
} StepKind;

typedef struct {
  StepKind kind;
  char text[];
} Step;

struct TbStreamServer {
  GThread *thread;
  GMainContext *context;
  GAsyncQueue *started; /* gives the URL */
  GAsyncQueue *steps;
  char *url;
  int is_stopping, n_clients; /* atomic */

  /* The server's thread only. */
  SoupServerMessage *response;
  gboolean is_writing;
};

static void
let_go_of_response (TbStreamServer *server)
{
  if (server->response)
    g_signal_handlers_disconnect_by_data (server->response, server);
  g_clear_object (&server->response);
}

static void
on_written (TbStreamServer *server)
{
  server->is_writing = FALSE;
}

static void
on_request (SoupServer *soup, SoupServerMessage *message, const char *path, GHashTable *query,
            gpointer user_data)
{
  SoupMessageHeaders *headers = soup_server_message_get_response_headers (message);
  TbStreamServer *server = user_data;

  if (g_str_has_prefix (path, STATUS_PATH)) {
    soup_server_message_set_status (message,
                                    g_ascii_strtoull (path + strlen (STATUS_PATH), NULL, 10), NULL);
    return;
  }
  soup_server_message_set_status (message, SOUP_STATUS_OK, NULL);
  soup_message_headers_set_encoding (headers, SOUP_ENCODING_CHUNKED);
  soup_message_headers_set_content_type (headers, "application/x-ndjson", NULL);
  soup_message_body_set_accumulate (soup_server_message_get_response_body (message), FALSE);

  let_go_of_response (server);
  server->response = g_object_ref (message);
  server->is_writing = TRUE;
  g_atomic_int_inc (&server->n_clients);
  g_signal_connect_swapped (message, "wrote-headers", G_CALLBACK (on_written), server);
  g_signal_connect_swapped (message, "wrote-chunk", G_CALLBACK (on_written), server);
  g_signal_connect_swapped (message, "finished", G_CALLBACK (let_go_of_response), server);
}

static void
take_step (TbStreamServer *server, const Step *step)
{
  SoupMessageBody *body = soup_server_message_get_response_body (server->response);

  if (step->kind == STEP_SEND)
    soup_message_body_append (body, SOUP_MEMORY_COPY, step->text, strlen (step->text));
  else
    soup_message_body_complete (body);
  server->is_writing = TRUE;
  soup_server_message_unpause (server->response);
  if (step->kind != STEP_SEND)
    let_go_of_response (server);
}

static gpointer
serve (gpointer data)
{
  TbStreamServer *server = data;
  g_autoptr (GError) error = NULL;
  SoupServer *soup;
  GSList *uris;

  /* The server of libsoup 3.2 leaks each socket that it accepts. Clients are still checked. */
  if (__lsan_disable)
    __lsan_disable ();
  g_main_context_push_thread_default (server->context);
  soup = soup_server_new (NULL, NULL);
  soup_server_add_handler (soup, NULL, on_request, server, NULL);
  soup_server_listen_local (soup, 0, SOUP_SERVER_LISTEN_IPV4_ONLY, &error);
  g_assert_no_error (error);
  uris = soup_server_get_uris (soup);
  g_async_queue_push (server->started, g_uri_to_string (uris->data));
  g_slist_free_full (uris, (GDestroyNotify) g_uri_unref);

  while (!g_atomic_int_get (&server->is_stopping)) {
    g_autofree Step *step =
        server->response && !server->is_writing ? g_async_queue_try_pop (server->steps) : NULL;
    if (step)
      take_step (server, step);
    else
      g_main_context_iteration (server->context, TRUE);
  }

  let_go_of_response (server);
  soup_server_disconnect (soup);
  g_object_unref (soup);
  while (g_main_context_iteration (server->context, FALSE))
    continue;
  g_main_context_pop_thread_default (server->context);
  if (__lsan_enable)
    __lsan_enable ();
  return NULL;
}

TbStreamServer *
tb_stream_server_new (void)
{
  TbStreamServer *server = g_new0 (TbStreamServer, 1);

  server->context = g_main_context_new ();
  server->started = g_async_queue_new ();
  server->steps = g_async_queue_new_full (g_free);
  server->thread = g_thread_new ("stream-server", serve, server);
  server->url = g_async_queue_pop (server->started);
  return server;
}

void
tb_stream_server_free (TbStreamServer *server)
{
  g_atomic_int_set (&server->is_stopping, TRUE);
  g_main_context_wakeup (server->context);
  g_thread_join (server->thread);
  g_main_context_unref (server->context);
  g_async_queue_unref (server->started);
  g_async_queue_unref (server->steps);
  g_free (server->url);
  g_free (server);
}

const char *
tb_stream_server_get_url (TbStreamServer *server)
{
  return server->url;
}

guint
tb_stream_server_count_clients (TbStreamServer *server)
{
  return g_atomic_int_get (&server->n_clients);
}

static void
queue_step (TbStreamServer *server, StepKind kind, const char *text)
{
  const gsize size = strlen (text) + 1;
  Step *step = g_malloc (sizeof (Step) + size);

  step->kind = kind;
  memcpy (step->text, text, size);
  g_async_queue_push (server->steps, step);
  g_main_context_wakeup (server->context);
}

void
tb_stream_server_send (TbStreamServer *server, const char *text)
{
  g_return_if_fail (*text != '\0'); /* an empty chunk would end the response */
  queue_step (server, STEP_SEND, text);
}

void
tb_stream_server_end (TbStreamServer *server)
{
  queue_step (server, STEP_END, "");
}
