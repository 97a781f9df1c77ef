/* The `http` source against a real server on loopback. */
#include <string.h>

#include "io/sources.h"
#include "support/source-probe.h"
#include "support/stream-server.h"

static TbSourceProbe *
connect_to (const char *url, const char *path)
{
  g_autofree char *values = g_strdup_printf ("{'url': <'%s%s'>, 'lateness': <0.0>}", url, path);

  return tb_source_probe_new (&tb_http_operator, values);
}

static void
wait_for_rows (const TbSourceProbe *probe, guint64 n_rows)
{
  while (tb_node_get_count (probe->node, TB_COUNTER_ROWS) < n_rows) {
    g_assert_false (tb_node_has_ended (probe->node));
    g_main_context_iteration (NULL, TRUE);
  }
}

static const char *
run_to_error (TbSourceProbe *probe)
{
  tb_source_probe_run (probe);
  g_assert_nonnull (tb_node_get_error (probe->node));
  return tb_node_get_error (probe->node)->message;
}

static void
test_stream (void)
{
  g_autoptr (TbStreamServer) server = tb_stream_server_new ();
  g_autoptr (TbSourceProbe) probe = connect_to (tb_stream_server_get_url (server), "");

  tb_stream_server_send (server,
                         "{\"time_s\":0,\"a\":1}\r\n{\"time_s\":1,\"a\":2}\n{\"time_s\":2,\"a");
  wait_for_rows (probe, 2);
  g_assert_cmpstr (tb_source_probe_get_rows (probe), ==, "0 1; 1 2");

  tb_stream_server_send (server, "\":3}\n\noops\n{\"time_s\":3,\"pump\":{\"bar\":\"4\"}}");
  tb_stream_server_end (server);
  tb_source_probe_run (probe);
  g_assert_null (tb_node_get_error (probe->node));
  g_assert_cmpstr (tb_source_probe_get_columns (probe), ==, "a|pump.bar");
  g_assert_cmpstr (tb_source_probe_get_rows (probe), ==, "0 1 _; 1 2 _; 2 3 _; 3 _ 4");
  g_assert_cmpuint (tb_node_get_count (probe->node, TB_COUNTER_SKIPPED), ==, 1);
  tb_assert_mentions (probe->warnings->str, "message 4 is skipped");
}

/* A port of our own on loopback, on which nothing listens yet. */
static GSocket *
bind_port (char **url)
{
  GSocket *socket =
      g_socket_new (G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, NULL);
  g_autoptr (GSocketAddress) any_port = g_inet_socket_address_new_from_string ("127.0.0.1", 0);
  g_autoptr (GSocketAddress) address = NULL;

  g_assert_true (g_socket_bind (socket, any_port, FALSE, NULL));
  address = g_socket_get_local_address (socket, NULL);
  *url = g_strdup_printf ("http://127.0.0.1:%u/",
                          g_inet_socket_address_get_port (G_INET_SOCKET_ADDRESS (address)));
  return socket;
}

static void
wait_until_readable (GSocket *socket)
{
  while (!g_socket_condition_check (socket, G_IO_IN))
    g_main_context_iteration (NULL, FALSE);
}

/* Sends the headers with @first in one packet, and once that has given a row, @rest and the end of
 * the connection. */
static TbSourceProbe *
serve_packets (const char *first, const char *rest)
{
  g_autofree char *url = NULL;
  g_autofree char *start =
      g_strconcat ("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n", first, NULL);
  g_autoptr (GSocket) listener = bind_port (&url);
  g_autoptr (GSocket) peer = NULL;
  TbSourceProbe *probe;

  g_assert_true (g_socket_listen (listener, NULL));
  probe = connect_to (url, "");
  wait_until_readable (listener);
  peer = g_socket_accept (listener, NULL, NULL);
  wait_until_readable (peer);
  g_assert_cmpint (g_socket_send (peer, start, strlen (start), NULL, NULL), ==, strlen (start));
  wait_for_rows (probe, 1);
  if (*rest)
    g_assert_cmpint (g_socket_send (peer, rest, strlen (rest), NULL, NULL), ==, strlen (rest));
  g_assert_true (g_socket_shutdown (peer, FALSE, TRUE, NULL));
  tb_source_probe_run (probe);
  return probe;
}

#define ROW "{\"time_s\":0,\"a\":1}\n"

static void
test_clean_end_in_any_packets (void)
{
  const char *ending = "\r\n0\r\n\r\n";

  for (int n_early = 0; n_early <= (int) strlen (ending); n_early++) {
    g_autofree char *first = g_strdup_printf ("13\r\n" ROW "%.*s", n_early, ending);
    g_autoptr (TbSourceProbe) probe = serve_packets (first, ending + n_early);

    g_assert_no_error (tb_node_get_error (probe->node));
    g_assert_cmpstr (tb_source_probe_get_rows (probe), ==, "0 1");
  }
}

static void
test_broken_stream (void)
{
  static const char *const cases[] = {
    "24\r\n" ROW "{\"time_s\":1,\"a\":2\r\n", /* between chunks */
    "30\r\n" ROW "{\"time_s\":1,\"a\":2",     /* inside one */
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (TbSourceProbe) probe = serve_packets (cases[i], "");

    tb_assert_mentions (run_to_error (probe), "broke off");
    g_assert_cmpstr (tb_source_probe_get_rows (probe), ==, "0 1");
    g_assert_cmpuint (tb_node_get_count (probe->node, TB_COUNTER_SKIPPED), ==, 1);
  }
}

static void
test_not_json (void)
{
  g_autoptr (TbStreamServer) server = tb_stream_server_new ();
  g_autoptr (TbSourceProbe) probe = connect_to (tb_stream_server_get_url (server), "");

  tb_stream_server_send (server, "<html>\n</html>\n");
  tb_stream_server_end (server);
  tb_assert_mentions (run_to_error (probe), "no line of the response is a JSON object");
}

static void
test_status_without_secrets (void)
{
  g_autoptr (TbStreamServer) server = tb_stream_server_new ();
  const char *url = tb_stream_server_get_url (server);
  g_autofree char *with_user = g_strconcat ("http://me:secret@", url + strlen ("http://"), NULL);
  g_autofree char *expected =
      g_strconcat (url, "status/404: the server answered 404 Not Found", NULL);
  g_autoptr (TbSourceProbe) probe = connect_to (with_user, "status/404?token=secret");

  g_assert_cmpstr (run_to_error (probe), ==, expected);
}

static void
test_refused (void)
{
  g_autofree char *url = NULL;
  g_autoptr (GSocket) unheard = bind_port (&url);
  g_autoptr (TbSourceProbe) probe = connect_to (url, "");

  g_assert_nonnull (unheard);
  tb_assert_mentions (run_to_error (probe), url);
  tb_assert_mentions (run_to_error (probe), "refused");
}

static void
test_bad_urls (void)
{
  static const char *const urls[] = { "pump", "http://", "ftp://me:secret@pump.invalid/",
                                      "http://me:secret@[pump?key=secret" };

  for (guint i = 0; i < G_N_ELEMENTS (urls); i++) {
    g_autoptr (TbSourceProbe) probe = connect_to (urls[i], "");
    tb_assert_mentions (run_to_error (probe), "is not a URL");
    g_assert_null (strstr (run_to_error (probe), "secret"));
  }
}

/* Three at once from one server, each let go of while its response is still open. */
static void
test_stop (void)
{
  g_autoptr (TbStreamServer) server = tb_stream_server_new ();
  g_autoptr (GPtrArray) probes =
      g_ptr_array_new_with_free_func ((GDestroyNotify) tb_source_probe_free);

  for (guint i = 0; i < 3; i++) {
    TbSourceProbe *probe = connect_to (tb_stream_server_get_url (server), "");
    g_ptr_array_add (probes, probe);
    while (tb_stream_server_count_clients (server) <= i)
      g_main_context_iteration (NULL, FALSE);
    tb_stream_server_send (server, "{\"a\":1}\n");
    wait_for_rows (probe, 1);
  }
  tb_node_stop (((TbSourceProbe *) probes->pdata[0])->node);
  g_assert_null (tb_node_get_error (((TbSourceProbe *) probes->pdata[0])->node));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/http/stream", test_stream);
  g_test_add_func ("/http/clean-end-in-any-packets", test_clean_end_in_any_packets);
  g_test_add_func ("/http/broken-stream", test_broken_stream);
  g_test_add_func ("/http/not-json", test_not_json);
  g_test_add_func ("/http/status-without-secrets", test_status_without_secrets);
  g_test_add_func ("/http/refused", test_refused);
  g_test_add_func ("/http/bad-urls", test_bad_urls);
  g_test_add_func ("/http/stop", test_stop);
  return g_test_run ();
}
