/* An HTTP server on loopback, on a thread of its own, that streams what a test tells it to.
 *
 * What is sent before a client has connected waits for it. Every path is the stream, except that
 * /status/N answers with that status. */
#pragma once

#include <glib.h>

typedef struct TbStreamServer TbStreamServer;

TbStreamServer *tb_stream_server_new (void);
void tb_stream_server_free (TbStreamServer *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TbStreamServer, tb_stream_server_free)

/* Ends in a slash. */
const char *tb_stream_server_get_url (TbStreamServer *server);

/* How many have asked for the stream so far. Only the last is sent to. */
guint tb_stream_server_count_clients (TbStreamServer *server);

/* Sends @text as it is, in a chunk of its own: a line needs its newline. */
void tb_stream_server_send (TbStreamServer *server, const char *text);

/* Ends the response after all that was sent. What is sent later goes to the next client. */
void tb_stream_server_end (TbStreamServer *server);
